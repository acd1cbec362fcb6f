import type { Move, Resolved, Started } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import { elementIn } from '../../journal/request-id.ts';
import type { LiveRun } from '../../runtime/actor/live-run.ts';
import { comparablePartOf, isSameJson } from '../../runtime/offline/difference.ts';
import type { RecordedMove } from '../../runtime/offline/playback.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { fitsRedacted } from './placeholders.ts';
import { hasPlaceholder } from './redact.ts';
import type { ReplayContext } from './replay-context.ts';
import { isOnlyReworded } from './rewording.ts';

/** A real clock moves on between a step's result and its entry, which a virtual one does not. */
const clockSlack = 1_000;

/**
 * Where today's step differs from the recorded one only by the clock, by redaction or by an earlier
 * format's wording, the recorded one counts.
 */
export function tolerating(
  run: LiveRun,
  recording: readonly PlainEntry[],
  unchecked: Set<string>,
  { results, hasTodaysWording }: Pick<ReplayContext, 'results' | 'hasTodaysWording'>,
): (move: Move) => Move {
  const { redacted } = recording[0] as Started;
  const isSteps = (move: Move | PlainEntry): move is RecordedMove =>
    move.type === 'asked' ||
    move.type === 'faulted' ||
    move.type === 'notified' ||
    (move.type === 'resolved' && (move.resolver === 'handler' || move.resolver === 'judge'));
  const recorded = new Map<string, RecordedMove[]>();
  const claimedAt = new Map<string, number>();
  for (const entry of recording)
    if (isSteps(entry)) recorded.set(entry.request, [...(recorded.get(entry.request) ?? []), entry]);

  return (move) => {
    if (move.type === 'attempted') claimedAt.set(move.request, run.deployment.settings.clock.now());
    const recordedMove = isSteps(move) ? recorded.get(move.request)?.shift() : undefined;
    if (recordedMove === undefined) return move;
    const { seq: _, at, ...known } = recordedMove;
    const slack = clockSlack + Date.parse(at) - (claimedAt.get(recordedMove.request) ?? Date.parse(at));
    const [expected, found] = [
      comparablePartOf(recordedMove),
      { ...comparablePartOf(move) } as Record<string, Json | undefined>,
    ];
    for (const field of ['deadline', 'retryAt']) {
      if (Math.abs(Date.parse(expected[field] as string) - Date.parse(found[field] as string)) <= slack)
        found[field] = expected[field];
    }
    // A judge's move is given the names of its flows only when it is appended.
    found.names = expected.names;
    if (isSameJson(expected, found as JsonObject, redacted && fitsRedacted)) return known;
    const request = run.state.requests.get(recordedMove.request);
    const pair = [expected, found as JsonObject] as const;
    // What a bundled process says of a reply depends on its words, which redaction takes away.
    const why = !hasTodaysWording
      ? 'which an earlier release recorded'
      : redacted && hasPlaceholder(request?.data) && 'on redacted data';
    if (
      request &&
      why &&
      isOnlyReworded(run.deployment, request.node, pair, results.get(recordedMove.request))
    ) {
      unchecked.add(`the wording of ${request.node.process.id}, ${why}`);
      return known;
    }
    const isMisled =
      recordedMove.type === 'resolved' &&
      (move.type === 'faulted' || String((move as Resolved).choice) !== String(recordedMove.choice));
    if (!redacted || !isMisled || !hasPlaceholder(request?.data)) return move;
    unchecked.add(
      `${elementIn(recordedMove.request)}, which does not come to the recorded result on redacted data`,
    );
    return known;
  };
}
