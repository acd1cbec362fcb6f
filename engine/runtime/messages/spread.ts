// Takes a signal, or a message that starts several processes, to each of its runs. Every one of them has the
// publication's key afterwards, so whoever finds it half done can begin again. No step is begun on the way.

import type { StoredMessage } from '../../store/contract/messages.ts';
import type { Command } from '../actor/command.ts';
import { bodyOf, type Receipt } from '../actor/published-messages.ts';
import { receive } from '../actor/receive.ts';
import { inTurns } from '../operations/in-turns.ts';
import { keyOfPublication, waitingAt, type Delivery } from './delivery.ts';
import { runStartedBy } from './starters.ts';
import { subscribersOf } from './subscribers.ts';

/** Enough for a server to flush several runs to its disk at once. */
const signalledAtOnce = 8;

export async function spread(delivery: Delivery, message: StoredMessage): Promise<void> {
  const { services } = delivery;
  const { publication, receipt } = bodyOf(message);
  const { type, starters, signature } = publication!;
  const key = signature.key ?? keyOfPublication(message.id);
  const heard = type === 'signal' ? await broadcast(delivery, message, key) : { reached: [] };
  const started = [...(receipt?.started ?? [])];
  for (const starter of starters) {
    const find = (): Promise<string | undefined> => services.store.findByKey(starter.process, key);
    if ((await find()) === undefined) {
      // It is left to a program that has the diagram.
      if (!services.deployments.canStart(starter)) return;
      await delivery.begin(await runStartedBy(services, publication!, starter, key), false);
    }
    const id = await find();
    if (id !== undefined) started.push(id);
  }
  await delivery.finish(message, { ...heard, started });
}

async function broadcast(
  delivery: Delivery,
  message: StoredMessage,
  key: string,
): Promise<Omit<Receipt, 'started'>> {
  const { topic, expiresAt } = message;
  const publication = bodyOf(message).publication!;
  const signal = { ...publication, signature: { ...publication.signature, key } };
  const reached = new Set<string>();
  let refusal: Receipt['refusal'];

  async function signalRun(id: string): Promise<void> {
    let hasIt = false;
    const signalling: Command = (run) => {
      const { state } = run;
      const waiting = state.keys.has(key) || state.key === key ? [] : waitingAt(run, topic);
      for (const request of waiting) {
        const error = request.isOpen ? receive(run, request, signal) : undefined;
        if (error) refusal ??= { code: error.code, message: error.message, run: id };
      }
      hasIt = state.keys.has(key);
    };
    if ((await delivery.move(id, signalling, false)) && hasIt) reached.add(id);
  }

  // Whoever finishes a broadcast long after its publisher died must not reach the catches that have opened since.
  const until = delivery.options.now > expiresAt ? expiresAt : Infinity;
  await inTurns(subscribersOf(delivery.services.store.messages, topic, until), signalledAtOnce, signalRun);
  return { reached: [...reached], refusal };
}
