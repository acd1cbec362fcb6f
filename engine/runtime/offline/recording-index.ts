import type { Entry, Purpose, Resolved } from '../../api/entry.ts';
import { isClosing } from '../../journal/request-history.ts';
import type { Request } from '../../machine/state.ts';
import { messageOf } from '../../values/errors.ts';
import { isList, isObject } from '../../values/json.ts';
import { acceptChoice } from '../actor/acceptance.ts';
import { kindOf } from '../actor/request-view.ts';

/** What a recording says of one request. */
export interface Part {
  readonly purpose: Purpose;
  /** Its time, or its question's deadline. */
  due: number | undefined;
  /** The `seq` of the entry that closes it. */
  closedAt: number;
  /** The claim of its latest attempt, until that has an outcome. */
  claim: Entry | undefined;
}

/** A recording, indexed by request. */
export class RecordingIndex {
  readonly parts = new Map<string, Part>();
  /** The outcome of each attempt that has one, by its claim. */
  readonly outcomes = new Map<Entry, Entry>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) {
      if (entry.type === 'opened') {
        this.parts.set(entry.request, {
          purpose: entry.kind,
          due: timeOf(entry.due),
          closedAt: Infinity,
          claim: undefined,
        });
      }
      const part = 'request' in entry ? this.parts.get(entry.request) : undefined;
      if (part === undefined) continue;
      if (entry.type === 'attempted') part.claim = entry;
      if (entry.type === 'asked') part.due = timeOf(entry.deadline);
      if (isClosing(entry)) part.closedAt = entry.seq;
      if (part.claim && (entry.type === 'resolved' || entry.type === 'asked' || entry.type === 'faulted')) {
        this.outcomes.set(part.claim, entry);
        part.claim = undefined;
      }
    }
  }

  /** Why a recorded resolution cannot be given to today's request of the same id, if it cannot. */
  objection(request: Request, { choice, output, error }: Resolved): string | undefined {
    const { purpose } = request;
    const recorded = this.parts.get(request.id)?.purpose;
    if (recorded !== purpose) return `it was a ${recorded}, and is now a ${purpose}.`;
    if (error) return request.token ? undefined : 'it cannot end with an error.';
    if (purpose === 'schedule' && !(isObject(output) && typeof output.time === 'string'))
      return 'it needs a time.';
    if (
      purpose === 'items' &&
      !(isObject(output) && (isList(output.items) || Number.isInteger(output.items)))
    )
      return 'it needs items.';
    if (kindOf(request) !== 'choice' && choice === undefined) return undefined;
    try {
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

function timeOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Date.parse(text);
}
