import { manyParties } from '../contract/parties.ts';

/** Finds runs by the keys in their rows' `parties`. */
export class MemoryParties {
  readonly #runs = new Map<string, Set<string>>();

  change(run: string, before: readonly string[] = [], after: readonly string[] = []): void {
    for (const key of before) {
      const runs = this.#runs.get(key);
      if (runs?.delete(run) && runs.size === 0) this.#runs.delete(key);
    }
    for (const key of after) this.#runs.set(key, (this.#runs.get(key) ?? new Set<string>()).add(run));
  }

  runsOf(keys: readonly string[]): string[] {
    return [...new Set([...keys, manyParties].flatMap((key) => [...(this.#runs.get(key) ?? [])]))];
  }
}
