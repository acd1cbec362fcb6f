#!/usr/bin/env node
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { bundled } from './bundled.ts';
import type { Host } from './engine/channels/cli/arguments/command.ts';
import { runCommandLine } from './engine/channels/cli/main.ts';

const { version } = createRequire(import.meta.url)('parley-bpmn/package.json') as { version: string };
const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const modules = {
  'parley-bpmn/agents': beside('agents.js'),
  'parley-bpmn/testing': beside('testing.js'),
  'parley-bpmn': beside('index.js'),
};
const web: Host['web'] = async () => (await import('./engine/channels/web/index.ts')).web;
const mcp: Host['mcp'] = async () => (await import('./engine/channels/mcp/serve-mcp.ts')).serveMcp;
const entries: Host['entries'] = async () =>
  (await import('./handlers/decision-entry/survey.ts')).surveyEntries;
const host: Host = { version, bundled, modules, web, mcp, entries };

// A handlers module may leave a pool or a timer open, which must not hold the command up.
process.exit(await runCommandLine(process.argv.slice(2), host));
