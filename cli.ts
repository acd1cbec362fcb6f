#!/usr/bin/env node
import './engine/values/package-folder.ts';
import nodeModule, { createRequire } from 'node:module';
import { flushTelemetry } from './engine/runtime/telemetry/flush-telemetry.ts';

// Node has it from 22.8. It serves only what is loaded afterwards, so the rest is imported below.
(nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();
const { runCommandLine } = await import('./engine/channels/cli/main.ts');

const { version } = createRequire(import.meta.url)('parley-bpmn/package.json') as { version: string };
const status = await runCommandLine(
  process.argv.slice(2),
  version,
  async () => (await import('./host.ts')).host,
);
await flushTelemetry();
// A handlers module may leave a pool or a timer open, which must not hold the command up.
process.exit(status);
