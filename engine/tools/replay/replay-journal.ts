import type { Entry, Move, Started } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import type { State } from '../../machine/state.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { decideBranch } from '../../runtime/actor/computed.ts';
import { LiveRun } from '../../runtime/actor/live-run.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { differenceAt, firstDifference, type Difference } from '../../runtime/offline/difference.ts';
import { Playback, type RecordedMove } from '../../runtime/offline/playback.ts';
import { begun } from '../../runtime/offline/replay-history.ts';
import { acceptAnswer } from '../../runtime/operations/complete.ts';
import { messageOf } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import { hintsOn } from './difference-hints.ts';
import { readsPlaceholder } from './placeholders.ts';
import { hasPlaceholder, redact } from './redact.ts';
import type { ReplayContext } from './replay-context.ts';
import { tolerating } from './tolerated-differences.ts';

export interface Replayed {
  readonly difference: Difference | undefined;
  readonly unchecked: readonly string[];
  readonly journal: readonly Entry[];
  /** The text that would be recorded today, or why that would lose too much. */
  rerecord():
    { readonly entries: readonly Entry[] } | { readonly record: Json } | { readonly refusal: string };
}

/** A run that lets the playback amend each move before it is made. */
class AmendedRun extends LiveRun {
  amend: (move: Move) => Move = (move) => move;

  override append(move: Move, now: number): void {
    super.append(this.amend(move), now);
  }
}

export async function replayJournal(
  deployment: Deployment,
  recording: readonly PlainEntry[],
  context: ReplayContext,
): Promise<Replayed> {
  const { isLive, observer, results, setTime } = context;
  const header = recording[0] as PlainEntry & Started;
  const { redacted } = header;
  setTime(Date.parse(header.at));
  const run = begun((state: State) => new AmendedRun(deployment, state, observer), header);
  const unchecked = new Set<string>();
  const hasSchemas = ({ sources }: Deployment['pinned']): boolean =>
    sources.some(({ kind }) => kind === 'schemas');
  const lacksSchemas = hasSchemas(header) && !hasSchemas(deployment.pinned);
  if (lacksSchemas) unchecked.add('the schemas of calls and records, which come with the handlers module');
  results.clear();
  if (isLive) run.amend = tolerating(run, recording, unchecked, context);

  const playback = new Playback(run, recording, {
    isLive,
    firesTimers: true,
    onTime: setTime,
    trusts(request, recordedMove) {
      if (recordedMove?.type === 'resolved' && recordedMove.resolver !== 'engine') return false;
      if (request.purpose === 'call' || request.purpose === 'record')
        return lacksSchemas || (redacted !== undefined && hasPlaceholder(request.data));
      const isHidden = redacted !== undefined && readsPlaceholder(deployment, request);
      if (isHidden) unchecked.add(`${request.node.id}, which reads redacted data`);
      return isHidden;
    },
    answer(request, recordedMove) {
      const { output, choice, error, facts, by } = recordedMove;
      const now = deployment.settings.clock.now();
      if (redacted && hasPlaceholder([output ?? null, facts ?? null, by ?? null])) {
        if (facts) unchecked.add(`${request.node.id}, which reads redacted data`);
        return recordedMove;
      }
      if (facts && deployment.decision(request.node))
        return { ...recordedMove, ...decideBranch(deployment, request, facts, now) };
      if (isLive) acceptAnswer(deployment, request, { output, choice, error }, by, now);
      return recordedMove;
    },
  });
  for (const entry of recording) await playback.play(entry);
  await playback.finish();

  const journal = redacted && isLive ? () => redact(run.unsaved, redacted).entries : () => run.unsaved;
  const lost = (): RecordedMove[] =>
    playback.leftover.filter(
      (recordedMove) => recordedMove.type === 'resolved' && recordedMove.resolver === 'outside',
    );
  const hints = (): string[] => hintsOn(playback, recording, lost(), isLive);
  let difference = isLive && !redacted ? refusedInput(deployment, header) : undefined;
  const isRefused = difference !== undefined;
  difference ??= firstDifference(deployment, recording, run.unsaved, hints);
  if (difference && redacted && isLive)
    difference = firstDifference(deployment, recording, journal(), hints) ?? difference;
  return {
    difference,
    unchecked: [...unchecked],
    journal: run.unsaved,
    rerecord() {
      const isCutShort =
        run.state.outcome === undefined &&
        (lost().length > 0 || recording.some(({ type }) => type === 'finished'));
      if (!isCutShort && !isRefused) return { entries: journal() };
      return {
        refusal: `today's run does not get to the end of it. ${isLive ? 'Record' : 'Try a live replay, or record'} it again.`,
      };
    },
  };
}

function refusedInput(deployment: Deployment, { input }: Started): Difference | undefined {
  try {
    acceptInput(deployment, deployment.processes[0]!, input);
    return undefined;
  } catch (thrown) {
    return differenceAt(deployment, {
      heading: 'the input is refused.',
      expected: 'the run starts.',
      found: messageOf(thrown),
    });
  }
}
