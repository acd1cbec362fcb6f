import { DataPointType, type MetricData } from '@opentelemetry/sdk-metrics';
import { test } from 'vitest';
import { tracedCalls } from '../../engine/runtime/telemetry/telemetry.ts';
import { observed } from '../support/telemetry.ts';
import { code, expectPage, table } from './page.ts';

const kinds: Partial<Record<DataPointType, string>> = {
  [DataPointType.SUM]: 'counter',
  [DataPointType.HISTOGRAM]: 'histogram',
  [DataPointType.GAUGE]: 'gauge',
};

const attributesOf = (all: readonly { attributes: object }[]) =>
  [...new Set(all.flatMap(({ attributes }) => Object.keys(attributes)))].map(code).join(', ');

const rowOf = ({ descriptor: { name, unit, description }, dataPointType, dataPoints }: MetricData) => [
  code(name),
  kinds[dataPointType]!,
  code(unit),
  description,
  attributesOf(dataPoints),
];

test('the page on spans and metrics', async () => {
  // One run goes through an incident to its end, and another waits while a worker is up.
  const { parley, reader, spans } = await observed();
  const { id } = await parley.start('Order');
  await parley.answer(id, 'yes');
  await parley.retry(id);
  await parley.start('Order');
  const stop = new AbortController();
  const working = parley.work({ signal: stop.signal });
  const { scopeMetrics } = (await reader.collect()).resourceMetrics;
  stop.abort();
  await working;
  const inSpans = (name: string) => attributesOf(spans().filter((span) => span.name === name));

  await expectPage('telemetry', 'what engine/runtime/telemetry/ reports', [
    '# Spans and metrics',
    "Parley reports these [through OpenTelemetry](../guides/operating.md#spans-and-metrics). Attributes hold ids and codes, never a run's data. A failed span has its [error's code](errors.md) as `error.type`.",
    '## Spans',
    "A run can last for days, so each call is in its caller's trace, with a link to the span in which the run began.",
    table(
      ['span', 'covers', 'attributes'],
      [
        [tracedCalls.map((name) => code(`parley.${name}`)).join(', '), 'The call', inSpans('parley.start')],
        [
          code('parley.step ELEMENT'),
          'One attempt of a handler or judge that is not `pure`. Its outcome is `resolved`, `asked`, `faulted` or `aborted`',
          inSpans('parley.step A_Ship'),
        ],
      ],
    ),
    '## Metrics',
    table(
      ['metric', 'kind', 'unit', 'measures', 'attributes'],
      scopeMetrics.flatMap(({ metrics }) => metrics.map(rowOf)),
    ),
  ]);
});
