import { AsyncLocalStorage } from 'node:async_hooks';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { context, metrics, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { wait } from 'parley-bpmn';
import { expect, onTestFinished, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, process as processOf } from '../support/diagram.ts';

const diagram = definitions(
  processOf(
    'Order',
    nodes('startEvent', 'Start'),
    nodes('task', 'A_Approve A_Ship'),
    nodes('endEvent', 'Shipped'),
    flows('Start>A_Approve>A_Ship>Shipped'),
  ),
);

/** The least of an SDK: it keeps what it is given. */
function registerProviders() {
  const storage = new AsyncLocalStorage<any>();
  const spans: any[] = [];
  const points: [name: string, value: number, attributes: object][] = [];
  const observers = new Set<any>();
  const startSpan = (name: string, { attributes = {} } = {}) => {
    const span: any = {
      name,
      attributes,
      parent: (trace.getActiveSpan() as any)?.name,
      setAttributes: (more: object) => (Object.assign(attributes, more), span),
      setAttribute: (key: string, value: unknown) => span.setAttributes({ [key]: value }),
      setStatus: ({ code }: any) => Object.assign(span, { code }),
      end: () => spans.push(span),
    };
    return span;
  };
  const startActiveSpan = (name: string, work: any) => {
    const span = startSpan(name);
    return context.with(trace.setSpan(context.active(), span), () => work(span));
  };
  const instrument = (name: string) => {
    const record = (value: number, attributes: object) => points.push([name, value, attributes]);
    return { record, add: record };
  };
  const meter = {
    createCounter: instrument,
    createHistogram: instrument,
    createObservableGauge: instrument,
    addBatchObservableCallback: (observer: unknown) => observers.add(observer),
    removeBatchObservableCallback: (observer: unknown) => observers.delete(observer),
  };
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active: unknown, work: any) => storage.run(active, work),
    disable() {},
  } as any);
  trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan, startActiveSpan }) } as any);
  metrics.setGlobalMeterProvider({ getMeter: () => meter } as any);
  onTestFinished(() => [context, trace, metrics].forEach((api) => api.disable()));
  return {
    spans,
    points,
    measured: (name: string) => points.filter(([each]) => each === name).map(([, ...point]) => point),
    collect: async () => {
      points.length = 0;
      const result = { observe: (gauge: any, ...point: unknown[]) => gauge.record(...point) };
      for (const observer of observers) await observer(result);
    },
  };
}

async function observed() {
  const providers = registerProviders();
  const clock = manualClock();
  const parley = await parleyOn(diagram, {
    clock,
    handlers: {
      Order: {
        A_Approve: { pure: true, handler: () => wait({ prompt: 'Ship the secret?' }) },
        async A_Ship({ attempt, data }) {
          trace.getTracer('user').startSpan('carrier').end();
          if (data.hangs) await new Promise(() => {});
          if (attempt === 1) throw new Error('the secret is out');
        },
      },
    },
  });
  return { ...providers, clock, parley };
}

const order = { 'parley.process': 'Order' };
const ship = { ...order, 'parley.element': 'A_Ship' };

test("calls and steps are spans, with a handler's own inside them", async () => {
  const { parley, spans } = await observed();
  const { id } = await parley.start('Order');
  await parley.answer(id, 'secret');
  await parley.retry(id);
  await parley.retry(id).catch(() => {});
  expect(spans.map(({ name, parent, code }) => [name, parent, code === SpanStatusCode.ERROR])).toEqual([
    ['parley.start', undefined, false],
    ['carrier', 'parley.step A_Ship', false],
    ['parley.step A_Ship', 'parley.answer', true],
    ['parley.answer', undefined, false],
    ['carrier', 'parley.step A_Ship', false],
    ['parley.step A_Ship', 'parley.retry', false],
    ['parley.retry', undefined, false],
    ['parley.retry', undefined, true],
  ]);
  expect(spans[0].attributes).toEqual({ ...order, 'parley.run': id, 'parley.status': 'waiting' });
  expect(spans[2].attributes).toEqual({
    ...ship,
    'parley.run': id,
    'parley.attempt': 1,
    'parley.outcome': 'faulted',
    'error.type': 'HANDLER_FAILED',
  });
  expect(JSON.stringify(spans)).not.toContain('secret');
});

test('a step that is aborted ends its span', async () => {
  const { parley, measured } = await observed();
  const { id } = await parley.start('Order', { input: { hangs: true } });
  await parley.answer(id, 'yes', { wait: false });
  await parley.cancel(id);
  expect(measured('parley.step.duration')).toEqual([
    [expect.any(Number), { ...ship, 'parley.outcome': 'aborted' }],
  ]);
});

test('starts, waits, incidents and outcomes are measured once', async () => {
  const { parley, clock, measured, points } = await observed();
  const { id } = await parley.start('Order', { key: 'k' });
  await parley.start('Order', { key: 'k' });
  clock.advance(90_000);
  await parley.answer(id, 'yes');
  await parley.retry(id);
  expect(measured('parley.runs.started')).toEqual([[1, order]]);
  expect(measured('parley.request.duration')).toEqual([
    [90, { ...order, 'parley.element': 'A_Approve', 'parley.resolver': 'outside' }],
  ]);
  expect(measured('parley.incidents')).toEqual([[1, { ...ship, 'error.type': 'HANDLER_FAILED' }]]);
  expect(measured('parley.step.duration')).toHaveLength(2);
  expect(measured('parley.runs.finished')).toEqual([
    [1, { ...order, 'parley.status': 'ended', 'parley.end': 'Shipped' }],
  ]);
  const manual = readFileSync(new URL('../../docs/operating.md', import.meta.url), 'utf8');
  for (const [name] of points) expect(manual).toContain(`\`${name}\``);
});

test('a program that works reports the open requests and their age', async () => {
  const { parley, clock, collect, points } = await observed();
  const runs = [await parley.start('Order')];
  clock.advance(60_000);
  runs.push(await parley.start('Order'));
  const stop = new AbortController();
  const working = parley.work({ signal: stop.signal });
  const gauges = (unfinished: number, open: number, age: number) =>
    Object.entries({ 'runs.unfinished': unfinished, 'requests.open': open, 'requests.oldest_age': age }).map(
      ([name, value]) => [`parley.${name}`, value, { ...order, 'parley.status': 'waiting' }],
    );
  const collected = () => collect().then(() => points);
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
