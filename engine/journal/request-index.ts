import type { Party } from '../api/run.ts';
import type { Entry, Purpose, Resolved } from './entry.ts';

/** What a journal says of a request once, and its later entries do not repeat. */
export class RequestIndex {
  readonly #purposes = new Map<string, Purpose>();
  readonly #askedOf = new Map<string, Party | undefined>();

  constructor(journal: readonly Entry[]) {
    for (const entry of journal) this.add(entry);
  }

  add(entry: Entry): void {
    if (entry.type === 'opened') this.#purposes.set(entry.request, entry.kind);
    if (entry.type === 'asked') this.#askedOf.set(entry.request, entry.askedOf);
  }

  purposeOf(request: string): Purpose | undefined {
    return this.#purposes.get(request);
  }

  /** Whose word a resolution is. A reply that names nobody is the word of the one who was asked. */
  authorOf({ by, resolver, request }: Resolved): Party | undefined {
    return by ?? (resolver === 'outside' ? this.#askedOf.get(request) : undefined);
  }
}
