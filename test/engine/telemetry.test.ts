import { execFileSync } from 'node:child_process';
import { metrics, SpanStatusCode, trace } from '@opentelemetry/api';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { redact } from '../../engine/tools/replay/redact.ts';
import { parleyOn } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { diagram, observed, registerProviders } from '../support/telemetry.ts';

const named = (points: unknown[][], name: string) =>
  points.filter(([each]) => each === name).map(([, ...point]) => point);

const order = { 'parley.process': 'Order' };
const ship = { ...order, 'parley.element': 'A_Ship' };

test("calls and steps are spans, with a handler's own inside them", async () => {
  const { parley, spans } = await observed();
  const { id } = await parley.start('Order');
  await parley.answer(id, 'secret');
  await parley.retry(id);
  await parley.retry(id).catch(() => {});
  expect(
    spans().map(({ name, parent, status }) => [name, parent, status.code === SpanStatusCode.ERROR]),
  ).toEqual([
    ['parley.start', undefined, false],
    ['carrier', 'parley.step A_Ship', false],
    ['parley.step A_Ship', 'parley.answer', true],
    ['parley.answer', undefined, false],
    ['carrier', 'parley.step A_Ship', false],
    ['parley.step A_Ship', 'parley.retry', false],
    ['parley.retry', undefined, false],
    ['parley.retry', undefined, true],
  ]);
  expect(spans()[0]!.attributes).toEqual({ ...order, 'parley.run': id, 'parley.status': 'waiting' });
  expect(spans()[2]!.attributes).toEqual({
    ...ship,
    'parley.run': id,
    'parley.attempt': 1,
    'parley.outcome': 'faulted',
    'error.type': 'HANDLER_FAILED',
  });
  expect(JSON.stringify(spans())).not.toContain('secret');
});

test('later calls and steps link to the span in which the run began, in another Parley and past a snapshot', async () => {
  const { spans } = registerProviders();
  const store = `${scratch()}/runs.db`;
  const options = { store, handlers: { Order: { A_Ship() {} } } };
  const first = await parleyOn(diagram, options);
  const { id } = await first.start('Order');
  // Each refusal is an entry, and 200 of them bring a snapshot.
  for (let count = 0; count < 200; count++)
    await first.complete(id, 'A_Approve', { choice: 'x' }).catch(() => {});
  await (await parleyOn(diagram, options)).complete(id, 'A_Approve');

  const [start, ...later] = spans();
  const [header] = await first.journal(id);
  expect(header).toMatchObject({ traceparent: `00-${start!.context.traceId}-${start!.context.spanId}-01` });
  expect(start!.links).toEqual([]);
  expect(later.slice(-2).map(({ name }) => name)).toEqual(['parley.step A_Ship', 'parley.complete']);
  expect(later.map(({ links }) => links)).toEqual(Array(202).fill(['parley.start']));
});

test('a traceparent disturbs neither replay nor redaction, and a fork has its own', async () => {
  const { parley, spans } = await observed();
  const { id } = await parley.start('Order', { input: { pin: '00' } });
  const journal = await parley.journal(id);
  expect(redact(journal, ['pin']).entries[0]).toEqual({
    ...journal[0],
    input: { pin: '[redacted 1]' },
    redacted: ['pin'],
  });
  expect(await replay(parley)).toMatchObject({ ok: true, results: [{ outcome: 'same' }] });

  const fork = await parley.fork(id, { at: 'A_Approve' });
  await parley.cancel(fork.id);
  expect(spans().at(-1)).toMatchObject({ name: 'parley.cancel', links: ['parley.fork'] });
  for (const api of [trace, metrics]) api.disable();
  const untraced = await parleyOn(diagram);
  const copy = await untraced.fork(journal, { at: 'A_Approve' });
  expect((await untraced.journal(copy.id))[0]).not.toHaveProperty('traceparent');
});

test('a step that is aborted ends its span', async () => {
  const { parley, collect } = await observed();
  const { id } = await parley.start('Order', { input: { hangs: true } });
  await parley.answer(id, 'yes', { wait: false });
  await parley.cancel(id);
  expect(named(await collect(), 'parley.step.duration')).toEqual([
    [expect.any(Number), { ...ship, 'parley.outcome': 'aborted' }],
  ]);
});

test('starts, waits, incidents and outcomes are measured once', async () => {
  const { parley, clock, collect } = await observed();
  const { id } = await parley.start('Order', { key: 'k' });
  await parley.start('Order', { key: 'k' });
  clock.advance(90_000);
  await parley.answer(id, 'yes');
  await parley.retry(id);
  const points = await collect();
  const measured = (name: string) => named(points, name);
  expect(measured('parley.runs.started')).toEqual([[1, order]]);
  expect(measured('parley.request.duration')).toEqual([
    [90, { ...order, 'parley.element': 'A_Approve', 'parley.resolver': 'outside' }],
  ]);
  expect(measured('parley.incidents')).toEqual([[1, { ...ship, 'error.type': 'HANDLER_FAILED' }]]);
  expect(measured('parley.step.duration')).toHaveLength(2);
  expect(measured('parley.runs.finished')).toEqual([
    [1, { ...order, 'parley.status': 'ended', 'parley.end': 'Shipped' }],
  ]);
});

test('a program that works reports the open requests and their age', async () => {
  const { parley, clock, collect } = await observed();
  const runs = [await parley.start('Order')];
  clock.advance(60_000);
  runs.push(await parley.start('Order'));
  const stop = new AbortController();
  const working = parley.work({ signal: stop.signal });
  const gauges = (unfinished: number, open: number, age: number) =>
    Object.entries({ 'runs.unfinished': unfinished, 'requests.open': open, 'requests.oldest_age': age }).map(
      ([name, value]) => [`parley.${name}`, value, { ...order, 'parley.status': 'waiting' }],
    );
  const collected = () =>
    collect().then((points) => points.filter(([name]) => /unfinished|requests/.test(name)));
  expect(await collected()).toEqual(gauges(2, 2, 60));
  for (const { id } of runs) await parley.cancel(id);
  await expect.poll(collected, { timeout: 30_000 }).toEqual(gauges(0, 0, 0));
  stop.abort();
  await working;
  expect(await collected()).toEqual([]);
});

test('without a provider, the API is not loaded', () => {
  const refuse = `export const resolve = (name, ...rest) => {
    if (name.includes('opentelemetry')) throw new Error('loaded ' + name);
    return rest[1](name, rest[0]);
  }`;
  const run = (prelude: string) => {
    const script = `${prelude}
      (await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(refuse)}`)});
      const { createParley } = await import('parley-bpmn');
      console.log(await createParley().then(() => 'opened', (error) => error.message));`;
    return execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  };
  expect(run('')).toBe('opened\n');
  expect(run("(await import('@opentelemetry/api')).metrics.setGlobalMeterProvider({});")).toContain('loaded');
});
