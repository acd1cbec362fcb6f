import type { WorkOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import type { Runner } from '../actor/runner.ts';
import { announce } from './notices.ts';
import { tick } from './work.ts';

export async function workOnce(runner: Runner, { concurrency, onNotice }: WorkOptions): Promise<Run[]> {
  try {
    return await tick(runner, concurrency);
  } finally {
    if (onNotice) await announce(runner.services, onNotice, runner.closed);
  }
}
