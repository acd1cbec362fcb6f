import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Bundled } from './engine/runtime/deployment/loaded-definitions.ts';
import { readRuns } from './engine/runtime/operations/read-runs.ts';
import { decisionEntry } from './handlers/decision-entry/index.ts';
import { discussion } from './handlers/discussion/index.ts';
import { nextAction } from './handlers/next-action/index.ts';

// By the package's own name, which finds the same folder from the source and from `dist/`.
const packageFolder = dirname(createRequire(import.meta.url).resolve('parley-bpmn/package.json'));

export const bundled: Bundled = {
  folder: join(packageFolder, 'processes'),
  bundles: [discussion, nextAction(readRuns), decisionEntry],
};
