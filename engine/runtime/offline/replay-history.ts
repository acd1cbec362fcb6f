import { isDeepStrictEqual } from 'node:util';
import type { Entry } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import { sidePurposeIn } from '../../journal/request-id.ts';
import { ParleyError } from '../../values/errors.ts';
import { listOf } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';
import { aboutRequestId, sentenceOf } from './difference.ts';
import type { ReplayPolicy } from './move-giver.ts';
import { Playback } from './playback.ts';
import type { RecordedMove } from './recording-index.ts';
import { virtualClock } from './virtual-clock.ts';

/**
 * For a fork or a migration: a new run that has been through this history, with no handler run and nothing decided
 * otherwise. The diagram may have gained or lost steps that the engine does by itself. Throws `DOES_NOT_REPLAY`
 * at the first move that today's diagram does not agree with.
 */
export async function replayHistory(
  deployment: Deployment,
  history: readonly PlainEntry[],
): Promise<LiveRun> {
  const policy: ReplayPolicy = {
    isLive: false,
    firesTimers: false,
    // Every move is believed, except a result of the engine's at a step that is still the engine's.
    trusts: (request, move) =>
      move !== undefined &&
      (move.type !== 'resolved' ||
        move.resolver !== 'engine' ||
        !['engine', 'watch'].includes(resolverOf(deployment, request) as string)),
    answer: (_, move) => move,
  };
  const playback = new Playback(deployment, history, policy, { clock: virtualClock() });
  await playback.play();
  const { run } = playback;

  const computed = new Map<string, RecordedMove & { type: 'resolved' }>();
  for (const entry of history)
    if (entry.type === 'resolved' && entry.resolver === 'engine') computed.set(entry.request, entry);
  // What the engine has worked out again has to be what it was. Only a timer's time may have changed.
  const mismatches: [RecordedMove, string][] = [];
  for (const found of run.unsaved) {
    const recorded =
      found.type === 'resolved' || found.type === 'faulted' ? computed.get(found.request) : undefined;
    if (recorded === undefined || found.at !== recorded.at || sidePurposeIn(recorded.request) === 'schedule')
      continue;
    if (found.type === 'faulted' && !run.state.requests.has(found.request)) continue;
    const isSame =
      found.type === 'resolved' &&
      isDeepStrictEqual([found.choice, found.output], [recorded.choice, recorded.output]);
    if (!isSame) mismatches.push([recorded, `today: ${sentenceOf(deployment, found, run.unsaved)}`]);
  }
  // A step that the engine did by itself may be gone from the diagram, with the incidents that it had.
  const lost = playback.leftover.find((move) => playback.objections.has(move) || !computed.has(move.request));
  if (lost) mismatches.push([lost, playback.objections.get(lost) ?? whereItWaits(run)]);
  const [first] = mismatches.sort(([one], [other]) => one.seq - other.seq);
  const told = (entry: Entry, why: string): string =>
    `the journal has: ${sentenceOf(deployment, entry, run.unsaved)}\n  but ${why}`;
  if (first) throw doesNotReplay(deployment, first[0].request, told(...first));
  const [update] = playback.skippedUpdates;
  if (update === undefined) return run;
  if (update.seenBy === undefined) throw new ParleyError('DOES_NOT_REPLAY', told(update, whereItWaits(run)));
  const why = "today's diagram does not have that request open then, so the update would be lost.";
  throw doesNotReplay(deployment, update.seenBy, told(update, why));
}

/** Ends a sentence that begins with "but". */
export function whereItWaits({ state }: LiveRun): string {
  if (state.outcome)
    return `on today's diagram the run has ${state.outcome.status === 'stuck' ? 'got stuck' : state.outcome.status} by then.`;
  return `today's diagram waits at ${listOf([...state.requests.keys()], 'and')} instead.`;
}

export function doesNotReplay(deployment: Deployment, request: string, sentence: string): ParleyError {
  const hint = locate(deployment, request).node ? '' : ' If the element has a new id, name that with rename.';
  return new ParleyError('DOES_NOT_REPLAY', aboutRequestId(deployment, request, sentence + hint), {
    request,
  });
}
