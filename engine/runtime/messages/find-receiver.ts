// Finds the one receiver of a kept message. actor/published-messages.ts says why there is never a second.

import type { StoredMessage } from '../../store/contract/messages.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Command } from '../actor/command.ts';
import {
  bodyOf,
  bodyWhenDone,
  takeKept,
  type Body,
  type Starter,
  type Taking,
} from '../actor/published-messages.ts';
import { correlationOf } from '../actor/subscriptions.ts';
import { waitingAt, type Delivery } from './delivery.ts';
import { runStartedBy } from './starters.ts';
import { subscribersOf } from './subscribers.ts';

/** Does `work` once all that was given earlier for the same topic has settled. */
export type InOrder = <Result>(topic: string, work: () => Promise<Result>) => Promise<Result>;

/** A catch comes before a start event. */
export async function findReceiver(delivery: Delivery, inOrder: InOrder): Promise<void> {
  for (let message = delivery.message; message?.state === 'kept'; message = delivery.message) {
    // Asked first: a run that stands in the way of a start has its subscriptions by then.
    const starters = await freeStarters(delivery, message);
    const { topic } = message;
    const isLeft = await inOrder(topic, () => offerToCatches(delivery, topic));
    if (isLeft || delivery.message?.state !== 'kept' || starters.length === 0) return;
    await startFirst(delivery, message, starters);
  }
}

/** No second run begins while one that began with the same correlation key is unfinished. */
async function freeStarters({ services }: Delivery, message: StoredMessage): Promise<Starter[]> {
  const { starters, correlationKey } = bodyOf(message).publication!;
  if (!starters.every((starter) => services.deployments.canStart(starter))) return [];
  if (correlationKey === undefined) return [...starters];
  const holders = await Promise.all(
    starters.map(({ process }) =>
      services.store.messages.findByCorrelation(correlationOf(process, correlationKey)),
    ),
  );
  return starters.filter((_, index) => holders[index] === undefined);
}

/** True if the message has to wait for a program that can check it against its catch's schema. */
async function offerToCatches(delivery: Delivery, topic: string): Promise<boolean> {
  const { messages } = delivery.services.store;
  const { now, beginsSteps } = delivery.options;
  let outcome: Taking | undefined;
  const taking: Command = async (run) => {
    outcome = await takeKept(run, messages, waitingAt(run, topic), now);
  };
  for await (const run of subscribersOf(messages, topic)) {
    // Older messages go first, so the run is asked until it takes this one or none.
    do {
      if (!(await delivery.move(run, taking, beginsSteps))) break;
      if ((await delivery.reread()) !== 'kept') return false;
      if (outcome === 'left') return true;
    } while (outcome === 'taken');
  }
  // A run that has only just subscribed may have taken it by itself.
  await delivery.reread();
  return false;
}

/** The commit that creates the first run takes the message. If there are others to start, it is spreading from then on. */
async function startFirst(
  delivery: Delivery,
  message: StoredMessage,
  starters: readonly Starter[],
): Promise<void> {
  const { services, options } = delivery;
  const { fingerprint, publication } = bodyOf(message);
  const { key } = publication!.signature;
  // A run can be there without its message, if it was copied from another store by itself.
  const found = await Promise.all(
    starters.map(async ({ process }) => (key === undefined ? key : services.store.findByKey(process, key))),
  );
  const earlier = found.filter((id) => id !== undefined);
  const [first, ...others] = starters.filter((_, index) => found[index] === undefined);
  if (first === undefined) return delivery.finish(message, { reached: [], started: earlier });
  try {
    // All are tried before one is stored, so that a payload which one refuses starts none.
    for (const other of others) await runStartedBy(services, publication!, other, key);
    const run = await runStartedBy(services, publication!, first, key);
    const receipt = { reached: [], started: [...earlier, run.state.id] };
    const rest: Body = { fingerprint, publication: { ...publication!, starters: others }, receipt };
    const change =
      others.length === 0
        ? ({ state: 'done', body: bodyWhenDone(message, receipt) } as const)
        : ({ state: 'spreading', body: JSON.stringify(rest) } as const);
    run.taken = [{ id: message.id, topic: message.topic, ...change }];
    await delivery.begin(run, options.beginsSteps);
    await delivery.reread();
  } catch (thrown) {
    if (!(thrown instanceof ParleyError) || thrown.code !== 'INVALID_INPUT') throw thrown;
    await delivery.finish(message, {
      reached: [],
      started: [],
      refusal: { code: thrown.code, message: thrown.message },
    });
  }
}
