// Commands with the real OpenTelemetry SDK, whose exporters hold everything back until they are flushed.
import { expect, test } from 'vitest';
import { launch } from '../support/command.ts';
import { definitions } from '../support/diagram.ts';
import { chain, folderWith } from './samples.ts';

const sdk = (name: string) => JSON.stringify(import.meta.resolve(`@opentelemetry/${name}`));

const setup = `
  import { appendFile } from 'node:fs/promises';
  import { metrics } from ${sdk('api')};
  import { MeterProvider, PeriodicExportingMetricReader } from ${sdk('sdk-metrics')};
  import { BatchSpanProcessor, NodeTracerProvider } from ${sdk('sdk-trace-node')};
  const exporter = (linesOf) => ({
    export(batch, done) {
      if (process.env.COLLECTOR === 'silent') return;
      if (process.env.COLLECTOR === 'refusing') return done({ code: 1, error: new Error('refused') });
      const text = linesOf(batch).map((line) => JSON.stringify(line) + '\\n').join('');
      appendFile('exported.jsonl', text).then(() => done({ code: 0 }));
    },
    async forceFlush() {},
    async shutdown() {},
  });
  const spans = exporter((batch) => batch.map((span) =>
    ({ name: span.name, id: span.spanContext().spanId, links: span.links.map((link) => link.context.spanId) })));
  const points = exporter((batch) => batch.scopeMetrics.flatMap((scope) => scope.metrics.map((each) => each.descriptor)));
  new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(spans, { scheduledDelayMillis: 1e6 })] }).register();
  const reader = new PeriodicExportingMetricReader({ exporter: points, exportIntervalMillis: 1e6 });
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));`;

const handlers = `export const handlers = { main: { b() {}, c() {
  console.log('in c');
  if (process.env.C === 'strays') setTimeout(() => { throw new Error('stray'); });
  if (process.env.C) return new Promise(() => setInterval(() => {}, 1000));
} } };`;

function project() {
  const files = { 'a.bpmn': definitions(chain('main', 'a b c')), 'h.mjs': handlers, 'otel.mjs': setup };
  const { cwd, text } = folderWith({ ...files, 'exported.jsonl': '' });
  const parley = (line: string, env = {}) =>
    launch([...line.split(' '), '--diagrams', 'a.bpmn', '--handlers', 'h.mjs'], {
      cwd,
      env: { NODE_OPTIONS: '--import ./otel.mjs', ...env },
    });
  return {
    parley,
    start: async () => JSON.parse((await parley('start main --json').ended).stdout).id as string,
    exported: () =>
      text('exported.jsonl')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

test('each command flushes, failed or stopped, and all link to where the run began', async () => {
  const { parley, start, exported } = project();
  const id = await start();
  expect((await parley(`complete ${id} nothing`).ended).status).toBe(2);
  await parley(`complete ${id} a --no-wait`, { C: 'hangs' }).ended;
  const worker = parley('worker --grace 0', { C: 'hangs' });
  await worker.prints('in c');
  worker.child.kill('SIGTERM');
  expect((await worker.ended).status).toBe(0);

  const [first, ...later] = exported().filter(({ links }) => links);
  expect(first).toMatchObject({ name: 'parley.start', links: [] });
  expect(later.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['parley.complete', 'parley.step b', 'parley.step c']),
  );
  expect(later.map(({ links }) => links)).toEqual(later.map(() => [first.id]));
  expect(exported().map(({ name }) => name)).toContain('parley.runs.started');
});

test('a command that a signal ends flushes first, and still dies of it', async () => {
  const { parley, start, exported } = project();
  const completing = parley(`complete ${await start()} a`, { C: 'hangs' });
  await completing.prints('in c');
  completing.child.kill('SIGTERM');
  await completing.ended;
  expect(completing.child.signalCode).toBe('SIGTERM');
  expect(exported().map(({ name }) => name)).toContain('parley.step b');
});

test('so does one that an uncaught error ends', async () => {
  const { parley, start, exported } = project();
  const ended = await parley(`complete ${await start()} a`, { C: 'strays' }).ended;
  expect(ended).toMatchObject({ status: 1, stderr: expect.stringContaining('Error: stray') });
  expect(exported().map(({ name }) => name)).toContain('parley.step b');
});

test.for(['refusing', 'silent'])('a %s collector changes nothing about the result', async (COLLECTOR) => {
  expect(await project().parley('start main', { COLLECTOR }).ended).toMatchObject({ status: 3, stderr: '' });
});
