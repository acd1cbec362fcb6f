import type { Telemetry } from './telemetry.ts';

/** Where every copy of the OpenTelemetry API keeps the providers that a program has registered. */
const registry = Symbol.for('opentelemetry.js.api.1');

/** `forceFlush` is the SDK's. The API does not promise it. */
interface Provider {
  forceFlush?(): Promise<void>;
}

export function registeredProviders(): { trace?: { getDelegate(): Provider }; metrics?: Provider } {
  return (Reflect.get(globalThis, registry) as object | undefined) ?? {};
}

/** A program that has registered no provider does not even load the API. */
export async function loadTelemetry(): Promise<Telemetry | undefined> {
  const { trace, metrics } = registeredProviders();
  if (!trace && !metrics) return undefined;
  return new (await import('./telemetry.ts')).Telemetry();
}
