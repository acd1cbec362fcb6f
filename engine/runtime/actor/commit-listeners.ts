/** Who wants to know at once when this worker commits to a run. Other workers' commits have to be polled for. */
export class CommitListeners {
  readonly #byRun = new Map<string, Set<() => void>>();

  add(run: string, listener: () => void): void {
    this.#byRun.set(run, (this.#byRun.get(run) ?? new Set()).add(listener));
  }

  remove(run: string, listener: () => void): void {
    const listeners = this.#byRun.get(run);
    listeners?.delete(listener);
    if (listeners?.size === 0) this.#byRun.delete(run);
  }

  notify(run: string): void {
    if (this.#byRun.size > 0) for (const listener of this.#byRun.get(run) ?? []) listener();
  }
}
