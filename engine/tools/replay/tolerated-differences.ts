import type { Move, Resolved, Started } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import { elementIn } from '../../journal/request-id.ts';
import type { LiveRun } from '../../runtime/actor/live-run.ts';
import { comparablePartOf, isSameJson } from '../../runtime/offline/difference.ts';
import { unstamped } from '../../runtime/offline/move-giver.ts';
import type { RecordedMove } from '../../runtime/offline/recording-index.ts';
import { groupBy } from '../../values/collections.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { fitsRedacted } from './placeholders.ts';
import { hasPlaceholder } from './redact.ts';
import type { ReplayContext } from './replay-context.ts';
import { hasImpureJudge, isOnlyReworded, judgesWordsAt, withoutJudgesWords } from './rewording.ts';

/** A real clock moves on between a step's result and its entry, which a virtual one does not. */
const clockSlack = 1_000;

/**
 * Amends the moves of a live replay. Where a handler or judge differs from the recorded one only by the clock, by a
 * judge's choice of words, by redaction or by an earlier format's wording, the recorded move is made instead, so
 * that the steps after it get the recorded data. All of these but the clock are added to `unchecked`.
 */
export function tolerating(
  recording: readonly PlainEntry[],
  unchecked: Set<string>,
  { results, hasTodaysWording, clock }: ReplayContext,
): (move: Move, run: LiveRun) => Move {
  const { redacted } = recording[0] as Started;
  const recorded = groupBy(recording.filter(isFromStep), ({ request }) => request);
  const claimedAt = new Map<string, number>();

  return (move, { deployment, state }) => {
    if (move.type === 'attempted') claimedAt.set(move.request, clock.now());
    const recordedMove = isFromStep(move) ? recorded.get(move.request)?.shift() : undefined;
    if (recordedMove === undefined) return move;
    const id = recordedMove.request;
    const pair = comparablePair(recordedMove, move, claimedAt.get(id));
    if (isSameJson(...pair, redacted && fitsRedacted)) return unstamped(recordedMove);
    const request = state.requests.get(id);
    if (request === undefined) return move;
    const hasRedactedData = redacted !== undefined && hasPlaceholder(request.data);
    const { node } = request;
    const isRuling =
      move.type === 'resolved' && move.resolver === 'judge' && hasImpureJudge(deployment, node);
    const gist = isRuling
      ? (pair.map((each) => withoutJudgesWords(deployment, node, each)) as typeof pair)
      : pair;
    // What a bundled process says of a reply depends on its words, which redaction takes away.
    const why = hasTodaysWording
      ? hasRedactedData && 'on redacted data'
      : 'which an earlier release recorded';

    if (why && isOnlyReworded(deployment, node, pair, results.get(id)))
      unchecked.add(`the wording of ${node.process.id}, ${why}`);
    else if (isRuling && isSameJson(...gist, redacted && fitsRedacted)) unchecked.add(judgesWordsAt(node));
    else if (isRuling && why && isOnlyReworded(deployment, node, gist, results.get(id)))
      unchecked.add(`the wording of ${node.process.id}, ${why}`).add(judgesWordsAt(node));
    else if (hasRedactedData && goesAnotherWay(recordedMove, move))
      unchecked.add(`${elementIn(id)}, which does not come to the recorded result on redacted data`);
    else return move;
    return unstamped(recordedMove);
  };
}

/** Whether it is what came of a step's own work, as against an answer, a claim or the engine's result. */
function isFromStep(move: Move | PlainEntry): move is RecordedMove {
  return (
    move.type === 'asked' ||
    move.type === 'faulted' ||
    move.type === 'notified' ||
    (move.type === 'resolved' && (move.resolver === 'handler' || move.resolver === 'judge'))
  );
}

/** A deadline or a retry counts as the same if it is off by no more than the recorded attempt took. */
function comparablePair(recorded: RecordedMove, todays: Move, claimedAt?: number): [JsonObject, JsonObject] {
  const slack = clockSlack + (claimedAt === undefined ? 0 : Date.parse(recorded.at) - claimedAt);
  const expected = comparablePartOf(recorded);
  // A judge's move is given the names of its flows only when it is appended.
  const found: Record<string, Json | undefined> = { ...comparablePartOf(todays), names: expected.names };
  for (const field of ['deadline', 'retryAt']) {
    if (Math.abs(Date.parse(expected[field] as string) - Date.parse(found[field] as string)) <= slack)
      found[field] = expected[field];
  }
  return [expected, found];
}

function goesAnotherWay(recorded: RecordedMove, todays: Move): boolean {
  return (
    recorded.type === 'resolved' &&
    (todays.type === 'faulted' || String((todays as Resolved).choice) !== String(recorded.choice))
  );
}
