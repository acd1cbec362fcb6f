import type { Entry } from '../../api/entry.ts';
import type { Notice, WorkOptions } from '../../api/parley.ts';
import { currentId } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Services } from '../actor/services.ts';

export type Hook = NonNullable<WorkOptions['onNotice']>;

const hookSeconds = 30;

/** Delivers a run's notices that nobody has been told of, in order, and throws at the first that fails. */
export async function announceRun(
  services: Services,
  id: string,
  hook: Hook,
  giveUp: AbortSignal,
): Promise<void> {
  for await (const page of services.runs.pages(id, await services.store.announced(id))) {
    const entries = page.filter((entry) => entry.type === 'asked' || entry.type === 'notified');
    if (entries.length > 0) await announceEntries(services, id, entries, { hook, giveUp });
  }
}

async function announceEntries(
  services: Services,
  id: string,
  entries: readonly (Entry & { readonly type: 'asked' | 'notified' })[],
  { hook, giveUp }: { readonly hook: Hook; readonly giveUp: AbortSignal },
): Promise<void> {
  // Read after the entries, so that a question among them that is not open has been closed.
  const run = await services.runs.take(id);
  services.runs.putBack(run);
  const { process, open } = run.view();
  const openById = new Map(open.map((request) => [request.id, request]));
  for (const entry of entries) {
    const head = { id: `${id}/${entry.seq}`, run: id, process, at: entry.at };
    // A question that has been answered meanwhile is no longer news.
    const request = openById.get(currentId(run.state, entry.request));
    const notice: Notice | undefined =
      entry.type === 'notified'
        ? { ...head, type: 'note', text: entry.text }
        : request && { ...head, type: 'question', request };
    // The mark moves only after the hook returns. It does so even if that is too late, or a hook that is always
    // slow would be told of the same notice for ever.
    await withinTime(head, giveUp, async (signal) => {
      if (notice) await hook(notice, { signal });
      await services.store.markAnnounced(id, entry.seq);
    });
  }
}

/** Rejects when the time is up or `giveUp` aborts, whether or not `deliver` heeds its signal. */
async function withinTime(
  { id, run }: Pick<Notice, 'id' | 'run'>,
  giveUp: AbortSignal,
  deliver: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  giveUp.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const stop = (): void => controller.abort(giveUp.reason);
  const timer = setTimeout(() => {
    const message = `onNotice: expected it to return within ${hookSeconds} s of the notice ${id}, but it has not. The notice will be delivered again.`;
    controller.abort(new ParleyError('HANDLER_TIMED_OUT', message, { run }));
  }, hookSeconds * 1_000);
  giveUp.addEventListener('abort', stop);
  try {
    await Promise.race([deliver(signal), aborted]);
  } finally {
    clearTimeout(timer);
    giveUp.removeEventListener('abort', stop);
  }
}
