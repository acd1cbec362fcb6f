import type { Space } from '../../api/space.ts';
import { isAskedOf, progressLifetime, takeReply } from '../../present/posting/replies.ts';
import {
  hasNote,
  questionsIn,
  type PostedQuestion,
  type QuestionPost,
  type Thread,
} from '../../present/posting/thread.ts';
import { idOf, isBefore, type Root, type SlackMessage } from './conversations.ts';
import { referenceOf } from './reference.ts';
import { wordsOf } from './words.ts';
import type { Workspace } from './workspace.ts';

/** The messages of a thread that have been dealt with: all up to a `ts`, and those later ones that came as events. */
interface Progress {
  readonly upTo: string;
  readonly later: readonly string[];
}

/** Other subtypes are edits, deletions and Slack's own remarks. An app that writes in a person's name has an id too. */
export function isByPerson({ user, bot_id, app_id, subtype }: SlackMessage): boolean {
  const isWritten =
    subtype === undefined || ['thread_broadcast', 'file_share', 'me_message'].includes(subtype);
  return isWritten && user !== undefined && user !== 'USLACKBOT' && !bot_id && !app_id;
}

/** Takes the replies in a thread, each once and in their order, whether they come as events or are read. */
export class Reader {
  readonly #workspace: Workspace;
  readonly #progress: Space<Progress>;
  readonly #queues = new Map<string, Promise<void>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#progress = workspace.engine.space('slack replies read');
  }

  /** `heard` is a message as its event had it, before any edit. It stands for the one that Slack has now. */
  read(root: Root, key: string, heard?: SlackMessage): Promise<void> {
    const { conversations, threads } = this.#workspace;
    return this.#inTurn(root, async () => {
      const upTo = (await this.#progress.get(idOf(root)))?.upTo ?? root.ts;
      const all = await conversations.thread(root, upTo);
      const messages = all.filter(({ ts }) => isBefore(upTo, ts));
      for (const message of messages) await this.#take(root, key, message.ts === heard?.ts ? heard : message);
      const last = messages.at(-1)?.ts;
      const thread = last === undefined ? undefined : await threads.get(key);
      if (last === undefined || thread === undefined) return;
      await this.#record(root, thread, (now) =>
        isBefore(last, now.upTo) ? now : { upTo: last, later: now.later.filter((ts) => isBefore(last, ts)) },
      );
    });
  }

  hear(root: Root, key: string, message: SlackMessage): Promise<void> {
    return this.#inTurn(root, () => this.#take(root, key, message));
  }

  #inTurn(root: Root, job: () => Promise<void>): Promise<void> {
    const id = idOf(root);
    const turn = (this.#queues.get(id) ?? Promise.resolve()).then(job, job).finally(() => {
      if (this.#queues.get(id) === turn) this.#queues.delete(id);
    });
    this.#queues.set(id, turn);
    return turn;
  }

  async #take(root: Root, key: string, message: SlackMessage): Promise<void> {
    const { conversations, threads, onError } = this.#workspace;
    const { ts } = message;
    if (!isByPerson(message)) return;
    const progress = await this.#progress.get(idOf(root));
    if (progress && (!isBefore(progress.upTo, ts) || progress.later.includes(ts))) return;
    const thread = await threads.get(key);
    const post = thread && (await this.#questionAbove(ts, root, thread));
    if (!thread || !post) return;
    const aside = await this.#answer(root, { thread, post }, message);
    await this.#record(root, thread, (now) => ({ ...now, later: [...new Set([...now.later, ts])] }));
    if (aside) await conversations.whisper(root.channel, message.user!, aside, root.ts).catch(onError);
  }

  /** By Slack's clock, so words that were written before a follow-up was shown never answer it. */
  async #questionAbove(ts: string, root: Root, thread: Thread): Promise<QuestionPost | undefined> {
    const posts = questionsIn(thread);
    const isUnsure = posts.some(({ isBegun, sent }) => isBegun && !sent);
    const shown = isUnsure ? await this.#workspace.conversations.thread(root) : [];
    return posts.findLast(({ sent, mark }) => {
      const at = sent
        ? sent.detail === idOf(root) && sent.ref
        : shown.find((each) => referenceOf(each)?.mark === mark)?.ts;
      return at && isBefore(at, ts);
    });
  }

  /** Gives what is to be said to the author alone. */
  async #answer(root: Root, posted: PostedQuestion, message: SlackMessage): Promise<string | undefined> {
    const { engine, threads } = this.#workspace;
    const { thread, post } = posted;
    const { ts, user: account = '', edited, files = [] } = message;
    const person = engine.people.withAccount('slack', account);
    const isAsked = person !== undefined && isAskedOf(engine, post, person);
    // Others may talk in the thread. That is no attempt to answer, and stays out of the journal.
    if (!isAsked && post.outcome !== undefined) return undefined;
    if (person && !isAsked) return 'This question is for somebody else, so your message is not an answer.';
    const tell = (cause: string, text: string): Promise<undefined> =>
      threads.tell(posted, { cause, account, text }).then(() => undefined);
    // Slack keeps only the latest text.
    if (person && edited)
      return tell(ts, 'Nothing was recorded, as your message was edited before Parley read it.');
    const said = await wordsOf(message, posted, this.#workspace);
    if (person && files.length > 0 && said.trim() === '')
      return tell(ts, 'Nothing was recorded, as Parley reads no attached files. Write your answer as text.');
    const taken = await takeReply(engine, posted, {
      service: 'slack',
      account,
      key: `${root.channel} ${ts}`,
      at: Number(ts) * 1000,
      said,
    });
    if (taken.kind === 'stored')
      return files.length > 0
        ? tell(ts, 'Only your words were taken, as Parley reads no attached files.')
        : undefined;
    if (taken.kind === 'stranger') return taken.text;
    if (taken.kind === 'refused') return tell(ts, taken.text);
    // A note stays, for somebody who has gone away. One is enough for the others to see.
    const cause = `late ${post.mark} ${account}`;
    return hasNote(thread, cause) ? taken.text : tell(cause, taken.text);
  }

  async #record(root: Root, { run }: Thread, change: (now: Progress) => Progress): Promise<void> {
    const lifetime = { run, expiresAt: this.#workspace.engine.now() + progressLifetime };
    await this.#progress.update(idOf(root), (now = { upTo: root.ts, later: [] }) => change(now), lifetime);
  }
}
