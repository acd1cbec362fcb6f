import {
  context,
  metrics,
  SpanStatusCode,
  trace,
  type Attributes,
  type Link,
  type Span,
} from '@opentelemetry/api';
import type { Entry, Move, Started } from '../../api/entry.ts';
import type { Clock, Parley } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import { elementIn } from '../../journal/request-id.ts';
import type { Request } from '../../machine/state.ts';
import type { Store } from '../../store/contract/store.ts';
import { ParleyError } from '../../values/errors.ts';
import { observeStore } from './store-gauges.ts';
import { formatTraceparent, parseTraceparent } from './traceparent.ts';

/** One attempt of a handler or judge. */
export interface StepSpan {
  /** Makes it the parent of the spans that `work` begins. */
  within<T>(work: () => T): T;
  /** With no outcome, the attempt was aborted. */
  end(outcome: Move | undefined): void;
}

const scope = 'parley-bpmn';
export const tracedCalls = [
  'start',
  'complete',
  'answer',
  'pass',
  'send',
  'cancel',
  'retry',
  'update',
  'next',
  'fork',
] as const;
const seconds = (description: string, explicitBucketBoundaries: number[]): object => ({
  description,
  unit: 's',
  advice: { explicitBucketBoundaries },
});

/** The spans and metrics of docs/reference/telemetry.md. They carry ids and codes, never a run's data or messages. */
export class Telemetry {
  readonly #tracer = trace.getTracer(scope);
  readonly #meter = metrics.getMeter(scope);
  readonly #started = this.#meter.createCounter('parley.runs.started', {
    description: 'Runs that began',
    unit: '{run}',
  });
  readonly #finished = this.#meter.createCounter('parley.runs.finished', {
    description: 'Runs that finished',
    unit: '{run}',
  });
  readonly #incidents = this.#meter.createCounter('parley.incidents', {
    description: 'Incidents that were raised',
    unit: '{incident}',
  });
  readonly #stepTime = this.#meter.createHistogram(
    'parley.step.duration',
    seconds(
      'How long an attempt of a handler or judge took',
      [0.005, 0.025, 0.1, 0.5, 1, 5, 15, 60, 300, 900, 3_600],
    ),
  );
  readonly #waitTime = this.#meter.createHistogram(
    'parley.request.duration',
    seconds(
      'How long a request waited for an answer, a message or the clock',
      [1, 10, 60, 300, 900, 3_600, 14_400, 86_400, 259_200, 604_800, 2_592_000],
    ),
  );

  /** The spans of calls that are not linked to their run's start yet. */
  readonly #unlinked = new WeakSet<Span>();

  /** Puts a span around each call that moves a run. */
  traceCalls(parley: Parley): void {
    for (const name of tracedCalls) {
      const call = parley[name].bind(parley) as (...given: unknown[]) => Promise<Run>;
      parley[name] = (...given: unknown[]) =>
        this.#tracer.startActiveSpan(`parley.${name}`, async (span) => {
          this.#unlinked.add(span);
          try {
            const run = await call(...given);
            const { id, process, status } = run;
            span.setAttributes({ 'parley.run': id, 'parley.process': process, 'parley.status': status });
            return run;
          } catch (error) {
            const known = error instanceof ParleyError ? error : undefined;
            if (known?.details.run !== undefined) span.setAttribute('parley.run', known.details.run);
            markFailed(span, known?.code ?? '_OTHER');
            throw error;
          } finally {
            span.end();
          }
        });
    }
  }

  /** What the header of a run that begins now keeps. */
  traceContext(): Pick<Started, 'traceparent'> {
    const traceparent = formatTraceparent(trace.getActiveSpan()?.spanContext());
    return traceparent === undefined ? {} : { traceparent };
  }

  /** A call learns where its run began only once that is read, and by then another span may be active. */
  linkForCall(): ((traceparent: string | undefined) => void) | undefined {
    const span = trace.getActiveSpan();
    if (span === undefined || !this.#unlinked.delete(span)) return undefined;
    return (traceparent) => {
      for (const link of linksTo(traceparent, span)) span.addLink(link);
    };
  }

  beginStep(run: string, request: Request, traceparent: string | undefined): StepSpan {
    const place = placeOf(request);
    const attributes = { ...place, 'parley.run': run, 'parley.attempt': request.attempts };
    const links = linksTo(traceparent, trace.getActiveSpan());
    const span = this.#tracer.startSpan(`parley.step ${request.node.id}`, { attributes, links });
    const began = performance.now();
    return {
      within: (work) => context.with(trace.setSpan(context.active(), span), work),
      end: (move) => {
        const outcome = { 'parley.outcome': move?.type ?? 'aborted' };
        this.#stepTime.record((performance.now() - began) / 1000, { ...place, ...outcome });
        if (move?.type === 'faulted') markFailed(span, move.error.code);
        span.setAttributes(outcome).end();
      },
    };
  }

  /** Only what was stored is counted, so a move that loses a race is not. `open` is from before the commit. */
  recordCommit(process: string, entries: readonly Entry[], open: ReadonlyMap<string, Request>): void {
    for (const entry of entries) {
      if (entry.type === 'started') {
        this.#started.add(1, { 'parley.process': process });
      } else if (entry.type === 'finished') {
        const end = entry.end === undefined ? {} : { 'parley.end': entry.end };
        this.#finished.add(1, { 'parley.process': process, 'parley.status': entry.status, ...end });
      } else if (entry.type === 'faulted' && entry.retryAt === undefined) {
        const place = { 'parley.process': entry.error.process, 'parley.element': elementIn(entry.request) };
        this.#incidents.add(1, { ...place, 'error.type': entry.error.code });
      } else if (entry.type === 'resolved' && (entry.resolver === 'outside' || entry.resolver === 'clock')) {
        const request = open.get(entry.request);
        if (request === undefined) continue;
        const waited = Math.max(0, Date.parse(entry.at) - request.openedAt) / 1000;
        this.#waitTime.record(waited, { ...placeOf(request), 'parley.resolver': entry.resolver });
      }
    }
  }

  /** Reports what is in the store, until the function that it returns is called. */
  gauge(store: Store, clock: Clock, onError: (error: unknown) => void): () => void {
    return observeStore(this.#meter, store, clock, onError);
  }
}

function placeOf({ node }: Request): Attributes {
  return { 'parley.process': node.process.id, 'parley.element': node.id };
}

/** The call that began the run needs no link to itself, nor do the steps inside it. */
function linksTo(traceparent: string | undefined, within: Span | undefined): Link[] {
  const start = parseTraceparent(traceparent);
  return start && start.spanId !== within?.spanContext().spanId ? [{ context: start }] : [];
}

function markFailed(span: Span, code: string): void {
  span.setAttribute('error.type', code).setStatus({ code: SpanStatusCode.ERROR });
}
