import type { ProcessInfo, RunPage } from '../../../api/parley.ts';
import type { Run } from '../../../api/run.ts';
import { requestText } from '../../../present/request-text.ts';
import { keepLive, runPath, type Client } from './client.ts';
import { arrange, facts, fill, h, notice, pageHead } from './dom.ts';
import { query, showPager } from './pager.ts';
import { fromNow, statusBadge } from './words.ts';

const staleDays = 7;
const filters = [
  ['All', '', 'Runs appear here as soon as they are started.'],
  ['Waiting', 'status=waiting,running', 'No run is under way.'],
  ['Needs attention', 'status=incident,stuck,failed', 'No run has an incident, is stuck or has failed.'],
  [
    'Stale',
    `status=waiting,running,incident&olderThan=P${staleDays}D`,
    `No run has stood still for ${staleDays} days.`,
  ],
  ['Finished', 'status=ended,cancelled', 'No run has finished yet.'],
] as const;

export async function runsPage(main: HTMLElement, client: Client): Promise<void> {
  const { processes } = await client.get<{ processes: ProcessInfo[] }>('/processes');
  const names = new Map(processes.map(({ id, name }) => [id, name]));
  const current = filters.find(
    ([, search]) => new URLSearchParams(search).get('status') === query.get('status'),
  );
  const tabs = filters.map((filter) =>
    h('a', { href: `/runs?${filter[1]}`, 'aria-current': filter === current && 'page' }, filter[0]),
  );
  const list = h('ul', 'runs');
  const empty = notice('No runs here', current?.[2] ?? 'No run fits this filter.');
  const pager = h('nav', { class: 'pager', 'aria-label': 'Pages' });
  empty.hidden = true;
  fill(
    main,
    pageHead('Runs'),
    h('nav', { class: 'tabs', 'aria-label': 'Filters' }, tabs),
    list,
    empty,
    pager,
  );

  let rows = new Map<string, HTMLElement>();
  keepLive(async () => {
    const { runs, next } = await client.get<RunPage>(`/runs?${query}`);
    rows = new Map(
      runs.map((run) => {
        const key = `${run.id} ${run.status} ${run.updatedAt}`;
        return [key, rows.get(key) ?? rowOf(run, names.get(run.process) ?? run.process)];
      }),
    );
    arrange(list, [...rows.values()]);
    empty.hidden = runs.length > 0;
    showPager(pager, next);
  });
}

function rowOf(run: Run, name: string): HTMLElement {
  const { id, status, updatedAt, open, pending = [], error, end } = run;
  const isUnfinished = status === 'waiting' || status === 'running' || status === 'incident';
  const isStale = isUnfinished && Date.now() - Date.parse(updatedAt) >= staleDays * 86_400_000;
  const place =
    error?.message ??
    (open[0] && requestText(open[0]).title) ??
    pending[0]?.name ??
    (end && `Ended at ${end}`);
  const link = h(
    'a',
    { href: runPath(id) },
    h('strong', {}, name),
    h('span', 'badges', isStale && statusBadge('stale'), statusBadge(status)),
    place && h('span', { class: 'place', dir: 'auto' }, place),
    facts(h('code', {}, id), ['moved ', fromNow(updatedAt)]),
  );
  return h('li', {}, link);
}
