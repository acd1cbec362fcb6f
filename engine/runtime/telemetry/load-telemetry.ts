import type { Telemetry } from './telemetry.ts';

/** Where every copy of the OpenTelemetry API keeps the providers that a program has registered. */
const registry = Symbol.for('opentelemetry.js.api.1');

/** A program that has registered no provider does not even load the API. */
export async function loadTelemetry(): Promise<Telemetry | undefined> {
  const providers = Reflect.get(globalThis, registry) as { trace?: unknown; metrics?: unknown } | undefined;
  if (!providers?.trace && !providers?.metrics) return undefined;
  return new (await import('./telemetry.ts')).Telemetry();
}
