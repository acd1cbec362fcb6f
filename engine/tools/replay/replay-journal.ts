import type { Started } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import { elementIn } from '../../journal/request-id.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { decideBranch } from '../../runtime/actor/computed.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { differenceAt, firstDifference, type Difference } from '../../runtime/offline/difference.ts';
import type { ReplayPolicy } from '../../runtime/offline/move-giver.ts';
import { Playback } from '../../runtime/offline/playback.ts';
import type { RecordedMove } from '../../runtime/offline/recording-index.ts';
import { acceptAnswer } from '../../runtime/operations/complete.ts';
import { messageOf } from '../../values/errors.ts';
import { hintsOn } from './difference-hints.ts';
import { keptNote } from './kept-steps.ts';
import { readsPlaceholder } from './placeholders.ts';
import { hasPlaceholder, redact } from './redact.ts';
import type { ReplayContext, Replayed } from './replay-context.ts';
import { tolerating } from './tolerated-differences.ts';

/** Plays a journal on today's deployment, and compares the journal that comes of it. */
export async function replayJournal(
  deployment: Deployment,
  recording: readonly PlainEntry[],
  context: ReplayContext,
): Promise<Replayed> {
  const { isLive, kept, observer, results, clock } = context;
  const header = recording[0] as PlainEntry & Started;
  const { redacted } = header;
  const unchecked = new Set<string>();
  const hasSchemas = ({ sources }: Deployment['pinned']): boolean =>
    sources.some(({ kind }) => kind === 'schemas');
  const lacksSchemas = hasSchemas(header) && !hasSchemas(deployment.pinned);
  if (lacksSchemas) unchecked.add('the schemas of calls and records, which come with the handlers module');
  for (const entry of isLive ? recording : [])
    if (entry.type === 'opened' && kept.has(elementIn(entry.request)))
      unchecked.add(keptNote(elementIn(entry.request)));
  results.clear();

  const policy: ReplayPolicy = {
    isLive,
    kept,
    firesTimers: true,
    // The engine cannot work a step out again without its schemas, or from placeholders.
    trusts(request, move) {
      if (move?.type === 'resolved' && move.resolver !== 'engine') return false;
      if (request.purpose === 'call' || request.purpose === 'record')
        return lacksSchemas || (redacted !== undefined && hasPlaceholder(request.data));
      const isHidden = redacted !== undefined && readsPlaceholder(deployment, request);
      if (isHidden) unchecked.add(`${request.node.id}, which reads redacted data`);
      return isHidden;
    },
    answer(request, move) {
      const { output, choice, error, facts, by } = move;
      const now = clock.now();
      if (redacted && hasPlaceholder([output ?? null, facts ?? null, by ?? null])) {
        if (facts) unchecked.add(`${request.node.id}, which reads redacted data`);
        return move;
      }
      if (facts && deployment.decision(request.node))
        return { ...move, ...decideBranch(deployment, request, facts, now) };
      if (isLive) acceptAnswer(deployment, request, { output, choice, error }, by, now);
      return move;
    },
  };
  const amend = isLive ? tolerating(recording, unchecked, context) : undefined;
  const playback = new Playback(deployment, recording, policy, { clock, observer, amend });
  const { run } = playback;
  await playback.play();
  await playback.finish();

  const journal = redacted && isLive ? () => redact(run.unsaved, redacted).entries : () => run.unsaved;
  const lost = (): RecordedMove[] =>
    playback.leftover.filter((move) => move.type === 'resolved' && move.resolver === 'outside');
  const hints = (): string[] => hintsOn(playback, recording, lost(), isLive);
  let difference = isLive && !redacted ? refusedInput(deployment, header) : undefined;
  const isRefused = difference !== undefined;
  difference ??= firstDifference(deployment, recording, run.unsaved, hints);
  // The message must not show a value that today's handlers have brought back in place of a placeholder.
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
