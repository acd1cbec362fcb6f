import { isObject, type Json, type JsonObject } from '../../../values/json.ts';
import type { Party } from '../../../values/party.ts';

const prefix = 'parley.draft ';

/** What one party has entered for one request, and not sent. It lasts as long as the tab, and no other tab sees it. */
export class Draft {
  readonly #key: string;

  /** `place` tells the request from those of other runs that have the same id. */
  constructor({ kind, id }: Party, place: string, request: string) {
    this.#key = prefix + JSON.stringify([kind, id, place, request]);
  }

  read(): JsonObject | undefined {
    const kept = attempt(() => JSON.parse(sessionStorage.getItem(this.#key) ?? 'null') as Json);
    return isObject(kept) ? kept : undefined;
  }

  write(draft: JsonObject): void {
    attempt(() => {
      // If there is no room for this one, an older one must not come back in its place.
      sessionStorage.removeItem(this.#key);
      sessionStorage.setItem(this.#key, JSON.stringify(draft));
    });
  }

  forget(): void {
    attempt(() => sessionStorage.removeItem(this.#key));
  }
}

export function forgetDrafts(): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
}

/** Storage may be full or switched off. The form works without it. */
function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
