// The journals in format-1/ were written by commit 389c38c, on the diagram beside them.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';

const folder = fileURLToPath(new URL('format-1', import.meta.url));
const journalOf = (name: string) =>
  readFileSync(`${folder}/${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function forked(name: string, at: string) {
  const seen: object[] = [];
  const look = ({ data }: { data: object }) => void seen.push(data);
  const parley = await parleyWith({
    diagrams: [folder],
    clock: manualClock(),
    handlers: { P: { Refund: look, Release: look } },
  });
  return { parley, seen, run: await parley.fork(journalOf(name), { at }) };
}

test.for([false, true])(
  'recordings of format 1 replay, and count towards coverage (live: %s)',
  async (live) => {
    const handlers = { P: { Refund() {}, Release() {} } };
    const { results, coverage } = await replay(folder, { diagrams: [folder], handlers, live });
    expect(results).toMatchObject([{ outcome: 'same' }, { outcome: 'same' }]);
    expect(coverage.processes.map(({ process, steps }) => [process, steps.missed])).toEqual([
      ['P', []],
      ['Train', ['Held']],
    ]);
  },
);

test('a run of format 1 ignores mappings and scripts, and all its steps see the latest data', async () => {
  const { parley, seen, run } = await forked('mapped', 'A');
  expect(run.open.find(({ element }) => element === 'A')).not.toHaveProperty('inputs');
  await parley.complete(run.id, 'A', { output: { raw: 1 } });
  for (const amount of [10, 900]) await parley.send(run.id, { message: 'claim', payload: { amount } });
  for (const request of ['Approve:1', 'Approve:2']) await parley.complete(run.id, request, {});
  const { output } = await parley.complete(run.id, 'Script', { output: { raw: 2 } });
  expect(seen).toEqual([
    { raw: 1, amount: 900 },
    { raw: 1, amount: 900 },
    { raw: 2, amount: 900 },
  ]);
  expect(output).toEqual({ raw: 2, amount: 900 });
});

test("a run of format 1 decides on an earlier pass's fact", async () => {
  const { parley, run } = await forked('train', 'Take:2');
  expect((await parley.complete(run.id, 'Take', {})).open).toMatchObject([{ id: 'Take:3' }]);
});

test('once it is migrated, it has its mappings', async () => {
  const { parley, run } = await forked('mapped', 'A');
  expect(await parley.migrate({ runs: [run.id] })).toMatchObject([{ outcome: 'migrated' }]);
  expect((await parley.get(run.id)).open).toContainEqual(
    expect.objectContaining({ id: 'A:1', inputs: { local: 1 } }),
  );
  expect((await parley.complete(run.id, 'A', { output: { raw: 1 } })).output).toEqual({ mapped: 1, two: 2 });
});
