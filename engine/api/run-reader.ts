// How a bundled process looks at other runs.
import type { Started } from './entry.ts';
import type { FinalStatus } from './run.ts';

/** How a run began and, once it has finished, how that was. */
export interface RunOutline extends Pick<Started, 'run' | 'process' | 'input'> {
  readonly finished?: { readonly status: FinalStatus; readonly end?: string };
}

export interface RunReader {
  /** `name` is a run's id, or `PROCESS/KEY`. Asked again, it reads only the run's new entries. */
  find(name: string): Promise<RunOutline | undefined>;
  close(): Promise<void>;
}

/** Looks into a store. `undefined` where there is none. */
export type ReadRuns = (target: string) => Promise<RunReader | undefined>;
