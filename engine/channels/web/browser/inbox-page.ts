import type { Party } from '../../../values/party.ts';
import type { Inbox } from '../views.ts';
import { keepLive, type Client } from './client.ts';
import { fill, h, notice, pageHead } from './dom.ts';
import { query, showPager } from './pager.ts';
import { RequestList } from './request-list.ts';

export function inboxPage(main: HTMLElement, client: Client, me: Party): void {
  const lane = query.get('lane');
  const list = new RequestList(client, me, () => refresh());
  const count = h('p', 'muted');
  const pager = h('nav', { class: 'pager', 'aria-label': 'Pages' });
  const empty = lane
    ? notice('Nothing is waiting here', `No question or task is open in the lane “${lane}”.`)
    : notice('Nothing is waiting', 'Questions and tasks appear here as soon as a run needs somebody.');
  empty.hidden = true;
  fill(main, pageHead('Inbox', count, laneFilter(lane)), list.element, empty, pager);

  let isFirst = true;
  const refresh = keepLive(async () => {
    const { items, next } = await client.get<Inbox>(`/inbox?${query}`);
    const isWhole = next === undefined && !query.has('after');
    const total = items.reduce((sum, { more = 0 }) => sum + 1 + more, 0);
    count.textContent =
      total === 0 ? '' : isWhole ? `${total} waiting, most urgent first` : 'Most urgent first';
    empty.hidden = total > 0;
    showPager(pager, next);
    await list.update(items);
    if (isFirst && document.activeElement === document.body) list.focus();
    isFirst = false;
  });
}

function laneFilter(lane: string | null): HTMLElement {
  const input = h('input', {
    type: 'search',
    placeholder: 'Filter by lane',
    'aria-label': 'Filter by lane',
    value: lane ?? '',
  });
  const form = h('form', { role: 'search' }, input);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    location.assign(input.value.trim() ? `/?lane=${encodeURIComponent(input.value.trim())}` : '/');
  });
  return form;
}
