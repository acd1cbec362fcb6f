import type { Entry, Move } from '../../api/entry.ts';
import type { Parley } from '../../api/parley.ts';
import { isFinal, type Run, type RunStatus } from '../../api/run.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import type { Command } from '../actor/command.ts';
import type { Runner } from '../actor/runner.ts';
import { restingRow } from '../actor/run-view.ts';
import type { Services } from '../actor/services.ts';
import { reasonOf, signatureOf } from './call-options.ts';

type CancelOptions = NonNullable<Parameters<Parley['cancel']>[1]>;
type Stop = Move & { readonly type: 'stopped' };

export async function cancel(runner: Runner, id: string, options: CancelOptions): Promise<Run> {
  const signature = signatureOf(options, ['by', 'reason'], 'cancel');
  const remark = reasonOf(options);
  const stop: Stop = { type: 'stopped', status: 'cancelled', ...signature, ...remark };
  try {
    return (await runner.ask(id, stopping(stop), true)).run;
  } catch (thrown) {
    if (!(thrown instanceof ParleyError) || !['STORE_DAMAGED', 'INVALID_JOURNAL'].includes(thrown.code))
      throw thrown;
    return cancelDamaged(runner.services, id, stop, thrown);
  }
}

function stopping(stop: Stop): Command {
  return (run) => {
    const { id, outcome } = run.state;
    if (outcome === undefined) run.append(stop, run.deployment.settings.clock.now());
    else if (outcome.status !== 'cancelled') throw finishedAlready(id, outcome.status);
  };
}

/**
 * Ends a run that cannot be rebuilt, so that workers leave it alone and `prune` can delete it. It is a commit like
 * any other: what is stored stays as it is, and a worker that still has a sound copy in memory learns of it.
 */
async function cancelDamaged(services: Services, id: string, stop: Stop, damage: ParleyError): Promise<Run> {
  const { process, status, updatedAt, last } = await services.runs.head(id);
  if (status === 'cancelled') {
    const time = isoTime(updatedAt);
    return { id, process, status, startedAt: await startOf(services, id, time), updatedAt: time, open: [] };
  }
  if (isFinal(status)) throw finishedAlready(id, status);
  const now = services.settings.clock.now();
  const entries: Entry[] = [
    { seq: last + 1, at: isoTime(now), ...stop },
    { seq: last + 2, at: isoTime(now), type: 'finished', status: 'cancelled' },
  ];
  const row = restingRow({ id, process, key: undefined, status: 'cancelled', updatedAt: now });
  if (await services.store.commit({ row, entries, subscriptions: { added: [], removed: 'all' } }))
    services.commits.notify(id);
  // If no other commit came first, even the run's row is damaged.
  else if ((await services.runs.head(id)).last === last) throw damage;
  return cancelDamaged(services, id, stop, damage);
}

/** When the run began, unless that is lost with its first entry. */
async function startOf({ store }: Services, id: string, otherwise: string): Promise<string> {
  const page = await store.page(id, 0).catch(() => undefined);
  return page?.entries[0]?.at ?? otherwise;
}

function finishedAlready(id: string, status: RunStatus): ParleyError {
  return new ParleyError('RUN_FINISHED', `run ${id} cannot be cancelled: it is ${status} already.`, {
    run: id,
  });
}
