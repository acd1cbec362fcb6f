import { join } from 'node:path';
import { wait, type Parley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { command } from '../support/command.ts';
import { password } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { awaitingWorker, program } from './order.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const asks = { A_Approve: () => wait({ prompt: 'Ship?' }) };

async function everything(parley: Parley) {
  const { runs } = await parley.runs();
  return Promise.all(runs.map(async (run) => ({ run, journal: await parley.journal(run.id) })));
}

async function stores() {
  const [from, to] = [join(scratch(), 'runs.db'), server().newStore().store];
  const copy = async () => {
    const { status, stdout } = await command(['copy', from, to, '--json']);
    return { status, ...JSON.parse(stdout) };
  };
  return { from, to, copy, source: await program(from, asks), target: await program(to, asks) };
}

test('runs arrive whole, with their keys, their work and what was announced', async () => {
  const { from, to, source, target } = await stores();
  const heard: string[] = [];
  const stop = new AbortController();
  const told = await source.start('Order', { key: 'told', input: { text: 'a\0\ud800' } });
  await source.work({ signal: stop.signal, onNotice: () => stop.abort() });
  const untold = await source.start('Order');
  await source.cancel((await source.start('Order')).id);
  const [runnable] = await awaitingWorker(from);

  const { status, stdout, stderr } = await command(['copy', from, to]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('Copied 4 runs to postgres://parley@')]);
  expect(stdout + stderr).not.toContain(password);
  expect(await everything(target)).toEqual(await everything(source));
  expect((await target.start('Order', { key: 'told', input: { text: 'a\0\ud800' } })).id).toBe(told.id);

  void (await program(to, { A_Ship: () => ({}) })).work({ onNotice: ({ run }) => void heard.push(run) });
  await eventually(() => target.get(runnable!)).toMatchObject({ status: 'ended' });
  await eventually(() => heard).toEqual([untold.id]);
});

test('a second copy brings over only what is missing', async () => {
  const { source, target, copy } = await stores();
  const [behind, ahead] = [await source.start('Order'), await source.start('Order')];
  expect(await copy()).toEqual({ status: 0, copied: 2, skipped: 0, refused: [] });
  await source.answer(behind.id, 'yes');
  await source.start('Order');
  await target.cancel(ahead.id);
  expect(await copy()).toEqual({ status: 0, copied: 2, skipped: 1, refused: [] });
  expect(await target.journal(behind.id)).toEqual(await source.journal(behind.id));
  expect(await target.get(ahead.id)).toMatchObject({ status: 'cancelled' });
});

test('a run that was moved in both stores, or whose key is taken, is named and left', async () => {
  const { source, target, copy } = await stores();
  const { id } = await source.start('Order');
  await copy();
  await source.answer(id, 'yes');
  await target.answer(id, 'no');
  const keyed = await source.start('Order', { key: 'k' });
  await target.start('Order', { key: 'k' });
  await source.start('Order');
  const { refused, ...counts } = await copy();
  expect(counts).toEqual({ status: 1, copied: 1, skipped: 0 });
  expect(Object.fromEntries(refused.map(({ run, code }) => [run, code]))).toEqual({
    [id]: 'INVALID_JOURNAL',
    [keyed.id]: 'KEY_REUSED',
  });
});
