import type { Party } from '../../../values/party.ts';
import type { Inbox } from '../views.ts';
import { keepLive, type Client } from './client.ts';
import { fill, h, notice, pageHead, tabLink } from './dom.ts';
import { addressWith, newPager, query, searchForm, showPager } from './list-query.ts';
import { RequestList } from './request-list.ts';

const isMine = query.get('show') !== 'everything';
const search = query.get('search')?.trim() ?? '';
const lane = query.get('lane');

export function inboxPage(main: HTMLElement, client: Client, me: Party): void {
  const list = new RequestList(client, me, () => refresh());
  const count = h('p', { class: 'muted', role: 'status' });
  const pager = newPager();
  const tab = (label: string, show: string | undefined): HTMLElement =>
    tabLink(addressWith({ show }), label, isMine === !show);
  const tabs = h(
    'nav',
    { class: 'tabs', 'aria-label': 'Whose requests' },
    tab('Yours', undefined),
    tab('Everything', 'everything'),
    Boolean(search || lane) &&
      h('a', { class: 'aside', href: addressWith({ search: '', lane: '' }) }, 'Clear the search'),
  );
  const empty = emptyNotice();
  empty.hidden = true;
  fill(
    main,
    pageHead('Inbox', count, searchForm('Search the inbox', 'Search')),
    tabs,
    list.element,
    empty,
    pager,
  );

  let isFirst = true;
  const refresh = keepLive(async () => {
    const { items, total = 0, isTotalPartial, next } = await load(client);
    const number = `${total}${isTotalPartial ? '+' : ''}`;
    const words = total === 0 ? '' : countInWords(number);
    // A screen reader reads it out whenever it is set.
    if (count.textContent !== words) count.textContent = words;
    const isAllMine = isMine && !search && !lane && !query.has('after');
    document.title = `${isAllMine && total > 0 ? `(${number}) ` : ''}Inbox · Parley`;
    empty.hidden = items.length > 0;
    showPager(pager, next);
    await list.update(items);
    if (isFirst && document.activeElement === document.body) list.focus();
    isFirst = false;
  });
}

/** One call looks through only so many runs, and a search goes on until it finds something. */
async function load(client: Client): Promise<Inbox> {
  const asked = new URLSearchParams({ mine: String(isMine), count: 'true' });
  for (const name of ['search', 'lane', 'limit', 'after'])
    if (query.get(name)) asked.set(name, query.get(name)!);
  for (;;) {
    const inbox = await client.get<Inbox>(`/inbox?${asked}`);
    if (inbox.items.length > 0 || inbox.next === undefined) return inbox;
    asked.set('after', inbox.next);
  }
}

function countInWords(number: string): string {
  const what = search ? 'found' : isMine ? 'waiting for you' : 'waiting';
  return `${number} ${what}${lane ? ` in the lane “${lane}”` : ''}${query.has('after') ? ', from this page on' : ''}`;
}

function emptyNotice(): HTMLElement {
  const further = isMine && [
    ' ',
    h('a', { href: addressWith({ show: 'everything' }) }, 'Look at everything'),
    '.',
  ];
  const nothing = isMine ? 'Nothing of yours' : 'Nothing';
  if (query.has('after'))
    return notice('Nothing more is waiting', 'Whatever is left is on the pages before this one.');
  if (search) return notice('Nothing was found', `${nothing} fits “${search}”.`, further);
  if (lane) return notice('Nothing is waiting here', `${nothing} is open in the lane “${lane}”.`, further);
  return isMine
    ? notice(
        'Nothing is waiting for you',
        'Questions and tasks appear here as soon as a run needs you.',
        further,
      )
    : notice('Nothing is waiting', 'Questions and tasks appear here as soon as a run needs somebody.');
}
