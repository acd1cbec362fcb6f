import { needsAttention } from '../../../api/attention.ts';
import type { ProcessInfo, RunPage } from '../../../api/parley.ts';
import type { Run } from '../../../api/run.ts';
import { keepLive, type Client } from './client.ts';
import { arrange, fill, h, notice, pageHead, tabLink } from './dom.ts';
import { newPager, query, searchForm, showPager } from './list-query.ts';
import { isStale, runRow, staleDays } from './run-row.ts';

const filters = [
  ['All', '', 'Runs appear here as soon as they are started.'],
  ['Waiting', 'status=waiting,running', 'No run is under way.'],
  [
    'Needs attention',
    'needsAttention=true',
    'No run has gone wrong, or has a step that no program takes up.',
  ],
  [
    'Stale',
    `status=waiting,running,incident&olderThan=P${staleDays}D`,
    `No run has stood still for ${staleDays} days.`,
  ],
  ['Finished', 'status=ended,cancelled', 'No run has finished yet.'],
] as const;

const runsPerPage = Number(query.get('limit') ?? 50);
/** Each call of a search looks through 1,000 runs. */
const mostCalls = 10;

export async function runsPage(main: HTMLElement, client: Client): Promise<void> {
  const { processes } = await client.get<{ processes: ProcessInfo[] }>('/processes');
  const current = filters.find(([, search]) =>
    ['status', 'needsAttention'].every((name) => new URLSearchParams(search).get(name) === query.get(name)),
  );
  const narrowing = [...query].filter(([name]) => name === 'search' || name === 'process');
  const tabs = filters.map((filter) => {
    const href = `/runs?${new URLSearchParams([...new URLSearchParams(filter[1]), ...narrowing])}`;
    return tabLink(href, filter[0], filter === current);
  });
  const { form, offer } = runSearch();
  for (const { id, name } of processes) offer(id, name);
  const list = h('ul', 'runs');
  const foot = h('div', { role: 'status' });
  const pager = newPager();
  fill(
    main,
    pageHead('Runs'),
    form,
    h('nav', { class: 'tabs', 'aria-label': 'Filters' }, tabs),
    list,
    foot,
    pager,
  );

  let rows = new Map<string, HTMLElement>();
  if (query.has('search')) fill(foot, h('p', 'muted', 'Searching…'));
  keepLive(async () => {
    const { runs, next } = await pageOfRuns(client);
    rows = new Map(
      runs.map((run) => {
        offer(run.process, run.processName ?? run.process);
        const key = `${run.id} ${run.updatedAt} ${run.status} ${run.processName} ${isStale(run)} ${needsAttention(run, Date.now())}`;
        return [key, rows.get(key) ?? runRow(run)];
      }),
    );
    arrange(list, [...rows.values()]);
    const none =
      narrowing.length > 0 ? 'No run fits this search.' : (current?.[2] ?? 'No run fits this filter.');
    const said =
      next !== undefined && runs.length < runsPerPage
        ? h(
            'p',
            'muted further',
            'Older runs have not been looked through yet. The next page goes on with them.',
          )
        : runs.length === 0 && notice('No runs here', none);
    if (foot.textContent !== (said ? said.textContent : '')) fill(foot, said);
    showPager(pager, next);
  });
}

/** A page of a search may be short although there is more to look through. */
async function pageOfRuns(client: Client): Promise<RunPage> {
  const asked = new URLSearchParams(query);
  asked.set('mostOpen', '1');
  const runs: Run[] = [];
  for (let calls = 1; ; calls++) {
    const page = await client.get<RunPage>(`/runs?${asked}`);
    runs.push(...page.runs);
    if (page.next === undefined || runs.length >= runsPerPage || calls === mostCalls)
      return { ...page, runs };
    asked.set('after', page.next);
    asked.set('limit', String(runsPerPage - runs.length));
  }
}

/** `offer` adds a process to choose from: a store may have runs of some that the server has not loaded. */
function runSearch(): { form: HTMLElement; offer: (process: string, name: string) => void } {
  const process = h(
    'select',
    { name: 'process', 'aria-label': 'Process' },
    h('option', { value: '' }, 'Every process'),
  );
  const options = new Map<string, HTMLOptionElement>();
  const offer = (id: string, name: string): void => {
    if (!options.has(id))
      options.set(id, process.appendChild(h('option', { value: id, selected: id === query.get('process') })));
    if (['', id].includes(options.get(id)!.text)) options.get(id)!.text = name;
  };
  const chosen = query.get('process');
  if (chosen !== null) offer(chosen, chosen);
  const form = searchForm(
    'Search runs',
    'Subject, step, end, error or id',
    process,
    h('button', {}, 'Search'),
  );
  form.classList.add('run-search');
  process.addEventListener('change', () => form.requestSubmit());
  return { form, offer };
}
