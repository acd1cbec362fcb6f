import type { Entry, Purpose, Resolved } from '../api/entry.ts';
import type { Passing } from '../api/run.ts';
import { shapeOf } from '../values/form-schema.ts';
import { isObject, own } from '../values/json.ts';
import type { Party } from '../values/party.ts';

/** What became of a request. */
export interface Closing {
  /** `silent`: somebody reported that no answer came. `deadline`: its time ran out. `failed`: a BPMN error. */
  readonly how: 'answered' | 'declined' | 'silent' | 'deadline' | 'withdrawn' | 'failed';
  readonly at: string;
  /** Whose word it is. Silence is nobody's, whoever reported it. */
  readonly by?: Party;
}

/** An entry after which its request is no longer open. */
export type ClosingEntry = Entry & { readonly type: 'resolved' | 'withdrawn' | 'caught' };

type AskedEntry = Entry & { readonly type: 'asked' };

export function isClosing(entry: Entry): entry is ClosingEntry {
  return entry.type === 'resolved' || entry.type === 'withdrawn' || entry.type === 'caught';
}

export function closes(entry: Entry, request: string): boolean {
  return isClosing(entry) && entry.request === request;
}

export function passingOf({ to, by, reason }: Omit<Passing, 'at'>, at: string): Passing {
  return { to, ...(by && { by }), ...(reason !== undefined && { reason }), at };
}

/** What a journal says of each request: what it was for, what it asked, and what became of it. */
export class RequestHistory {
  readonly #purposes = new Map<string, Purpose>();
  readonly #questions = new Map<string, AskedEntry>();
  readonly #passings = new Map<string, Passing>();
  readonly #closers = new Map<string, ClosingEntry>();
  readonly #open = new Map<string, 'waiting' | 'incident'>();
  #formerIds: Readonly<Record<string, string>> | undefined;

  constructor(journal: readonly Entry[] = []) {
    for (const entry of journal) this.add(entry);
  }

  add(entry: Entry): void {
    if (entry.type === 'opened') this.#purposes.set(entry.request, entry.kind);
    if (entry.type === 'asked') this.#questions.set(entry.request, entry);
    if (entry.type === 'passed') this.#passings.set(entry.request, passingOf(entry, entry.at));
    if (entry.type === 'opened' || entry.type === 'retried') this.#open.set(entry.request, 'waiting');
    if (entry.type === 'faulted' && entry.retryAt === undefined) this.#open.set(entry.request, 'incident');
    if (entry.type === 'finished') this.#open.clear();
    if (isClosing(entry)) {
      this.#closers.set(entry.request, entry);
      this.#open.delete(entry.request);
    }
    if (entry.type !== 'migrated') return;
    for (const [listed, id] of Object.entries(entry.formerIds)) {
      // The ids from before earlier migrations are listed again, but what is known under those is out of date.
      const former = own(this.#formerIds, listed) ?? listed;
      const [purpose, question] = [this.purposeOf(former), this.questionOf(former)];
      if (purpose) this.#purposes.set(id, purpose);
      if (question) this.#questions.set(id, question);
      const passing = this.passingOf(former);
      if (passing) this.#passings.set(id, passing);
      const state = this.#open.get(former);
      if (state && this.#open.delete(former)) this.#open.set(id, state);
    }
    this.#formerIds = entry.formerIds;
  }

  /** The requests that are open after the latest entry, under today's ids. */
  get open(): ReadonlyMap<string, 'waiting' | 'incident'> {
    return this.#open;
  }

  purposeOf(request: string): Purpose | undefined {
    return this.#purposes.get(request);
  }

  questionOf(request: string): AskedEntry | undefined {
    return this.#questions.get(request);
  }

  /** The last time that it was passed on. */
  passingOf(request: string): Passing | undefined {
    return this.#passings.get(request);
  }

  /** The entry that closed it, unless it is open or unknown. */
  closerOf(request: string): ClosingEntry | undefined {
    return this.#closers.get(request);
  }

  /** How this entry closes its request, if it does. All wording of that starts from here. */
  closingOf(entry: Entry): Closing | undefined {
    const { at } = entry;
    if (entry.type === 'withdrawn' || entry.type === 'caught') return { how: 'withdrawn', at };
    if (entry.type !== 'resolved') return undefined;
    const question = this.questionOf(entry.request);
    // The entry is written when something next runs, which may be long after the deadline.
    if (entry.resolver === 'clock') return { how: 'deadline', at: question?.deadline ?? at };
    if (this.#isMarked(entry, 'silent')) return { how: 'silent', at };
    // A reply that names nobody is the word of the one who was asked.
    const askedOf = question && (this.passingOf(entry.request)?.to ?? question.askedOf);
    const by = entry.by ?? (entry.resolver === 'outside' ? askedOf : undefined);
    const how = entry.error ? 'failed' : this.#isMarked(entry, 'declined') ? 'declined' : 'answered';
    return { how, at, ...(by && { by }) };
  }

  /** In a plain task's output, or where a question's own schema has such a field, the mark is only data. */
  #isMarked({ request, resolver, output }: Resolved, mark: 'silent' | 'declined'): boolean {
    if (resolver !== 'outside' || !isObject(output) || output[mark] !== true) return false;
    const question = this.questionOf(request);
    // Of a request that this history has not seen opened, only the output is known.
    if (question === undefined) return !this.#purposes.has(request);
    const { schema = true, replyAs } = question;
    return replyAs !== undefined || !shapeOf(schema, schema).members.some(({ key }) => key === mark);
  }
}
