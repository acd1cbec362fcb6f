import type { Json } from '../values/json.ts';
import type { Parley, RunFilter, RunPage, StartOptions } from './parley.ts';
import type { Run } from './run.ts';

/** What `parley types` writes as `Processes`: by id, a process's input, and each of its ends with its record. */
export type ProcessTypes = {
  readonly [id: string]: {
    readonly input: object;
    readonly result: { readonly end?: string; readonly output?: Json };
  };
};

/** A run of one of these processes. `process` and `end` tell which, and so the type of `output`. */
export type RunOf<Processes extends ProcessTypes, Id extends keyof Processes = keyof Processes> = {
  [Each in Id & string]: Omit<Run, 'process' | 'end' | 'output'> & {
    readonly process: Each;
  } & Processes[Each]['result'];
}[Id & string];

type Giving<Method, Typed> = Method extends (...given: infer Given) => Promise<Run>
  ? (...given: Given) => Promise<Typed>
  : Method;

/** A `Parley` that knows its processes. It fits wherever a plain one does. */
export type TypedParley<Processes extends ProcessTypes> = {
  readonly [Name in keyof Parley as Exclude<Name, 'start' | 'runs' | 'tick'>]: Giving<
    Parley[Name],
    RunOf<Processes>
  >;
} & {
  start<Id extends keyof Processes>(
    process: Id,
    options?: Omit<StartOptions, 'input'> & { readonly input?: Processes[Id]['input'] },
  ): Promise<RunOf<Processes, Id>>;
  runs(filter?: RunFilter): Promise<Omit<RunPage, 'runs'> & { readonly runs: readonly RunOf<Processes>[] }>;
  tick(): Promise<readonly RunOf<Processes>[]>;
};

/** A plain `Parley`, unless the processes are known. */
export type ParleyOf<Processes extends ProcessTypes> = string extends keyof Processes
  ? Parley
  : TypedParley<Processes>;
