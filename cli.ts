#!/usr/bin/env node
import nodeModule, { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import type { Host } from './engine/channels/cli/arguments/command.ts';
import { flushTelemetry } from './engine/runtime/telemetry/flush-telemetry.ts';
import { packageFolder } from './engine/values/package-folder.ts';

// Node has it from 22.8. It serves only what is loaded afterwards, so the rest is imported below.
(nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();
const { runCommandLine } = await import('./engine/channels/cli/main.ts');

const { version, exports } = createRequire(import.meta.url)('parley-bpmn/package.json') as {
  version: string;
  exports: Record<string, string | { default: string }>;
};
// A pattern such as `./schemas/*.json` stands for its folder.
const withoutPattern = (path: string): string => path.replace(/\/\*.*/, '');
const modules = Object.fromEntries(
  Object.entries(exports).map(([name, target]) => [
    posix.join('parley-bpmn', withoutPattern(name)),
    join(packageFolder, withoutPattern(typeof target === 'string' ? target : target.default)),
  ]),
);
const web: Host['web'] = async () => (await import('./engine/channels/web/index.ts')).web;
const mcp: Host['mcp'] = async () => (await import('./engine/channels/mcp/index.ts')).mcp;
const github: Host['github'] = async () => (await import('./engine/channels/github/index.ts')).github;
const slack: Host['slack'] = async () => (await import('./engine/channels/slack/index.ts')).slack;
const entries: Host['entries'] = async () =>
  (await import('./handlers/decision-entry/survey.ts')).surveyEntries;
async function loadHost(): Promise<Host> {
  const { bundled } = await import('./bundled.ts');
  return { version, bundled, modules, web, mcp, github, slack, entries };
}

const status = await runCommandLine(process.argv.slice(2), version, loadHost);
await flushTelemetry();
// A handlers module may leave a pool or a timer open, which must not hold the command up.
process.exit(status);
