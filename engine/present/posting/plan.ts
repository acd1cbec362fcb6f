// What a thread should have, given the journal. Nothing here talks to the store or sends anything.

import { randomUUID } from 'node:crypto';
import type { People } from '../../api/access.ts';
import { addresseeOf, audienceOf, describeAudience, isParticular } from '../../values/audience.ts';
import { isSameParty } from '../../values/same-party.ts';
import { isForPerson } from '../open-requests.ts';
import { nameOf } from '../request-text.ts';
import { inUtc } from './post-text.ts';
import type { AskedQuestion, RunQuestions } from './run-questions.ts';
import type { Message, PostingService } from './service.ts';
import { nextToSend, questionsIn, withRemark, type Post, type QuestionPost, type Thread } from './thread.ts';

interface Planning {
  readonly questions: RunQuestions;
  readonly service: PostingService;
  readonly people: People;
  readonly now: number;
}

/** The thread with the posts that it lacks, and without those that were never begun and are no longer news. */
export async function planned(thread: Thread, planning: Planning): Promise<Thread> {
  const { questions, now } = planning;
  const posts: Post[] = [];
  let isFinal = true;
  for (const post of thread.posts) {
    const question = questions.get(post.asked);
    if (post.kind !== 'note' && !post.isBegun && question.closing) continue;
    if (post.kind !== 'question') {
      // It is sent under its question, which may have been given up.
      if (posts.some(({ asked }) => asked === post.asked)) posts.push(post);
      continue;
    }
    const outcome = await outcomeOf(post, question, questions);
    isFinal &&= outcome?.isFinal === true;
    // An update or a migration may have given it other candidates.
    const request = outcome ? undefined : questions.requestOf(question);
    const audience = request ? audienceOf(request) : post.audience;
    if (post.isBegun || !outcome) posts.push({ ...post, audience, outcome: outcome?.text });
  }
  let next: Thread = { ...thread, posts };
  const open = questions.openIn(thread.first);
  if (open) next = withOpen(next, open, planning);
  const isDone = isFinal && !open && nextToSend(next) === undefined;
  return { ...next, doneAt: isDone ? (thread.doneAt ?? now) : undefined };
}

async function outcomeOf(
  post: QuestionPost,
  question: AskedQuestion,
  questions: RunQuestions,
): Promise<{ text: string; isFinal: boolean } | undefined> {
  if (post.outcome?.startsWith(passedOn)) return { text: post.outcome, isFinal: true };
  if (question.closing) return questions.outcomeOf(question);
  const request = questions.requestOf(question);
  if (request === undefined) return undefined;
  const to = addresseeOf(request);
  if (isSameParty(to, post.to)) return undefined;
  return { text: `${passedOn} ${to ? nameOf(to) : describeAudience(request)}.`, isFinal: true };
}

const passedOn = 'This was passed on to';

/** Adds the open question's post or, if it has one, a reminder that is due. */
function withOpen(thread: Thread, question: AskedQuestion, planning: Planning): Thread {
  const { questions, service, people, now } = planning;
  const request = questions.requestOf(question)!;
  const [to, { deadline }] = [addresseeOf(request), request];
  const last = questionsIn(thread).at(-1);
  const asked = question.entry.seq;
  if (last?.asked === asked && last.outcome === undefined) {
    const isNews = (question.reminded ?? 0) > last.since && now < Date.parse(deadline ?? '9999');
    if (!isNews || !last.sent) return thread;
    const text = `This question is still open.${deadline ? ` Its deadline is ${inUtc(deadline)}.` : ''}`;
    const { place, account } = last;
    const cause = String(question.reminded);
    // After an outage, one reminder stands for all.
    const posts = thread.posts.filter(
      (post) => post.kind !== 'reminder' || post.isBegun || post.cause === cause,
    );
    return withRemark(
      { ...thread, posts },
      { kind: 'reminder', mark: randomUUID(), place, asked, account, cause, text },
    );
  }
  if (!isForPerson(request)) return thread;
  const account = to && people.accountsOf(to)[service.name];
  const wanted = request.postTo?.[service.name];
  const isRemote = wanted !== undefined && question.isRemote;
  const aim = {
    run: thread.run,
    request,
    to: to?.id === undefined ? undefined : to,
    account,
    wanted,
    isRemote,
  };
  const place = last && isSameParty(last.to, to) ? last.place : service.placeFor(aim);
  if (place === undefined) return thread;
  const [audience, { candidateUsers, candidateGroups, lane }] = [audienceOf(request), request];
  const post: QuestionPost = {
    kind: 'question',
    mark: randomUUID(),
    place,
    asked,
    since: question.reminded ?? asked,
    request: request.id,
    name: request.name,
    to,
    passed: request.passed,
    account,
    audience,
    candidates: audience.some(isParticular) ? { candidateUsers, candidateGroups, lane } : undefined,
  };
  return { ...thread, posts: [...thread.posts, post] };
}

export function messageFor(thread: Thread, post: Post, questions: RunQuestions): Message {
  const { kind, place, mark, account, asked } = post;
  const first = thread.posts.find((each) => each.place === place)!;
  const about =
    post.kind === 'question' ? post : questionsIn(thread).findLast((each) => each.asked === asked)!;
  return {
    kind,
    thread: thread.key,
    run: thread.run,
    place,
    under: first === post ? undefined : first.sent,
    mark,
    question: about.mark,
    account,
    request: questions.asPosted(about),
    ...(post.kind === 'question' ? { outcome: post.outcome } : { text: post.text }),
  };
}
