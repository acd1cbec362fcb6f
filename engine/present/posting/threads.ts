import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Engine } from '../../api/engine.ts';
import type { Lifetime, Space } from '../../api/space.ts';
import { digest } from '../../values/digest.ts';
import { day } from '../../values/written-time.ts';
import { messageFor, planned } from './plan.ts';
import type { RunQuestions } from './run-questions.ts';
import type { PostingService } from './service.ts';
import {
  nextToSend,
  questionsIn,
  withPost,
  withRemark,
  type Post,
  type PostedQuestion,
  type Thread,
} from './thread.ts';

/** A thread is kept for so long after it is done, so that a late reply can be told so. */
const keptAfterDone = day;

/** One channel's threads in the store, and the steps by which each message is sent once. */
export class Threads {
  readonly #engine: Engine;
  readonly #service: PostingService;
  readonly #only: string | undefined;
  readonly #space: Space<Thread>;
  /** By run and key: those that were not done when they were last read. */
  readonly #unfinished = new Map<string, Map<string, Thread>>();
  /** Of those, the keys of any that are new here or were left to another worker, who may have had an older journal. */
  readonly #unchecked = new Set<string>();
  /** The place of each thread that has been read, with the time until which it is of interest. */
  readonly #places = new Map<string, number>();

  constructor(engine: Engine, service: PostingService, only: string | undefined) {
    this.#engine = engine;
    this.#service = service;
    this.#only = only;
    this.#space = engine.space(`${service.name} threads`);
  }

  /** Read afresh. */
  async get(key: string): Promise<Thread | undefined> {
    return this.#remember(await this.#space.get(key));
  }

  /** Read afresh: the question that a message names by its thread's key and its mark. */
  async questionAt(key: string, mark: string): Promise<PostedQuestion | undefined> {
    const thread = await this.get(key);
    const post = thread && questionsIn(thread).find((each) => each.mark === mark);
    return thread && post && { thread, post };
  }

  /** Read afresh: those that are open, and those that were done within the last day. */
  async all(): Promise<Thread[]> {
    const threads: Thread[] = [];
    for await (const [, thread] of this.#space.entries()) threads.push(thread);
    for (const thread of threads) this.#remember(thread);
    return threads;
  }

  /** Where replies may come, as far as is known without asking the store. */
  places(): { readonly place: string; readonly isOpen: boolean }[] {
    for (const [place, until] of this.#places) if (until <= this.#engine.now()) this.#places.delete(place);
    const threads = [...this.#unfinished.keys()].flatMap((run) => this.ofRun(run));
    const open = new Set(threads.flatMap(({ posts }) => posts.map(({ place }) => place)));
    return [...new Set([...open, ...this.#places.keys()])].map((place) => ({
      place,
      isOpen: open.has(place),
    }));
  }

  /** Has a note posted in the thread, once for each `cause`, for the person with this account. */
  async tell(
    { thread, post }: PostedQuestion,
    note: { cause: string; account: string; text: string },
  ): Promise<void> {
    const { place, asked } = post;
    const remark = { kind: 'note', mark: randomUUID(), place, asked, ...note } as const;
    await this.#change(thread, (stored) => withRemark(stored, remark));
  }

  unfinishedRuns(): Iterable<string> {
    return this.#unfinished.keys();
  }

  ofRun(run: string): Thread[] {
    return [...(this.#unfinished.get(run)?.values() ?? [])];
  }

  /** Whether something of the run's may still have to be sent, by this worker or by one that may die. */
  isBehind(run: string): boolean {
    return this.ofRun(run).some(
      (thread) => this.#unchecked.has(thread.key) || thread.holder !== undefined || nextToSend(thread),
    );
  }

  forget(run: string): void {
    for (const { key } of this.ofRun(run)) this.#setUnfinished(run, key, undefined);
  }

  /** Brings a thread's messages up to the journal, unless another worker is doing that. */
  async update(run: string, first: number, questions: RunQuestions): Promise<void> {
    const key = digest(run, String(first));
    if (await this.#tryUpdate({ key, run, first, posts: [] }, questions)) this.#unchecked.delete(key);
    else this.#unchecked.add(key);
  }

  /** False if another worker has the thread. `empty` stands for it while it is not stored. */
  async #tryUpdate(empty: Thread, questions: RunQuestions): Promise<boolean> {
    const { key, run } = empty;
    const stored = await this.get(key);
    const thread = stored ?? empty;
    if (!stored) this.#setUnfinished(run, key, undefined);
    const wanted = await this.#plan(thread, questions);
    if (stored ? isSame(wanted, stored) && !nextToSend(stored) && !stored.holder : wanted.posts.length === 0)
      return true;

    const [me, { holder }] = [await this.#engine.worker(), thread];
    if (holder !== undefined && holder !== me && (await this.#engine.isAlive(holder))) return false;
    let held = await this.#change(thread, (now) => (now.holder === holder ? { ...now, holder: me } : now));
    if (held.holder !== me) return false;
    try {
      while (held.holder === me) {
        const [from, to] = [held, await this.#plan(held, questions)];
        const due = nextToSend(to);
        const next = due ? withPost(to, due.mark, { isBegun: true }) : { ...to, holder: undefined };
        // A note may have been added meanwhile, and then the plan is made again.
        held = await this.#change(from, (now) => (isSame(now, from) ? next : now));
        if (due && isSame(held, next)) held = await this.#send(to, due, questions);
      }
      return true;
    } catch (error) {
      await this.#change(held, (now) => (now.holder === me ? { ...now, holder: undefined } : now));
      throw error;
    }
  }

  /** The journal is read after the thread, so it has every question that another worker has posted. */
  async #plan(thread: Thread, questions: RunQuestions): Promise<Thread> {
    await questions.catchUp();
    const { people } = this.#engine;
    return planned(thread, { questions, service: this.#service, people, now: this.#engine.now() });
  }

  async #send(thread: Thread, post: Post, questions: RunQuestions): Promise<Thread> {
    const message = messageFor(thread, post, questions);
    const record = (change: Parameters<typeof withPost>[2]): Promise<Thread> =>
      this.#change(thread, (now) => withPost(now, post.mark, change));
    if (post.sent) {
      await this.#service.change(message, post.sent);
      return record({ shown: message.outcome });
    }
    const found = post.isBegun && (await this.#service.find(message));
    if (found) return record({ sent: found });
    // It never arrived. The next plan says whether it is still news.
    if (post.isBegun) return record({ isBegun: undefined });
    const sent = await this.#service.send(message).catch(async (error: unknown) => {
      if (this.#service.wasNotSent?.(error)) await record({ isBegun: undefined });
      throw error;
    });
    return record({ sent });
  }

  async #change(thread: Thread, change: (stored: Thread) => Thread): Promise<Thread> {
    const { key, run } = thread;
    const lifetime = ({ doneAt }: Thread): Lifetime => ({
      run,
      expiresAt: doneAt === undefined ? undefined : doneAt + keptAfterDone,
    });
    return this.#remember(await this.#space.update(key, (stored = thread) => change(stored), lifetime));
  }

  /** Brings what this worker knows of places and unfinished threads up to a thread that it has read. */
  #remember<Read extends Thread | undefined>(thread: Read): Read {
    if (thread === undefined || (this.#only ?? thread.run) !== thread.run) return thread;
    const { run, key, doneAt, posts } = thread;
    this.#setUnfinished(run, key, doneAt === undefined ? thread : undefined);
    for (const { place } of doneAt === undefined ? [] : posts)
      this.#places.set(place, Math.max(doneAt! + keptAfterDone, this.#places.get(place) ?? 0));
    return thread;
  }

  #setUnfinished(run: string, key: string, unfinished: Thread | undefined): void {
    const ofRun = this.#unfinished.get(run) ?? new Map<string, Thread>();
    if (!unfinished) this.#unchecked.delete(key);
    else if (!ofRun.has(key)) this.#unchecked.add(key);
    if (unfinished) ofRun.set(key, unfinished);
    else ofRun.delete(key);
    if (ofRun.size > 0) this.#unfinished.set(run, ofRun);
    else this.#unfinished.delete(run);
  }
}

/** As JSON, in which a field that is undefined is absent. */
function isSame(one: Thread, other: Thread): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));
}
