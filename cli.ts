#!/usr/bin/env node
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { bundled } from './bundled.ts';
import type { Host } from './engine/channels/cli/arguments/command.ts';
import { runCommandLine } from './engine/channels/cli/main.ts';

const require = createRequire(import.meta.url);
const manifest = require.resolve('parley-bpmn/package.json');
const { version, exports } = require(manifest) as {
  version: string;
  exports: Record<string, string | { default: string }>;
};
// A pattern such as `./schemas/*.json` stands for its folder.
const withoutPattern = (path: string): string => path.replace(/\/\*.*/, '');
const modules = Object.fromEntries(
  Object.entries(exports).map(([name, target]) => [
    posix.join('parley-bpmn', withoutPattern(name)),
    join(manifest, '..', withoutPattern(typeof target === 'string' ? target : target.default)),
  ]),
);
const web: Host['web'] = async () => (await import('./engine/channels/web/index.ts')).web;
const mcp: Host['mcp'] = async () => (await import('./engine/channels/mcp/serve-mcp.ts')).serveMcp;
const entries: Host['entries'] = async () =>
  (await import('./handlers/decision-entry/survey.ts')).surveyEntries;
const host: Host = { version, bundled, modules, web, mcp, entries };

// A handlers module may leave a pool or a timer open, which must not hold the command up.
process.exit(await runCommandLine(process.argv.slice(2), host));
