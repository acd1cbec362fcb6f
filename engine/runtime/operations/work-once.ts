import type { WorkOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import type { Runner } from '../actor/runner.ts';
import { Announcer } from './announcer.ts';
import { tick, type Intake } from './work.ts';

export async function workOnce(
  runner: Runner,
  intake: Intake,
  { concurrency, onNotice }: WorkOptions,
): Promise<Run[]> {
  try {
    return await tick(runner, intake, concurrency);
  } finally {
    if (onNotice) await new Announcer(runner.services, onNotice, runner.closed).once();
  }
}
