import { isDeepStrictEqual } from 'node:util';
import type { Started } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import { sidePurposeIn } from '../../journal/request-id.ts';
import { emptyState } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { listOf, show } from '../../values/wording.ts';
import { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';
import { aboutRequestId, sentenceOf } from './difference.ts';
import { Playback, type RecordedMove, type ReplayPolicy } from './playback.ts';

/** A run with only its header, on `program`. */
export function begun<Run extends LiveRun>(
  make: (state: LiveRun['state']) => Run,
  entry: PlainEntry & Started,
): Run {
  const { seq: _, at, ...header } = entry;
  const run = make(emptyState(header.run, header.key, Date.parse(at)));
  const { startAt, process } = header;
  if (startAt !== undefined && run.deployment.process(process).nodes.get(startAt)?.type !== 'start') {
    throw new ParleyError(
      'INVALID_START',
      `the run began at ${show(startAt)}, which is no start event of ${process} now.`,
    );
  }
  const { format, sources, bound } = run.deployment.pinned;
  run.append({ ...header, format, sources, bound }, Date.parse(at));
  return run;
}

/**
 * Leads a new run through a history, without running a step or changing what was decided. The diagram may have
 * gained or lost steps that the engine does by itself. Throws `DOES_NOT_REPLAY` where they part.
 */
export async function replayHistory(
  deployment: Deployment,
  history: readonly PlainEntry[],
): Promise<LiveRun> {
  const run = begun((state) => new LiveRun(deployment, state), history[0] as PlainEntry & Started);
  const policy: ReplayPolicy = {
    isLive: false,
    firesTimers: false,
    trusts: (request, recordedMove) =>
      recordedMove !== undefined &&
      (recordedMove.type !== 'resolved' ||
        recordedMove.resolver !== 'engine' ||
        !['engine', 'watch'].includes(resolverOf(deployment, request) as string)),
    answer: (_, recordedMove) => recordedMove,
  };
  const playback = new Playback(run, history, policy);
  const computed = new Map<string, RecordedMove & { type: 'resolved' }>();
  for (const entry of history) {
    await playback.play(entry);
    if (entry.type === 'resolved' && entry.resolver === 'engine') computed.set(entry.request, entry);
  }
  await playback.settle();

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
  const lost = playback.leftover.find(
    (recordedMove) => playback.objections.has(recordedMove) || !computed.has(recordedMove.request),
  );
  if (lost) mismatches.push([lost, playback.objections.get(lost) ?? whereItWaits(run)]);
  const [first] = mismatches.sort(([one], [other]) => one.seq - other.seq);
  if (first === undefined) return run;
  const [recordedMove, why] = first;
  throw doesNotReplay(
    deployment,
    recordedMove.request,
    `the journal has: ${sentenceOf(deployment, recordedMove, run.unsaved)}\n  but ${why}`,
  );
}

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
