/** A run in which a worker that is now dead has claimed a step. Another may have taken it over since. */
export interface Orphan {
  readonly run: string;
  readonly worker: string;
}

/**
 * The orphans that this worker has yet to look at. Every worker looks at each, ahead of its jobs: the run's one job
 * may be behind a backlog, or go time after time to a worker that lacks the handler.
 */
export class Orphans {
  readonly #lookAgainAfter: number;
  #known = new Map<string, { readonly run: string; lookAt: number }>();

  constructor(lookAgainAfter: number) {
    this.#lookAgainAfter = lookAgainAfter;
  }

  /** `orphans` are all that there are now. */
  update(orphans: readonly Orphan[]): void {
    const before = this.#known;
    this.#known = new Map();
    for (const { run, worker } of orphans) {
      const key = JSON.stringify([run, worker]);
      this.#known.set(key, before.get(key) ?? { run, lookAt: 0 });
    }
  }

  take(most: number): string[] {
    const now = performance.now();
    const taken = [...this.#known.values()].filter(({ lookAt }) => lookAt <= now).slice(0, most);
    for (const orphan of taken) orphan.lookAt = now + this.#lookAgainAfter;
    return taken.map(({ run }) => run);
  }
}
