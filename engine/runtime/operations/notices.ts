import type { Notice, WorkOptions } from '../../api/parley.ts';
import { currentId } from '../../machine/state.ts';
import type { Services } from '../actor/services.ts';
import { skipIfPruned } from './list.ts';

const runsPerPage = 100;

/** Delivers each notice that nobody has been told of. The mark moves only after the hook returns. */
export async function announce(
  services: Services,
  onNotice: NonNullable<WorkOptions['onNotice']>,
  signal: AbortSignal,
): Promise<void> {
  for (let after = ''; !signal.aborted;) {
    const page = await services.store.unannounced(after, runsPerPage);
    for (const { run, announced } of page) {
      if (signal.aborted || (await services.store.isAnnouncer?.()) === false) return;
      await announceRun(services, run, announced, onNotice)
        .catch(skipIfPruned)
        .catch((error: unknown) => services.logFailure(error, run));
    }
    if (page.length < runsPerPage) return;
    after = page.at(-1)!.run;
  }
}

async function announceRun(
  services: Services,
  id: string,
  announced: number,
  onNotice: NonNullable<WorkOptions['onNotice']>,
): Promise<void> {
  const entries = await services.runs.journal(id, announced);
  const run = await services.runs.take(id);
  services.runs.putBack(run);
  const { process, open } = run.view();
  for (const entry of entries) {
    if (entry.type !== 'asked' && entry.type !== 'notified') continue;
    const head = { id: `${id}/${entry.seq}`, run: id, process, at: entry.at };
    // A question that has been answered meanwhile is no longer news.
    const request = open.find((each) => each.id === currentId(run.state, entry.request));
    const notice: Notice | undefined =
      entry.type === 'notified'
        ? { ...head, type: 'note', text: entry.text }
        : request && { ...head, type: 'question', request };
    if (notice) await onNotice(notice);
    await services.store.markAnnounced(id, entry.seq);
  }
}
