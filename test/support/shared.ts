import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';

/** A path in the folder of specifications and upstream diagrams that lies beside the checkout. */
export const shared = (path = '') => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** Skips a test, with the reason, where something it needs is missing. In CI that is a failure. */
export function need(context: TestContext, present: unknown, what: string) {
  if (present) return;
  if (process.env.CI) throw new Error(`CI needs ${what}`);
  context.skip(`needs ${what}`);
}

export const needShared = (context: TestContext) => need(context, existsSync(shared('spec')), '../shared');
