import type { Run } from '../../api/run.ts';
import type { Queue } from '../../store/contract/queue.ts';
import type { LiveRun } from './live-run.ts';

/** Appends moves to a run, or throws. It is run again, on a fresh copy, if another worker commits first. */
export interface Command {
  (run: LiveRun): void | Promise<void>;
  /**
   * Called before overdue timers fire, with the run as the caller could have seen it. An answer uses this to
   * fix which question it is for, since a deadline may close that one and open the next.
   */
  readonly aim?: (run: LiveRun) => void;
  /** Timers that came due after this time are left to a later turn, since other replies may be waiting too. */
  readonly asOf?: number;
}

export interface CommandResult {
  /** As it was stored. */
  readonly run: Run;
  readonly hasMoved: boolean;
  /** The queues in which it is still due, as for a step that this worker cannot take. */
  readonly dueIn: readonly Queue[];
}

export interface Waiter {
  readonly resolve: (result: CommandResult) => void;
  readonly reject: (error: unknown) => void;
  /** It waits until nothing more can be done here, and not only until its command is stored. */
  readonly untilRest: boolean;
  /** With OpenTelemetry: links the caller's span to the one in which the run began. */
  readonly link?: (traceparent: string | undefined) => void;
}

/** An item in a run's mailbox. With no command, it only asks for a turn. */
export interface QueuedCommand {
  readonly command?: Command;
  /** None for what a job sends. Nobody could send that again, so it is kept until the store takes it. */
  readonly waiter?: Waiter;
  /** Whether the copy in memory must first be brought up to date with the store. */
  readonly refreshes: boolean;
}
