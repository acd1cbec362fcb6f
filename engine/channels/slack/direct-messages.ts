// In a direct conversation people often write below a question, and not in its thread. Such words may be about anything,
// so they are no answer. Their author has to learn that, also if no worker was connected when they wrote.

import { RunQuestions } from '../../present/posting/run-questions.ts';
import { hasNote, questionsIn, type PostedQuestion, type Thread } from '../../present/posting/thread.ts';
import { addTo } from '../../values/collections.ts';
import { isBefore, oldestFirst, rootFrom, type SlackMessage } from './conversations.ts';
import { isByPerson } from './reader.ts';
import type { Workspace } from './workspace.ts';

export const outsideThread =
  "Nothing was recorded from your message outside the question's thread. To answer, use its buttons or reply in its thread.";

interface Waiting extends PostedQuestion {
  readonly ts: string;
}

const isOutside = (message: SlackMessage): boolean =>
  isByPerson(message) && (message.thread_ts ?? message.ts) === message.ts;

/** One job for each direct conversation with an open question. A question gets at most one such note. */
export function directChecks(
  all: readonly Thread[],
  { engine, conversations, threads }: Workspace,
): (() => Promise<void>)[] {
  const byChannel = new Map<string, Waiting[]>();
  for (const thread of all) {
    const post = questionsIn(thread).at(-1);
    if (!post?.sent || post.outcome !== undefined || !post.place.startsWith('@')) continue;
    const { channel } = rootFrom(post.sent.detail!);
    addTo(byChannel, channel, { thread, post, ts: post.sent.ref });
  }
  return [...byChannel].map(([channel, waiting]) => async () => {
    waiting.sort(oldestFirst);
    const message = await conversations.search(channel, Number(waiting[0]!.ts) * 1000, isOutside);
    const above = message && waiting.findLast(({ ts }) => isBefore(ts, message.ts));
    if (!above) return;
    const { thread, post } = above;
    const cause = `outside ${post.mark}`;
    if (hasNote(thread, cause)) return;
    // A reply in the thread may have been taken a moment ago.
    const questions = await RunQuestions.read(engine, thread.run, 'slack');
    if (!questions.get(post.asked).closing)
      await threads.tell(above, { cause, account: post.account!, text: outsideThread });
  });
}
