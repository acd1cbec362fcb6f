import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { launch } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { eventually } from './site.ts';

const diagram = definitions(
  process('One', nodes('startEvent', 'S'), nodes('task', 'Go A'), flows('S>Go>A')),
  process(
    'Three',
    nodes('startEvent', 'S3'),
    nodes('task', 'Gate X Y Z'),
    flows('S3>Gate>X', 'Gate>Y', 'Gate>Z'),
  ),
);

/** A step's data says, under its id, after how many milliseconds it `kills` its process, or how long it `takes`. */
const handlers = `
  import { appendFileSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  async function step({ data, request, signal, runId }) {
    const { kills, takes = 50 } = data[request.element] ?? {};
    if (kills !== 0) await sleep(kills ?? takes, undefined, { signal });
    if (kills === undefined) return;
    appendFileSync('kills.txt', runId + '\\n');
    process.kill(process.pid, 'SIGKILL');
  }
  export const handlers = { One: { A: step }, Three: { X: step, Y: step, Z: step } };`;

const slow = { A: { takes: 1e9 } };

async function backlog(process: string, inputs: object[]) {
  const cwd = scratch({ 'flows.bpmn': diagram, 'handlers.mjs': handlers, 'kills.txt': '' });
  const store = join(cwd, 'runs.db');
  const step = () => {};
  const bound = {
    store,
    diagrams: [cwd],
    handlers: { One: { A: step }, Three: { X: step, Y: step, Z: step } },
  };
  const [mended, outsider] = [await parleyWith(bound), await parleyWith({ store })];
  const ids: string[] = [];
  for (const input of inputs) {
    const { id, open } = await mended.start(process, { input });
    await outsider.complete(id, open[0]!.id);
    ids.push(id);
  }
  let worker: ReturnType<typeof launch> | undefined;
  const args = [
    'worker',
    '--store',
    store,
    '--diagrams',
    'flows.bpmn',
    '--handlers',
    'handlers.mjs',
    '--grace',
    '0',
  ];
  /** Keeps a worker going, as a supervisor would, until the runs have these statuses. */
  async function superviseUntil(statuses: string[]) {
    async function look() {
      if (worker === undefined || worker.child.signalCode) worker = launch(args, { cwd });
      return Promise.all(ids.map(async (id) => (await outsider.get(id)).status));
    }
    await expect.poll(look, { timeout: 100_000, interval: 20 }).toEqual(statuses);
  }
  const kills = () => readFileSync(join(cwd, 'kills.txt'), 'utf8').split('\n').length - 1;
  return { ids, mended, superviseUntil, kills, bound };
}

describe('a step that kills its worker', () => {
  test('becomes an incident after four crashes, while the runs beside it finish', async () => {
    const { ids, mended, superviseUntil, kills, bound } = await backlog('One', [
      {},
      {},
      { A: { kills: 20 } },
      {},
      {},
    ]);
    await superviseUntil(['ended', 'ended', 'incident', 'ended', 'ended']);
    expect(kills()).toBe(4);
    expect((await mended.get(ids[2]!)).error).toMatchObject({
      code: 'HANDLER_CRASHED',
      element: 'A',
      message: expect.stringContaining('its worker died 4 times'),
    });

    expect((await mended.retry(ids[2]!)).status).toBe('ended');
    const { diagrams, handlers } = bound;
    for (const live of [false, true]) {
      const { results } = await replay(mended, { diagrams, handlers, live });
      expect(results.map(({ outcome }) => outcome)).toEqual(Array(5).fill('same'));
    }
  });

  test('is told from the other steps of its own run', async () => {
    const { ids, mended, superviseUntil } = await backlog('Three', [{ Y: { kills: 0 } }]);
    await superviseUntil(['incident']);
    await eventually(async () => (await mended.get(ids[0]!)).pending).toMatchObject([{ element: 'Y' }]);
  });

  // It kills during a trial of the second slow step.
  test('is found though it kills late, and the slow steps beside it are not blamed', async () => {
    const { ids, mended, superviseUntil } = await backlog('One', [{ A: { kills: 2_500 } }, slow, slow]);
    await superviseUntil(['incident', 'running', 'running']);
    for (const id of ids.slice(1)) expect((await mended.get(id)).error).toBeUndefined();
  });

  test('excuses a slow step once it is found, whose trials would otherwise keep doubling', async () => {
    const { ids, mended, superviseUntil } = await backlog('One', [slow, { A: { kills: 0 } }]);
    await superviseUntil(['running', 'incident']);
    await eventually(() => mended.journal(ids[0]!)).toContainEqual(
      expect.objectContaining({ type: 'cleared', isExcused: true }),
    );
  });
});
