import type { Notice, WorkOptions } from '../../api/parley.ts';
import { currentId } from '../../machine/state.ts';
import type { RunRepository } from '../actor/run-repository.ts';
import { skipIfPruned } from './list.ts';

const runsPerPage = 100;

/** Delivers each notice that nobody has been told of. The mark moves only after the hook returns. */
export async function announce(
  repository: RunRepository,
  onNotice: NonNullable<WorkOptions['onNotice']>,
  signal: AbortSignal,
): Promise<void> {
  for (let after = ''; !signal.aborted;) {
    const page = await repository.store.unannounced(after, runsPerPage);
    for (const { run, announced } of page) {
      if (signal.aborted || (await repository.store.isAnnouncer?.()) === false) return;
      await announceRun(repository, run, announced, onNotice)
        .catch(skipIfPruned)
        .catch((error: unknown) => repository.report(error, run));
    }
    if (page.length < runsPerPage) return;
    after = page.at(-1)!.run;
  }
}

async function announceRun(
  repository: RunRepository,
  id: string,
  announced: number,
  onNotice: NonNullable<WorkOptions['onNotice']>,
): Promise<void> {
  const entries = await repository.journal(id, announced);
  const run = await repository.take(id);
  repository.putBack(run);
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
    await repository.store.markAnnounced(id, entry.seq);
  }
}
