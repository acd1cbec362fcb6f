import type { Entry } from '../../api/entry.ts';
import type { Notice, NoticeBody, NoticeKind } from '../../api/notice.ts';
import type { WorkOptions } from '../../api/parley.ts';
import { isDoable } from '../../api/request-kinds.ts';
import { isReminderNews } from '../../machine/reminders.ts';
import { currentId } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { deepFreeze } from '../../values/json.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { withinTime } from '../actor/within-time.ts';
import { ClosedStepReader, type ClosedSteps } from './closed-steps.ts';
import { linkFor } from './links.ts';
import { acceptKinds } from './notice-kinds.ts';
import { linkedSite } from './site.ts';

export interface Listener {
  readonly hook: (
    notice: Notice<NoticeKind>,
    tools: { readonly signal: AbortSignal },
  ) => void | Promise<void>;
  readonly kinds: readonly NoticeKind[];
  /** If `closed` is among the kinds. */
  readonly closedSteps: ClosedStepReader | undefined;
}

export function listenerOf<Kind extends NoticeKind>(
  { settings }: Services,
  options: WorkOptions<Kind>,
): Listener | undefined {
  const { onNotice, notices } = options;
  const site = linkedSite(settings, options);
  const kinds = acceptKinds(notices, 'notices');
  const closedSteps = kinds.includes('closed') ? new ClosedStepReader() : undefined;
  if (!onNotice) return undefined;
  // It is handed only the kinds that it asked for.
  const hook: Listener['hook'] = (notice, { signal }) =>
    onNotice(notice as Notice<Kind>, { signal, link: (given) => linkFor(site, notice, given) });
  return { hook, kinds, closedSteps };
}

const hookSeconds = 30;

/** The kinds of notice that an entry may give. Whether one closes a step depends on those before it. */
const kindsByEntry: Partial<Record<Entry['type'], readonly NoticeKind[]>> = {
  asked: ['question'],
  notified: ['note'],
  opened: ['task'],
  passed: ['question', 'task'],
  // A task whose assignment named nobody is open to somebody only from then on.
  retried: ['task'],
  updated: ['question', 'task'],
  reminded: ['reminder'],
  faulted: ['incident'],
  finished: ['finished'],
};

const isReassignment = ({ type }: Entry): boolean => type === 'passed' || type === 'updated';

/** Delivers a run's notices that nobody has been told of, in order, and throws at the first that fails. */
export async function announceRun(
  services: Services,
  id: string,
  { hook, kinds, closedSteps }: Listener,
  giveUp: AbortSignal,
): Promise<void> {
  const { runs, store } = services;
  const mark = await store.announced(id);
  const closed = await closedSteps?.after(services, id, mark);
  const isWanted = ({ type, seq }: Entry): boolean =>
    kinds.some((kind) => kindsByEntry[type]?.includes(kind)) || closed?.bySeq.has(seq) === true;
  for await (const whole of runs.pages(id, mark)) {
    const page = whole.filter(({ seq }) => seq <= (closed?.until ?? Infinity));
    if (page.length === 0) return;
    const wanted = page.filter(isWanted);
    // The run is read after the entries, so that a request among them that is not open has been closed.
    const found =
      wanted.length === 0 ? [] : await runs.read(id, (run) => noticesIn(run, wanted, kinds, closed));
    for (const [seq, notices] of found) {
      for (const notice of notices) {
        // The mark moves only after the hook returns. It does so even if that is too late, or a hook that is always
        // slow would be told of the same notice for ever.
        const deliver = async (signal: AbortSignal): Promise<void> => {
          await hook(notice, { signal });
          if (notice === notices.at(-1)) await store.markAnnounced(id, seq);
        };
        await withinTime(hookSeconds * 1_000, () => lateError(notice), deliver, giveUp);
      }
    }
    await store.markAnnounced(id, page.at(-1)!.seq);
  }
}

/** By the sequence number of their entry. */
function noticesIn(
  run: LiveRun,
  entries: readonly Entry[],
  kinds: readonly NoticeKind[],
  closed: ClosedSteps | undefined,
): (readonly [number, Notice<NoticeKind>[]])[] {
  const { settings } = run.deployment;
  const { id, process, key, open: requests } = run.view();
  const { metadata } = run.origin;
  const open = new Map(requests.map((request) => [request.id, request]));
  /** The requests that an entry is about, by today's ids. */
  const idsIn = (entry: Entry): string[] =>
    entry.type === 'updated'
      ? [...open.keys()].filter((id) => run.state.requests.get(id)!.reassignedBy === entry.seq)
      : ['request' in entry ? currentId(run.state, entry.request) : ''];
  const lastGiven = new Map(
    entries
      .filter((entry) => isReassignment(entry) || entry.type === 'retried')
      .flatMap((entry) => idsIn(entry).map((id) => [id, entry.seq])),
  );

  // A question, a task or an incident that has been dealt with meanwhile is no longer news.
  function bodyOf(entry: Entry, today: string): NoticeBody | undefined {
    if (entry.type === 'notified') return { type: 'note', text: entry.text };
    if (entry.type === 'finished') {
      const { seq: _, at: __, ...finished } = entry;
      return finished;
    }
    if (entry.type === 'faulted') {
      const isHeld = entry.retryAt === undefined && run.state.requests.get(today)?.incident !== undefined;
      return isHeld ? { type: 'incident', error: entry.error } : undefined;
    }
    const request = open.get(today);
    // Whoever has it now is told once, by the entry that gave it to them.
    if (entry.seq < (lastGiven.get(today) ?? 0)) return undefined;
    if (entry.type === 'asked' || (isReassignment(entry) && run.state.requests.get(today)?.question))
      return request && { type: 'question', request };
    if (entry.type === 'reminded') {
      const isNews = request && isReminderNews(run.state, today, Date.parse(entry.at), settings.clock.now());
      return isNews ? { type: 'reminder', request } : undefined;
    }
    const isTask = request && isDoable(request) && request.prompt === undefined;
    return isTask ? { type: 'task', request } : undefined;
  }

  return entries.map((entry) => {
    const { seq, at } = entry;
    const bodies =
      closed?.bySeq.get(seq) ??
      idsIn(entry)
        .flatMap((today) => bodyOf(entry, today) ?? [])
        .filter(({ type }) => kinds.includes(type));
    const notices = bodies.map((body, index): Notice<NoticeKind> => {
      const own = body.type === 'closed' ? body.metadata : undefined;
      return {
        id: index === 0 ? `${id}/${seq}` : `${id}/${seq}/${index}`,
        run: id,
        process,
        at,
        ...(key !== undefined && { key }),
        ...deepFreeze(body),
        ...((metadata ?? own) && { metadata: deepFreeze({ ...metadata, ...own }) }),
      };
    });
    return [seq, notices];
  });
}

function lateError({ id, run }: Pick<Notice, 'id' | 'run'>): ParleyError {
  const message = `onNotice: expected it to return within ${hookSeconds} s of the notice ${id}, but it has not. The notice will be delivered again.`;
  return new ParleyError('HANDLER_TIMED_OUT', message, { run });
}
