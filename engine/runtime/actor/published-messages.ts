// A published message is stored first. The commit that delivers it also takes it, and fails if another has, so
// exactly one catch gets it. Two parties try: the publisher looks for subscriptions after storing the message, and a
// run's actor looks for messages after storing a subscription. Whichever wrote last sees the other. If that one dies
// before it looks, a worker finds the pair.

import type { Request } from '../../machine/state.ts';
import type { MessageStore, StoredMessage } from '../../store/contract/messages.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { deepFreeze } from '../../values/json.ts';
import { awaitsSchemaCode } from './acceptance.ts';
import type { Incoming } from './address.ts';
import type { Command } from './command.ts';
import type { LiveRun } from './live-run.ts';
import { receive } from './receive.ts';
import type { Services } from './services.ts';
import { subscribedTo, topicAt } from './subscriptions.ts';

/** A process that begins with the message or signal, and the start event at which it does. */
export interface Starter {
  readonly process: string;
  readonly startAt: string;
}

export interface Publication extends Incoming {
  readonly starters: readonly Starter[];
  /** False if it is stored only for as long as its publisher looks for a receiver. */
  readonly isKept: boolean;
  /** The publisher's name as a worker, if the message may go to several runs. */
  readonly worker?: string;
}

export interface Receipt {
  readonly reached: readonly string[];
  readonly started: readonly string[];
  readonly refusal?: { readonly code: ErrorCode; readonly message: string; readonly run?: string };
}

/** A stored message's body. It has the publication until it is done, and a receipt from then on. */
export interface Body {
  /** Tells a repeated call from another one with the same key. */
  readonly fingerprint: string;
  readonly publication?: Publication;
  readonly receipt?: Receipt;
}

export function bodyOf({ body }: StoredMessage): Body {
  return deepFreeze(JSON.parse(body) as Body);
}

export function bodyWhenDone(message: StoredMessage, receipt: Receipt): string {
  return JSON.stringify({ fingerprint: bodyOf(message).fingerprint, receipt } satisfies Body);
}

/** `left`: a request waits for the message, but only a program that has the code of its schema can deliver it. */
export type Taking = 'taken' | 'left' | 'none';

/** Gives the first kept message of each topic to the request that has waited longest for it. `waiting` are oldest first. */
export async function takeKept(
  run: LiveRun,
  messages: MessageStore,
  waiting: readonly Request[],
  now: number,
): Promise<Taking> {
  if (waiting.length === 0) return 'none';
  const oldest = new Map(waiting.toReversed().map((request) => [topicAt(request), request]));
  const kept = await messages.firstKept([...oldest.keys()], now);
  const taken = new Set(run.taken?.map(({ id }) => id));
  let isLeft = false;
  for (const message of kept) {
    const request = oldest.get(message.topic)!;
    if (!request.isOpen || taken.has(message.id)) continue;
    const publication = bodyOf(message).publication!;
    // The publisher of one that is not to be kept is still there, to hear of the refusal.
    if (publication.isKept && awaitsSchemaCode(run.deployment, request)) {
      isLeft = true;
      continue;
    }
    const { id } = run.state;
    const error = receive(run, request, publication);
    const refusal = error && { code: error.code, message: error.message, run: id };
    const body = bodyWhenDone(message, { reached: error ? [] : [id], started: [], refusal });
    (run.taken ??= []).push({ id: message.id, topic: message.topic, state: 'done', body });
  }
  if (isLeft) return 'left';
  return kept.length > 0 ? 'taken' : 'none';
}

/** For a run that has just subscribed to these topics, or taken a message of them and may have another catch. */
export function takingKept({ store, settings, logFailure }: Services, topics: ReadonlySet<string>): Command {
  return async (run) => {
    const waiting = subscribedTo(run, topics).filter(({ purpose }) => purpose === 'message');
    try {
      await takeKept(run, store.messages, waiting, settings.clock.now());
    } catch (thrown) {
      // The call that led here has been stored, so it must not fail. A worker will deliver the message.
      if (!(thrown instanceof ParleyError)) throw thrown;
      logFailure(thrown, run.state.id);
    }
  };
}
