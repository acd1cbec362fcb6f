import type { RunRow } from './journals.ts';

/**
 * A run can be due in two queues, which are served apart, so that a timer never waits behind slow handlers or a
 * backlog of steps.
 */
export const queues = ['timers', 'steps'] as const;

export type Queue = (typeof queues)[number];

export function dueAt({ timerAt, wakeAt }: RunRow, queue: Queue): number | undefined {
  return queue === 'timers' ? timerAt : wakeAt;
}

/** Whether a step is runnable or claimed. */
export function hasSteps({ wakeAt }: RunRow): boolean {
  return wakeAt === 0;
}

/** What came of waking a run. */
export type Woken =
  /** It is no longer due in this queue. */
  | 'done'
  /** It still is, as when a step is another worker's or needs a binding that this one lacks: wake it again later. */
  | 'left';

export interface Work {
  readonly queue: Queue;
  readonly concurrency: number;
  readonly signal: AbortSignal;
  readonly now: () => number;
  /** Does what is due for a run. It never rejects, and waking a run that is not due is harmless. */
  readonly wake: (run: string) => Promise<Woken>;
  /** A failure that the store will try to get past by itself. */
  readonly onError: (error: unknown) => void;
}

/** Hands workers the runs that are due, and knows which workers are alive. */
export interface WorkQueue {
  /** Runs that are due at or before `now`, earliest first. */
  due(queue: Queue, now: number): Promise<readonly string[]>;
  /** This worker's name, for its claims. `isAlive` holds for it until it closes or dies. */
  registerWorker(): Promise<string>;
  isAlive(worker: string): Promise<boolean>;
  /** Wakes runs as they fall due. Resolves after `signal` aborts, once every `wake` has returned. */
  work(work: Work): Promise<void>;
}
