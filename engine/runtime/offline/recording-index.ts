import { isCrashIncident, type Entry, type Move, type Purpose, type Resolved } from '../../api/entry.ts';
import { isClosing } from '../../journal/request-history.ts';
import type { Request } from '../../machine/state.ts';
import { messageOf } from '../../values/errors.ts';
import { isList, isObject, type JsonObject } from '../../values/json.ts';
import { acceptChoice } from '../actor/acceptance.ts';
import { purposes } from '../actor/purposes.ts';
import { kindOf } from '../actor/request-view.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** A recorded move on a request. */
export type RecordedMove = Entry & Move & { readonly request: string };

interface RecordedRequest {
  readonly purpose: Purpose;
  /** When its timer was due, or its question's deadline: one for each time that it was asked. */
  readonly dueTimes: number[];
  /** The `seq` of the entry that closes it; `Infinity` if none does. */
  closedAt: number;
  /** The `attempted` entry of its latest attempt, until that has an outcome. */
  claim: Entry | undefined;
}

/** What playback has to know of the entries that it has not got to yet. */
export class RecordingIndex {
  readonly requests = new Map<string, RecordedRequest>();
  /** The `attempted` entries of the attempts that came to a result, a question or a fault. */
  readonly finishedClaims = new Set<Entry>();
  /** The `asked` entries with which a fork put an open question again. No handler wrote them. */
  readonly repeatedQuestions = new Set<Entry>();
  /** The `resolved` entries of the timers that fired, by request id. */
  readonly #firings = new Map<string, Resolved>();

  constructor(entries: readonly Entry[]) {
    const asked = new Set<string>();
    for (const entry of entries) {
      if (entry.type === 'opened') {
        this.requests.set(entry.request, {
          purpose: entry.kind,
          dueTimes: entry.due === undefined ? [] : [Date.parse(entry.due)],
          closedAt: Infinity,
          claim: undefined,
        });
      }
      const request = 'request' in entry ? this.requests.get(entry.request) : undefined;
      if (request === undefined) continue;
      if (entry.type === 'attempted') request.claim = entry;
      if (entry.type === 'asked' && entry.deadline) request.dueTimes.push(Date.parse(entry.deadline));
      if (entry.type === 'asked' && asked.has(entry.request)) this.repeatedQuestions.add(entry);
      if (entry.type === 'asked') asked.add(entry.request);
      if (isCrashIncident(entry)) request.claim = undefined;
      if (entry.type === 'resolved' && entry.resolver === 'clock') this.#firings.set(entry.request, entry);
      if (isClosing(entry)) request.closedAt = entry.seq;
      if (
        request.claim &&
        (entry.type === 'resolved' || entry.type === 'asked' || entry.type === 'faulted')
      ) {
        this.finishedClaims.add(request.claim);
        request.claim = undefined;
      }
    }
  }

  /** A cycle skips what it missed if it did so in the recording, whatever `missedCycles` is today. */
  withRecordedSkip(move: Move): Move {
    if (move.type !== 'resolved' || move.resolver !== 'clock') return move;
    const { skipsMissed: today, ...firing } = move;
    const recorded = this.#firings.get(move.request);
    return (recorded ? recorded.skipsMissed : today) ? { ...firing, skipsMissed: true } : firing;
  }

  /** Why a recorded resolution cannot be given to today's request of the same id, if it cannot. */
  objection(
    deployment: Deployment,
    request: Request,
    { choice, output, error }: Resolved,
  ): string | undefined {
    const { purpose } = request;
    const recorded = this.requests.get(request.id)?.purpose;
    if (recorded !== purpose) return `it was a ${recorded}, and is now a ${purpose}.`;
    if (error) return request.token ? undefined : 'it cannot end with an error.';
    const isWaived = request.blocksCompletion && choice !== undefined;
    if (purpose === 'schedule' && !isWaived && !(isObject(output) && typeof output.time === 'string'))
      return 'it needs a time.';
    if (
      purpose === 'items' &&
      !(isObject(output) && (isList(output.items) || Number.isInteger(output.items)))
    )
      return 'it needs items.';
    const standIn = isWaived ? undefined : purposes[purpose].standIn;
    if (standIn && !isObject(output)) return 'it needs an output.';
    try {
      standIn?.(deployment, output as JsonObject, request);
      if (kindOf(request) !== 'choice' && choice === undefined) return undefined;
      const taken = acceptChoice(request, choice, 'the journal has');
      // A choice may also name a flow by its label, which is not what the journal means.
      return isList(choice) && taken.length === choice.length && taken.every((id) => choice.includes(id))
        ? undefined
        : 'its flows are others now.';
    } catch (thrown) {
      return messageOf(thrown);
    }
  }
}
