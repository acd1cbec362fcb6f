import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { NoticeKind } from '../../api/notice.ts';
import type { WorkOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import { queues, type Queue, type Woken } from '../../store/contract/queue.ts';
import { checkKeys } from '../../values/keys.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import type { CommandResult } from '../actor/command.ts';
import type { Runner } from '../actor/runner.ts';
import { Announcer } from './announcer.ts';
import { inTurns } from './in-turns.ts';
import { skipIfPruned } from './list.ts';
import { listenerOf } from './notices.ts';

const defaultConcurrency = 10;

/** The work that is not due for any one run: scheduled starts, and messages that were left. It begins no step. */
export interface Intake {
  once(onMoved: (result: CommandResult) => void): Promise<void>;
  untilStopped(stop: AbortSignal): Promise<void>;
}

/**
 * Fires all timers that are due before it begins any step. One run that cannot be carried on does not hold up the
 * others; its error is thrown at the end.
 */
export async function tick(
  runner: Runner,
  intake: Intake,
  concurrency: number = defaultConcurrency,
): Promise<Run[]> {
  runner.checkOpen();
  const { store, settings } = runner.services;
  const now = settings.clock.now();
  const moved = new Map<string, Run>();
  const unfinished: string[] = [];
  const errors: unknown[] = [];

  const forEach = (ids: Iterable<string>, move: (id: string) => Promise<CommandResult>): Promise<void> =>
    inTurns(ids, concurrency, async (id) => {
      try {
        const result = await move(id).catch(skipIfPruned);
        if (result && (result.hasMoved || moved.has(id))) moved.set(id, result.run);
        if (result?.dueIn.length) unfinished.push(id);
      } catch (error) {
        errors.push(error);
      }
      await yieldTurn();
    });

  await intake.once(({ run }) => moved.set(run.id, run)).catch((error: unknown) => errors.push(error));
  await forEach(await store.due('timers', now), (id) => runner.askWithoutSteps(id));
  const withSteps = new Set([...unfinished, ...(await store.due('steps', now))]);
  await forEach(withSteps, (id) => runner.ask(id, undefined, true));
  if (errors.length > 0) throw errors[0];
  return [...moved.values()];
}

export async function work<Kind extends NoticeKind>(
  runner: Runner,
  intake: Intake,
  options: WorkOptions<Kind>,
): Promise<void> {
  runner.checkOpen();
  checkKeys(options, ['signal', 'concurrency', 'grace', 'onNotice', 'notices', 'url', 'secret'], 'work');
  const listener = listenerOf(runner.services, options);
  const { concurrency = defaultConcurrency, grace = 20_000 } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    refuseOption('concurrency', 'a whole number from 1', concurrency);
  const { services } = runner;
  const signal = AbortSignal.any([runner.closed, ...(options.signal ? [options.signal] : [])]);
  const onError = (error: unknown): void => services.logFailure(error);

  async function wake(queue: Queue, id: string): Promise<Woken> {
    // A store that answers at once would otherwise keep signals and requests waiting through a whole backlog.
    await yieldTurn();
    if (signal.aborted) return 'left';
    try {
      const woken = queue === 'timers' ? runner.askWithoutSteps(id) : runner.wake(id, signal);
      return (await woken.catch(skipIfPruned))?.dueIn.includes(queue) ? 'left' : 'done';
    } catch (error) {
      services.logFailure(error, id);
      return 'left';
    }
  }

  let graceTimer: NodeJS.Timeout | undefined;
  const startGrace = (): void => {
    graceTimer = setTimeout(() => void runner.releaseJobs(signal), grace);
  };
  signal.addEventListener('abort', startGrace);
  const stopGauges = services.telemetry?.gauge(services.store, services.settings.clock, onError);
  try {
    const now = (): number => services.settings.clock.now();
    const serve = (queue: Queue): Promise<void> =>
      services.store.work({ queue, concurrency, signal, now, wake: (id) => wake(queue, id), onError });
    const announcer = listener && new Announcer(services, listener, signal);
    await Promise.all([...queues.map(serve), intake.untilStopped(signal), announcer?.untilStopped(grace)]);
  } finally {
    signal.removeEventListener('abort', startGrace);
    clearTimeout(graceTimer);
    stopGauges?.();
  }
}
