// Slack gives up on an event after a few minutes. So threads are also read: at the start, after each new connection,
// and from time to time.

import { randomInt } from 'node:crypto';
import type { Thread } from '../../present/posting/thread.ts';
import { pause } from '../../values/pause.ts';
import { SlackError } from './client.ts';
import { idOf, rootFrom, type Root, type SlackMessage } from './conversations.ts';
import { directChecks, outsideThread } from './direct-messages.ts';
import { forgotten } from './interactions.ts';
import { isByPerson, Reader } from './reader.ts';
import { referenceOf } from './reference.ts';
import type { Workspace } from './workspace.ts';

export type MessageEvent = SlackMessage & { readonly channel: string; readonly channel_type?: string };

/** In milliseconds. `perThread` keeps steady reading under Slack's 50 calls a minute. */
const intervals = { connected: 300_000, unconnected: 3_000, perThread: 1_500 };

/** Finds the thread that a message is in, and decides when threads are read. */
export class Replies {
  readonly #workspace: Workspace;
  readonly #reader: Reader;
  /** The key of the stored thread, by the id of its root. */
  #keys = new Map<string, string>();
  /** The roots under which, as far as is known, no event has been missed. */
  readonly #current = new Set<string>();
  #isConnected = false;
  #isDue = true;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#reader = new Reader(workspace);
  }

  onRoot(root: Root, key: string, wasFound: boolean): void {
    if (this.#isConnected && !wasFound && !this.#keys.has(idOf(root))) this.#current.add(idOf(root));
    this.#keys.set(idOf(root), key);
    this.#isDue ||= wasFound;
  }

  onState(isConnected: boolean): void {
    if (isConnected === this.#isConnected) return;
    this.#isConnected = isConnected;
    this.#isDue ||= isConnected;
    this.#current.clear();
  }

  /** Resolves once whatever the message answers is stored. */
  async onMessage(event: MessageEvent): Promise<void> {
    const { conversations, threads, onError } = this.#workspace;
    const { channel, thread_ts, user = '' } = event;
    if (!isByPerson(event)) return;
    const whisper = (text: string): Promise<void> =>
      conversations.whisper(channel, user, text, thread_ts).catch(onError);
    const root = { channel, ts: thread_ts ?? event.ts };
    const key = thread_ts && (this.#keys.get(idOf(root)) ?? (await this.#keyAt(root, event)));
    if (!key) return event.channel_type === 'im' ? whisper(outsideThread) : undefined;
    if (!(await threads.get(key))) return whisper(forgotten);
    // An earlier reply, whose event was missed, comes first. If Slack cannot say, this one is not kept waiting.
    if (!this.#current.has(idOf(root))) await this.#read(root, key, event).catch(onError);
    await this.#reader.hear(root, key, event);
  }

  /** Reads every thread, open ones first. With `stop`, it waits out rate limits. Gives the number of readings. */
  async sweep(stop?: AbortSignal): Promise<number> {
    const threads = await this.#workspace.threads.all();
    const open = keysIn(threads.filter(({ doneAt }) => doneAt === undefined));
    this.#keys = keysIn(threads);
    for (const id of this.#current) if (!this.#keys.has(id)) this.#current.delete(id);
    // It begins anywhere, or a rate limit would end every single round before the same threads.
    const order = [...open];
    order.push(...order.splice(0, randomInt(order.length + 1)));
    order.push(...[...this.#keys].filter(([id]) => !open.has(id) && !this.#current.has(id)));
    const readings = order.map(([id, key]) => this.#read.bind(this, rootFrom(id), key));
    const jobs = [...readings, ...directChecks(threads, this.#workspace)];
    let refused: unknown;
    for (let index = 0; index < jobs.length && !stop?.aborted; index++) {
      try {
        await jobs[index]!();
      } catch (error) {
        if (!(error instanceof SlackError)) throw error;
        if (error.refusal !== undefined) refused ??= error;
        else if (stop === undefined || error.wait === undefined) throw error;
        else await pause(Math.max(error.wait, 1_000), stop).then(() => index--);
      }
    }
    if (refused) this.#workspace.onError(refused);
    return jobs.length;
  }

  async untilStopped(stop: AbortSignal): Promise<void> {
    let [readAt, count, failures] = [0, 0, 0];
    while (!stop.aborted) {
      const usual = this.#isConnected && failures === 0 ? intervals.connected : intervals.unconnected;
      const interval = Math.max(usual * Math.min(failures + 1, 20), count * intervals.perThread);
      if (this.#isDue || performance.now() - readAt >= interval) {
        this.#isDue = false;
        try {
          [count, failures] = [await this.sweep(stop), 0];
        } catch (error) {
          [count, failures] = [0, failures + 1];
          this.#workspace.onError(error);
        }
        readAt = performance.now();
      }
      await pause(250, stop);
    }
  }

  async #read(root: Root, key: string, heard?: SlackMessage): Promise<void> {
    const wasConnected = this.#isConnected;
    await this.#reader.read(root, key, heard);
    if (wasConnected && this.#isConnected) this.#current.add(idOf(root));
  }

  /** Of a thread that another worker has begun since the last sweep. Its first message names it. */
  async #keyAt(root: Root, { parent_user_id: parent }: MessageEvent): Promise<string | undefined> {
    const { conversations, threads } = this.#workspace;
    const self = await conversations.self();
    if ((parent ?? self) !== self) return undefined;
    let key: string | undefined;
    try {
      const [first] = await conversations.thread(root);
      key = first && referenceOf(first)?.thread;
    } catch (error) {
      // The store knows too, at the cost of reading all its threads.
      key = keysIn(await threads.all()).get(idOf(root));
      if (key === undefined) throw error;
    }
    if (key !== undefined) this.#keys.set(idOf(root), key);
    return key;
  }
}

function keysIn(threads: readonly Thread[]): Map<string, string> {
  return new Map(
    threads.flatMap(({ key, posts }) =>
      posts.flatMap(({ sent }) => (sent ? [[sent.detail!, key] as const] : [])),
    ),
  );
}
