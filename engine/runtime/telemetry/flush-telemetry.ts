import { setTimeout } from 'node:timers/promises';
import { registeredProviders } from './load-telemetry.ts';

/** A collector that is away must not hold a command for the half minute that the SDK would give it. */
const patienceMilliseconds = 5_000;

/** Has the SDK export what it holds. Failures are left to the SDK's own diagnostics. */
export async function flushTelemetry(): Promise<void> {
  const { trace, metrics } = registeredProviders();
  if (!trace && !metrics) return;
  const flushes = [trace?.getDelegate(), metrics].map(async (provider) => provider?.forceFlush?.());
  await Promise.race([Promise.allSettled(flushes), setTimeout(patienceMilliseconds)]);
}

/**
 * For the command, which has its process to itself: flushes before a signal or an uncaught error ends it. One that
 * anything else listens for is left to that.
 */
export function flushBeforeDying(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.prependOnceListener(signal, () => {
      if (process.listenerCount(signal) > 0) return;
      void flushTelemetry().then(() => process.kill(process.pid, signal));
    });
  }
  process.prependOnceListener('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') > 0) return;
    void flushTelemetry().then(() => {
      throw error;
    });
  });
}
