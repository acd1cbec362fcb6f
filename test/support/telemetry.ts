import { context, metrics, propagation, trace } from '@opentelemetry/api';
import { AggregationTemporality, MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { wait } from 'parley-bpmn';
import { onTestFinished } from 'vitest';
import { manualClock } from './clock.ts';
import { definitions, flows, nodes, parleyOn, process as processOf } from './diagram.ts';

export const diagram = definitions(
  processOf(
    'Order',
    nodes('startEvent', 'Start'),
    nodes('task', 'A_Approve A_Ship'),
    nodes('endEvent', 'Shipped'),
    flows('Start>A_Approve>A_Ship>Shipped'),
  ),
);

class ManualReader extends MetricReader {
  protected async onForceFlush() {}
  protected async onShutdown() {}
}

/** The real SDK, exporting to memory. */
export function registerProviders() {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const reader = new ManualReader({ aggregationTemporalitySelector: () => AggregationTemporality.DELTA });
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => [context, trace, metrics, propagation].forEach((api) => api.disable()));
  const nameOf = (id?: string) =>
    exporter.getFinishedSpans().find((span) => span.spanContext().spanId === id)?.name;
  return {
    reader,
    spans: () =>
      exporter.getFinishedSpans().map((span) => ({
        name: span.name,
        context: span.spanContext(),
        attributes: span.attributes,
        status: span.status,
        parent: nameOf(span.parentSpanContext?.spanId),
        links: span.links.map((link) => nameOf(link.context.spanId)),
      })),
    /** What was measured since the last call. A histogram gives its sum. */
    collect: async () =>
      (await reader.collect()).resourceMetrics.scopeMetrics
        .flatMap((scope) => scope.metrics)
        .flatMap(({ descriptor, dataPoints }) =>
          dataPoints.map(({ value, attributes }: any) => [descriptor.name, value.sum ?? value, attributes]),
        ),
  };
}

export async function observed() {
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
