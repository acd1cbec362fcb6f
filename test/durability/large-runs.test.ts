import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { BpmnError, ParleyError, type Context } from 'parley-bpmn';
import { describe, expect, test, vi } from 'vitest';
import { sql } from '../store/sql.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { site } from '../web/site.ts';
import { largeAnswer, largeRunSuite, loop } from './large-runs.ts';

const newFile = () => join(scratch(), 'runs.db');

describe('in memory', () => largeRunSuite(() => undefined));
describe('on SQLite', () => largeRunSuite(newFile));

const handlers = { P: { b: { pure: true, handler: () => ({}) } } } as const;

test('a large run that was migrated is rebuilt in pages', async () => {
  const options = { store: newFile(), handlers };
  const before = await parleyOn(loop(), options);
  const { id } = await before.start('P');
  for (let n = 1; n <= 6; n++) await before.complete(id, 'a', largeAnswer(n));
  const edited = await parleyOn(loop().replaceAll('"a"', '"renamed"'), options);
  expect(await edited.migrate({ rename: { a: 'renamed' } })).toMatchObject([{ outcome: 'migrated' }]);
  for (let n = 7; n <= 16; n++) await edited.complete(id, 'renamed', largeAnswer(n));
  sql(options.store, 'DELETE FROM snapshots');
  expect((await before.get(id)).open).toMatchObject([{ id: 'renamed:17' }]);
});

test('the page of a very long run shortens its early answers, which stay whole everywhere else', async () => {
  const { parley, api } = await site({ xml: loop(), handlers });
  const { id } = await parley.start('P');
  for (let n = 1; n <= 36; n++) await parley.complete(id, 'a', largeAnswer(n));

  const { lines } = (await api(`/runs/${id}/story`)).body;
  const texts = lines.flatMap(({ data }) => data?.text ?? []);
  expect(texts[0]).toBe(`${'x'.repeat(2_000)}… (988000 more characters)`);
  expect([texts.length, texts[35].length]).toEqual([36, 990_000]);

  await parley.complete(id, 'a:1', largeAnswer(1));
  await parley.complete(id, 'a:1', { output: largeAnswer(1).output });
  const shortened = { ...largeAnswer(1), output: { n: 1, text: texts[0] } };
  await expect(parley.complete(id, 'a:1', shortened)).rejects.toMatchObject({ code: 'KEY_REUSED' });

  const entries = await parley.journal(id);
  expect(isDeepStrictEqual((await api(`/runs/${id}/journal`)).body, { entries })).toBe(true);
  expect((await api(`/runs/${id}/journal?after=${entries.length}`)).body).toEqual({ entries: [] });
  expect((await api('/runs/none/journal')).status).toBe(404);
});

test('a journal is sent over HTTP before its later pages are read, with a tag that changes as it grows', async () => {
  const { parley, store, address, token } = await site({ xml: loop(), handlers });
  const { id } = await parley.start('P');
  for (let n = 1; n <= 6; n++) await parley.complete(id, 'a', largeAnswer(n));
  const get = (more = {}) =>
    fetch(`${address}/api/runs/${id}/journal`, { headers: { authorization: `Bearer ${token}`, ...more } });

  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const page = store.page.bind(store);
  vi.spyOn(store, 'page').mockImplementation(async (run, after) => {
    if (after > 0) await released;
    return page(run, after);
  });
  const response = await get();
  release();
  expect((await response.json()).entries).toHaveLength((await parley.journal(id)).length);

  const known = { 'if-none-match': response.headers.get('etag') };
  expect((await get(known)).status).toBe(304);
  await parley.complete(id, 'a');
  const grown = await get(known);
  expect([grown.status, (await grown.json()).entries.at(-1).request]).toEqual([200, 'a:8']);
});

const oneTask = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), flows('s>a')));
const large = 'x'.repeat(15_000_000);

test('a state that is too large for a snapshot fails no commit', async () => {
  const forks = Array.from({ length: 40 }, (_, n) => `t${n}>open${n}`);
  const tasks = forks.flatMap((pair) => pair.split('>')).join(' ');
  const chain = ['s', ...forks.map((pair) => pair.split('>')[0])].join('>');
  const xml = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', tasks), flows(chain, ...forks)),
  );
  const steps = forks.map((_, n) => [`t${n}`, { pure: true, handler: () => ({ n }) }]);
  const { parley, services } = await engineWith({
    diagrams: [scratch({ 'p.bpmn': xml })],
    handlers: { P: Object.fromEntries(steps) },
  });
  // Each open task has its own version of the data, and a snapshot would repeat the text for each.
  const { id, open } = await parley.start('P', { input: { large } });
  expect(open).toHaveLength(40);
  expect((await services.store.load(id))!.snapshot).toBeUndefined();
  expect((await services.runs.rebuild(id)).view().open).toEqual(open);
});

test('a page of runs ends early where their records are very large', async () => {
  const parley = await parleyOn(oneTask, { handlers: { P: { a: () => ({ large }) } } });
  for (let n = 0; n < 8; n++) await parley.start('P');
  const first = await parley.runs();
  const second = await parley.runs({ after: first.next });
  expect([first.runs.length, second.runs.length, second.next]).toEqual([6, 2, undefined]);
  expect(new Set([...first.runs, ...second.runs].map(({ id }) => id)).size).toBe(8);
});

describe('the journal keeps only the first 100,000 characters of', () => {
  const long = `${'x'.repeat(99_999)}😀${large}`;
  const kept = `${'x'.repeat(99_999)}… (15000002 more characters)`;
  const fail = (error: Error) => () => Promise.reject(error);

  test.for<[string, (context: Context) => unknown]>([
    ['a note', ({ notify }) => notify(long)],
    ["a BPMN error's message", fail(new BpmnError('NO', long))],
    ["a BPMN error's code", fail(new BpmnError(long, 'No.'))],
    ["the message of a handler's own ParleyError", fail(new ParleyError('INVALID_OUTPUT', long))],
  ])('%s', async ([, a]) => {
    const parley = await parleyOn(oneTask, { handlers: { P: { a } } });
    const journal = JSON.stringify(await parley.journal((await parley.start('P')).id));
    expect([journal.includes(kept), journal.length < 1_000_000]).toEqual([true, true]);
  });

  test("a judge's reason, and the reason for cancelling", async () => {
    const body = [nodes('startEvent', 's'), nodes('exclusiveGateway', 'g'), nodes('task', 'a b')];
    const xml = definitions(process('P', ...body, flows('s>g>b'), flow('g', 'a', { name: 'yes' })));
    const parley = await parleyOn(xml, { judges: { P: { g: () => ({ choice: 'yes', reason: long }) } } });
    const { id } = await parley.start('P');
    await parley.cancel(id, { reason: long });
    const reasons = (await parley.journal(id)).flatMap((entry) => ('reason' in entry ? [entry.reason] : []));
    expect(reasons.map((reason) => reason === kept)).toEqual([true, true]);
  });
});

test("an answer's reason is kept whole, or the answer is refused and its request stays open", async () => {
  const parley = await parleyOn(oneTask);
  const { id } = await parley.start('P');
  await expect(parley.complete(id, 'a', { reason: large })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  const reason = 'x'.repeat(900_000);
  await parley.complete(id, 'a', { reason });
  expect((await parley.journal(id)).some((entry) => 'reason' in entry && entry.reason === reason)).toBe(true);
});
