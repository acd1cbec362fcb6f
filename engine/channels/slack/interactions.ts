// Clicks and submitted modals. Slack sends each once, and shows the person an error if it is not acknowledged.

import type { OpenRequest } from '../../api/run.ts';
import { earlierReply } from '../../present/earlier-reply.ts';
import { taskOffer, type Entered } from '../../present/offer.ts';
import { isAskedOf, takeReply, toStranger } from '../../present/posting/replies.ts';
import { RunQuestions, type AskedQuestion } from '../../present/posting/run-questions.ts';
import type { QuestionPost } from '../../present/posting/thread.ts';
import { digest } from '../../values/digest.ts';
import type { SlackMessage } from './conversations.ts';
import { Modal, type Errors, type ViewValues } from './modal.ts';
import { referenceIn, type Reference } from './reference.ts';
import type { Workspace } from './workspace.ts';

export interface Click {
  readonly type: 'block_actions';
  readonly user: { readonly id: string };
  readonly trigger_id: string;
  readonly channel?: { readonly id: string };
  readonly message?: SlackMessage;
  /** Of a button in a modal. */
  readonly view?: { readonly id: string };
  readonly actions: readonly { readonly value?: string }[];
}

export interface Submission {
  readonly type: 'view_submission';
  readonly user: { readonly id: string };
  readonly view: { readonly private_metadata?: string; readonly state: { readonly values: ViewValues } };
}

export const forgotten =
  'Nothing was recorded. This question closed over a day ago, or belongs to another store.';

interface Question {
  readonly run: string;
  readonly post: QuestionPost;
  readonly request: OpenRequest;
  readonly asked: AskedQuestion;
  /** Gives what the person has to be told. The same answer twice, as from a double click, is one answer. */
  readonly take: (said: Entered) => Promise<string | undefined>;
}

export function interactions({ engine, client, conversations, threads, onError }: Workspace) {
  async function questionAt(reference: Reference, account: string): Promise<Question | undefined> {
    const posted = await threads.questionAt(reference.thread, reference.mark);
    if (!posted) return undefined;
    const { thread, post } = posted;
    const questions = await RunQuestions.read(engine, thread.run, 'slack');
    const take = async (said: Entered): Promise<string | undefined> => {
      const key = digest(post.mark, account, JSON.stringify(said));
      const taken = await takeReply(engine, posted, { service: 'slack', account, key, said });
      return taken.kind === 'stored' ? undefined : taken.text;
    };
    return {
      run: thread.run,
      post,
      request: questions.asPosted(post),
      asked: questions.get(post.asked),
      take,
    };
  }

  async function press(reference: Reference, { user, trigger_id, view }: Click): Promise<string | undefined> {
    const question = await questionAt(reference, user.id);
    if (!question) return forgotten;
    const { run, post, request, asked, take } = question;
    const person = engine.people.withAccount('slack', user.id);
    const modal = async (): Promise<object> => {
      const isFollowUp = person && request.card?.isFollowUp;
      const earlier = isFollowUp
        ? earlierReply(await engine.parley.journal(run), request, person)
        : undefined;
      return new Modal(request, reference, earlier?.data).view();
    };
    if (view) {
      await client.call('views.update', { view_id: view.id, view: await modal() });
      return undefined;
    }
    if (reference.what === 'decline') return take({ declines: true });
    const pick = taskOffer(request).picks[Number(reference.what)];
    if (pick) return take({ pick: pick.id });
    if (!person) return toStranger;
    if (!isAskedOf(engine, post, person)) return 'This question is for somebody else.';
    if (asked.closing) return 'This question has closed.';
    try {
      // The trigger lasts three seconds, so no other call to Slack comes before this one.
      await client.call('views.open', { trigger_id, view: await modal() });
      return undefined;
    } catch (error) {
      onError(error);
      return 'The form could not be opened. Press the button again.';
    }
  }

  async function submit(reference: Reference, { user, view }: Submission): Promise<Errors | undefined> {
    const question = await questionAt(reference, user.id);
    if (!question) return { [Object.keys(view.state.values)[0] ?? '']: forgotten };
    const { run, request, asked, take } = question;
    const modal = new Modal(request, reference);
    const read = await modal.read(view.state.values, (data) => engine.checkForm(run, asked.id, data));
    if ('errors' in read) return read.errors;
    const text = await take(read.entered);
    return text === undefined ? undefined : modal.errorOnTop(text);
  }

  /** It calls `ack` only once the answer is stored or turned down. */
  return async (payload: Click | Submission, ack: (response?: object) => Promise<void>): Promise<void> => {
    if (payload.type === 'view_submission') {
      const reference = referenceIn(payload.view.private_metadata);
      const errors = reference && (await submit(reference, payload));
      return ack(errors && { response_action: 'errors', errors });
    }
    const reference = payload.type === 'block_actions' ? referenceIn(payload.actions[0]?.value) : undefined;
    const text = reference && (await press(reference, payload));
    await ack();
    const { channel, user, message } = payload;
    const under = message?.thread_ts === message?.ts ? undefined : message?.thread_ts;
    if (text && channel) await conversations.whisper(channel.id, user.id, text, under);
  };
}
