const firstDelay = 1_000;
const longestDelay = 60_000;

/** When to try again the runs whose work has failed. A run's delay doubles with each failure, up to a minute. */
export class Backoffs {
  readonly #byRun = new Map<string, { readonly delay: number; readonly until: number }>();

  /** Those whose last attempt failed. */
  runs(): string[] {
    return [...this.#byRun.keys()];
  }

  get isEmpty(): boolean {
    return this.#byRun.size === 0;
  }

  has(run: string): boolean {
    return this.#byRun.has(run);
  }

  /** By `performance.now`. A run that has not failed is always due. */
  dueAt(run: string): number {
    return this.#byRun.get(run)?.until ?? 0;
  }

  isDue(run: string): boolean {
    return this.dueAt(run) <= performance.now();
  }

  noteFailure(run: string): void {
    const last = this.#byRun.get(run)?.delay;
    const delay = last === undefined ? firstDelay : Math.min(2 * last, longestDelay);
    this.#byRun.set(run, { delay, until: performance.now() + delay });
  }

  /** False if the run had not failed. */
  forget(run: string): boolean {
    return this.#byRun.delete(run);
  }
}
