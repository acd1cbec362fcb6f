import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { definitions, flow, flows, nodes, process as processOf } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const programFile = fileURLToPath(new URL('program.mjs', import.meta.url));

export const release = definitions(
  processOf(
    'Release',
    nodes('startEvent', 'Start'),
    nodes('task', 'A_Build A_Test A_Lint A_Approve A_Ship'),
    nodes('parallelGateway', 'Fork Join'),
    nodes('exclusiveGateway', 'GW_Approved'),
    nodes('endEvent', 'Shipped Dropped'),
    flows('Start>A_Build>Fork>A_Test>Join>A_Approve>GW_Approved', 'Fork>A_Lint>Join', 'A_Ship>Shipped'),
    flow('GW_Approved', 'A_Ship', { name: 'yes' }),
    flow('GW_Approved', 'Dropped', { name: 'no' }),
  ),
);

/** How many kills or races to run. */
export const rounds = (quick: number) => Number(process.env.PARLEY_TEST_ROUNDS ?? quick);

/** Retries an observation until it is as expected. */
export const eventually = <T>(observe: () => T) => expect.poll(observe, { timeout: 30_000, interval: 20 });

export class Died extends Error {}

export interface ProgramOptions {
  daysAhead?: number;
  /** For a program that is expected to log failures. */
  quiet?: boolean;
  /** A command that sets the program's limits and then runs it. */
  under?: string[];
}

/** A folder with the diagram `Release` and a store, and programs that work on it, each a real process. */
export function site() {
  const folder = scratch({ 'release.bpmn': release, 'effects.jsonl': '' });
  const store = join(folder, 'store', 'runs.db');
  const diagram = join(folder, 'release.bpmn');
  const effectsFile = join(folder, 'effects.jsonl');
  const effects = (type: string) =>
    readFileSync(effectsFile, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((effect) => effect.type === type);
  const program = ({ under = [], ...options }: ProgramOptions = {}) =>
    launch(under, { store, diagrams: [diagram], effectsFile, daysAhead: 0, ...options });
  return { folder, store, diagram, effects, program };
}

export type Program = ReturnType<typeof launch>;

export function launch(under: string[], settings: object, file = programFile) {
  const [command, ...args] = [...under, process.execPath, file, JSON.stringify(settings)];
  const child = spawn(command!, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const calls: { resolve: (result: unknown) => void; reject: (error: Error) => void }[] = [];
  child.on('message', ({ id, result, error }: any) => {
    if (error) calls[id]!.reject(Object.assign(new Error(), error));
    else calls[id]!.resolve(result);
  });
  const ended = once(child, 'close').then(() => calls.forEach(({ reject }) => reject(new Died())));
  const call = (method: string, ...args: unknown[]) =>
    new Promise<any>((resolve, reject) => {
      const id = calls.push({ resolve, reject }) - 1;
      child.send({ id, method, args }, (error) => error && reject(new Died()));
    });
  const kill = () => {
    child.kill('SIGKILL');
    return ended;
  };
  onTestFinished(kill);
  /** A call that is expected to last until the program is killed. */
  const begin = (method: string, ...args: unknown[]) => void call(method, ...args).catch(unlessDied);
  return { pid: child.pid!, call, begin, kill, ended };
}

export function unlessDied(error: unknown) {
  if (!(error instanceof Died)) throw error;
}
