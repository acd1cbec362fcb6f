import { join } from 'node:path';
import type { Bundled } from './engine/runtime/deployment/loaded-definitions.ts';
import { readRuns } from './engine/runtime/operations/read-runs.ts';
import { packageFolder } from './engine/values/package-folder.ts';
import { decisionEntry } from './handlers/decision-entry/index.ts';
import { discussion } from './handlers/discussion/index.ts';
import { groupDecision } from './handlers/group-decision/index.ts';
import { nextAction } from './handlers/next-action/index.ts';

export const bundled: Bundled = {
  folder: join(packageFolder, 'processes'),
  bundles: [discussion, nextAction(readRuns), decisionEntry, groupDecision(discussion)],
};
