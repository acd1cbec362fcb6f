import type { Published, SendOptions } from '../../api/parley.ts';
import type { StoredMessage } from '../../store/contract/messages.ts';
import { digest } from '../../values/digest.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { isObject } from '../../values/json.ts';
import { foldName, show } from '../../values/wording.ts';
import type { Incoming } from '../actor/address.ts';
import { bodyOf, type Body, type Publication } from '../actor/published-messages.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import { correlationOf, topicOf } from '../actor/subscriptions.ts';
import { inTurns } from '../operations/in-turns.ts';
import { acceptIncoming, describeIncoming } from '../operations/incoming.ts';
import { skipIfPruned } from '../operations/list.ts';
import { newRunId } from '../operations/start.ts';
import { keyOfPublication, type OnMoved } from './delivery.ts';
import { publishingTime, type Dispatcher } from './dispatcher.ts';
import { runStartedBy, startersOf } from './starters.ts';

const carriedOnAtOnce = 10;

export async function publish(dispatcher: Dispatcher, options: SendOptions): Promise<Published> {
  const { runner } = dispatcher;
  const { services } = runner;
  runner.checkOpen();
  const now = services.settings.clock.now();
  const { incoming, until } = acceptIncoming(services.settings, options, 'publish');
  await dispatcher.clearExpired();
  const stored = await storeOnce(services, await messageOf(services, incoming, now, until), options.key);

  const moved = new Set<string>();
  // The handler that was at work may be the one that publishes, and would wait for itself.
  const onMoved: OnMoved = ({ run }, wasAtWork) => {
    if (!wasAtWork) moved.add(run.id);
  };
  const message = await dispatcher.deliver(stored, { beginsSteps: true, now, onMoved });
  const resting = carryOn(runner, moved);
  if (options.wait !== false) await resting;
  return outcomeOf(services, incoming, message);
}

async function messageOf(
  services: Services,
  incoming: Incoming,
  now: number,
  until: number | undefined,
): Promise<StoredMessage> {
  const { type, correlationKey, signature } = incoming;
  const { key } = signature;
  const starters = await startersOf(services.deployments.todays, incoming, now);
  const publication: Publication = {
    ...incoming,
    signature: key === undefined ? signature : { ...signature, key: keyOfPublication(key) },
    starters,
    isKept: until !== undefined,
    worker: type === 'signal' || starters.length > 1 ? await services.store.registerWorker() : undefined,
  };
  // A signal cannot be called back, so a process has to refuse its payload before any run gets it.
  if (type === 'signal')
    for (const starter of starters) await runStartedBy(services, publication, starter, key);
  const [first] = starters;
  return {
    id: newRunId(now),
    key: key && digest(key),
    topic: topicOf(incoming),
    state: type === 'signal' ? 'spreading' : 'kept',
    publishedAt: now,
    expiresAt: until ?? now + publishingTime,
    correlation: first && (correlationKey === undefined ? '' : correlationOf(first.process, correlationKey)),
    run: undefined,
    body: JSON.stringify({ fingerprint: fingerprintOf(incoming), publication } satisfies Body),
  };
}

/** The same for the same call, in whatever order its payload has its fields. */
function fingerprintOf({ type, name, correlationKey, payload = {} }: Incoming): string {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return digest(type, foldName(name), correlationKey, JSON.stringify(payload, sorted));
}

/** Gives this message, or the one that an earlier call with its key has stored. */
async function storeOnce(
  { store }: Services,
  message: StoredMessage,
  key: string | undefined,
): Promise<StoredMessage> {
  for (;;) {
    const stored = await store.messages.add(message);
    if (stored === undefined) continue;
    if (stored.id === message.id) return stored;
    const { fingerprint, receipt } = bodyOf(stored);
    const hasExpired = stored.state === 'kept' && stored.expiresAt <= message.publishedAt;
    // A call that came to nothing does not use up its key.
    if (hasExpired || receipt?.refusal) await store.messages.remove(stored.id, stored.state);
    else if (fingerprint === bodyOf(message).fingerprint) return stored;
    else {
      const problem = `the key ${show(key)} was used to publish something else, at ${isoTime(stored.publishedAt)}.`;
      throw new ParleyError('KEY_REUSED', `${problem} Publish the same, or use another key.`);
    }
  }
}

/** The message has been delivered by now, so a run that cannot go on is no failure of the call. */
function carryOn(runner: Runner, ids: Iterable<string>): Promise<void> {
  return inTurns(ids, carriedOnAtOnce, async (id) => {
    if (runner.closed.aborted) return;
    await runner
      .ask(id, undefined, true)
      .catch(skipIfPruned)
      .catch((thrown: unknown) => runner.services.logFailure(thrown, id));
  });
}

async function outcomeOf(
  services: Services,
  incoming: Incoming,
  message: StoredMessage | undefined,
): Promise<Published> {
  if (message === undefined) throw await nothingWaits(services, incoming);
  const { messages } = services.store;
  const { publication, receipt = { reached: [], started: [] } } = bodyOf(message);
  const { reached, started, refusal } = receipt;
  if (refusal) throw new ParleyError(refusal.code, refusal.message, { run: refusal.run });
  if (message.state !== 'kept') return { reached, started };
  if (publication!.isKept) return { reached, started, keptUntil: isoTime(message.expiresAt) };
  // A catch may take it up to the moment at which it is removed.
  const isRemoved = await messages.remove(message.id, 'kept');
  return outcomeOf(services, incoming, isRemoved ? undefined : await messages.get(message.id));
}

async function nothingWaits(
  { store, deployments, settings }: Services,
  incoming: Incoming,
): Promise<ParleyError> {
  const { correlationKey } = incoming;
  const [starter] = await startersOf(deployments.todays, incoming, settings.clock.now());
  const holder =
    starter && correlationKey !== undefined
      ? await store.messages.findByCorrelation(correlationOf(starter.process, correlationKey))
      : undefined;
  const why =
    holder === undefined
      ? 'no process that is loaded begins with it'
      : `it starts no run while ${holder}, which began with that key, is unfinished`;
  const keyHint = correlationKey === undefined ? ' A catch that has a correlation key needs that key.' : '';
  const message = `nothing waits for ${describeIncoming(incoming)}, and ${why}.${keyHint} To store it until something waits, give keep.`;
  return new ParleyError('NOTHING_WAITS', message);
}
