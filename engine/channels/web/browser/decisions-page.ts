import type { DecisionPage } from '../../../api/decisions.ts';
import { decisionLines } from '../../../present/decision-lines.ts';
import type { Party } from '../../../values/party.ts';
import { keepLive, type Client } from './client.ts';
import { decisionRow } from './decision-row.ts';
import { arrange, button, fill, h, notice, pageHead, tabLink } from './dom.ts';
import { addressWith, newPager, query, queryWith, searchForm, showPager } from './list-query.ts';

export function decisionsPage(main: HTMLElement, client: Client, me: Party): void {
  const showsAll = query.get('all') === 'true';
  const tab = (label: string, all: boolean): HTMLElement =>
    tabLink(addressWith({ all: all ? 'true' : '' }), label, all === showsAll);
  const status = h('p', { class: 'decisions-status', role: 'status', tabindex: -1 });
  const list = h('ul', 'decisions');
  const pager = newPager();
  const empty =
    query.has('search') || query.has('scope')
      ? notice('Nothing found', `No ${showsAll ? '' : 'standing '}decision fits this search.`)
      : notice(
          'Nothing is remembered',
          'An answer is kept here when its question was asked with ',
          h('code', {}, 'remember'),
          '.',
        );
  empty.hidden = true;
  const download = (): void =>
    void save(client).catch(({ message }: Error) => fill(status, `Nothing was exported. ${message}`));
  fill(
    main,
    pageHead('Decisions'),
    h(
      'div',
      'decisions-tools',
      searchForm('Search decisions', 'Search decisions'),
      button('Export', download),
    ),
    h(
      'nav',
      { class: 'tabs', 'aria-label': 'Filters' },
      tab('Standing', false),
      tab('With replaced and withdrawn', true),
    ),
    status,
    list,
    empty,
    pager,
  );

  let rows = new Map<string, HTMLElement>();
  const refresh = keepLive(async () => {
    const { decisions, next } = await client.get<DecisionPage>(`/decisions?${query}`);
    rows = new Map(
      decisions.map((decision) => {
        const key = `${decision.id} ${decision.status}`;
        return [key, rows.get(key) ?? decisionRow(decision, client, me, tell)];
      }),
    );
    arrange(list, [...rows.values()]);
    empty.hidden = decisions.length > 0;
    showPager(pager, next);
  });

  /** The row that had the focus is about to go. */
  function tell(news: string): void {
    fill(status, news);
    status.focus({ preventScroll: true });
    refresh();
  }
}

/** Saves all that fits the page's filter. A plain link to the export could not carry the token. */
async function save(client: Client): Promise<void> {
  const parts: string[] = [];
  for await (const part of decisionLines((paging) => client.get(`/decisions?${queryWith(paging)}`)))
    parts.push(part);
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/jsonl' }));
  h('a', { href, download: 'decisions.jsonl' }).click();
  // Some browsers have not begun to read it when the click returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
