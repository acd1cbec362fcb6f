import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { launch } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { diagramOf, handlersOf, type Version } from './order.ts';

type Worker = ReturnType<typeof launch>;

export const until = (holds: () => unknown) =>
  expect.poll(holds, { timeout: 240_000, interval: 50 }).toBeTruthy();

/** Four `parley worker`s, two of each version. One that dies is started again, as by a supervisor. */
export function supervisedWorkers(store: string) {
  const cwd = scratch({
    'v1.bpmn': diagramOf(1),
    'v2.bpmn': diagramOf(2),
    'v1.mjs': handlersOf(1),
    'v2.mjs': handlersOf(2),
    'steps.jsonl': '',
    'notices.jsonl': '',
  });
  const living = new Set<Worker>();
  const all: Worker[] = [];
  /** The process ids of those that died or froze. Only their steps may be made again. */
  const disturbed = new Set<number>();
  let isStopping = false;
  onTestFinished(() => void (isStopping = true));

  function hire(version: Version) {
    const files = ['--diagrams', `v${version}.bpmn`, '--handlers', `v${version}.mjs`];
    const worker = launch(['worker', '--store', store, ...files], { cwd });
    all.push(worker);
    living.add(worker);
    worker.child.on('exit', () => {
      living.delete(worker);
      if (isStopping) return;
      disturbed.add(worker.child.pid!);
      hire(version);
    });
  }
  for (const version of [1, 1, 2, 2] as const) hire(version);

  const isBusy = ({ output: { stderr } }: Worker) => stderr.endsWith('<');
  async function pick(dice: number) {
    let busy: Worker[] = [];
    // All the work of a round may be done before anybody is seen at it.
    for (let tries = 0; tries < 400 && busy.length === 0; tries++) {
      await sleep(5);
      busy = [...living].filter(isBusy);
    }
    const candidates = busy.length > 0 ? busy : [...living];
    return candidates[dice % candidates.length]!.child;
  }

  const written = (file: 'steps' | 'notices'): any[] =>
    readFileSync(join(cwd, `${file}.jsonl`), 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  /** Freezes a worker in a step until another has taken that over, and lets its result arrive first. */
  async function overtake() {
    writeFileSync(join(cwd, 'freeze'), '');
    const findMark = () => readdirSync(cwd).find((name) => name.startsWith('frozen.'));
    await until(findMark);
    const mark = findMark()!;
    const attempts = () => written('steps').filter(({ run, element }) => mark === `frozen.${run}.${element}`);
    const { pid } = attempts()[0];
    disturbed.add(pid);
    await until(() => attempts().length > 1);
    [...living].find(({ child }) => child.pid === pid)?.child.kill('SIGCONT');
    await sleep(2_000);
    rmSync(join(cwd, mark));
  }

  return {
    cwd,
    written,
    overtake,
    disturbed,
    all,
    ready: () => until(() => [...living].every(({ output }) => output.stderr.includes('Working on'))),
    kill: async (dice: number) => void (await pick(dice)).kill('SIGKILL'),
    async freeze(dice: number, milliseconds: number) {
      const child = await pick(dice);
      disturbed.add(child.pid!);
      child.kill('SIGSTOP');
      await sleep(milliseconds);
      child.kill('SIGCONT');
    },
    /** Gives their exit statuses. */
    stop() {
      isStopping = true;
      return Promise.all(
        [...living].map(async ({ child, ended }) => (child.kill('SIGTERM'), (await ended).status)),
      );
    },
  };
}
