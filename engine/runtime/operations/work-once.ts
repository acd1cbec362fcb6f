import type { NoticeKind } from '../../api/notice.ts';
import type { WorkOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import type { Runner } from '../actor/runner.ts';
import { Announcer } from './announcer.ts';
import { listenerOf } from './notices.ts';
import { tick, type Intake } from './work.ts';

export async function workOnce(
  runner: Runner,
  intake: Intake,
  options: WorkOptions<NoticeKind>,
): Promise<Run[]> {
  const listener = listenerOf(runner.services, options);
  try {
    return await tick(runner, intake, options.concurrency);
  } finally {
    if (listener) await new Announcer(runner.services, listener, runner.closed).once();
  }
}
