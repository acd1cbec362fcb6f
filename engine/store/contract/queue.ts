/** What came of waking a run. */
export type Woken =
  /** Nothing is left to do until the run's `wakeAt`. */
  | 'done'
  /** A step is claimed by another worker, or needs a binding that this worker lacks: wake it again later. */
  | 'left';

export interface Work {
  readonly concurrency: number;
  readonly signal: AbortSignal;
  readonly now: () => number;
  /** Carries a run on until it rests. It never rejects, and waking a run that is not due is harmless. */
  readonly wake: (run: string) => Promise<Woken>;
  /** A failure that the store will try to get past by itself. */
  readonly onError: (error: unknown) => void;
}

/** Hands workers the runs that are due, and knows which workers are alive. */
export interface WorkQueue {
  /** Runs whose `wakeAt` is at or before `now`, earliest first. */
  due(now: number): Promise<readonly string[]>;
  /** This worker's name, for its claims. `isAlive` holds for it until it closes or dies. */
  registerWorker(): Promise<string>;
  isAlive(worker: string): Promise<boolean>;
  /** Wakes runs as they fall due. Resolves after `signal` aborts, once every `wake` has returned. */
  work(work: Work): Promise<void>;
}
