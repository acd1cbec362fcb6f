import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';

/** A path in the folder of specifications and upstream diagrams that lies beside the checkout. */
export const shared = (path = '') => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** Skips a test, with the reason, where a program that it needs is missing. In CI that is a failure. */
export function need(context: TestContext, present: unknown, what: string) {
  if (context.task.file.projectName === 'quick')
    throw new Error(`A quick test cannot need ${what}. List its file under "slow" in vitest.config.ts.`);
  if (present) return;
  if (process.env.CI) throw new Error(`CI needs ${what}`);
  context.skip(`needs ${what}`);
}

/** For what no package can supply. `.ci/run` accepts this skip, and prints the reason. */
export function excuse(context: TestContext, reason: string): never {
  Object.assign(context.task.meta, { excuse: reason });
  return context.skip(reason);
}

export function needShared(context: TestContext) {
  if (!existsSync(shared())) excuse(context, 'there is no ../shared folder');
}
