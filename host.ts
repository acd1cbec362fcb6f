// Joins the commands to the bundled processes and the other channels, which they may not import themselves.

import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { bundled } from './bundled.ts';
import type { Host } from './engine/channels/cli/arguments/command.ts';
import { packageFolder } from './engine/values/package-folder.ts';

const { version, exports } = createRequire(import.meta.url)('parley-bpmn/package.json') as {
  version: string;
  exports: Record<string, string | { default: string }>;
};

/** A pattern such as `./schemas/*.json` stands for its folder. */
const withoutPattern = (path: string): string => path.replace(/\/\*.*/, '');

export const host: Host = {
  version,
  bundled,
  modules: Object.fromEntries(
    Object.entries(exports).map(([name, target]) => [
      posix.join('parley-bpmn', withoutPattern(name)),
      join(packageFolder, withoutPattern(typeof target === 'string' ? target : target.default)),
    ]),
  ),
  web: async () => (await import('./engine/channels/web/index.ts')).web,
  mcp: async () => (await import('./engine/channels/mcp/index.ts')).mcp,
  github: async () => (await import('./engine/channels/github/index.ts')).github,
  slack: async () => (await import('./engine/channels/slack/index.ts')).slack,
  entries: async () => (await import('./handlers/decision-entry/survey.ts')).surveyEntries,
};
