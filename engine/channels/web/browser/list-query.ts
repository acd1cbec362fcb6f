import { longestSearch } from '../../../values/search.ts';
import { fill, h, onSubmit, type Child } from './dom.ts';

/** The page's own query, which is the API's too. */
export const query = new URLSearchParams(location.search);

type Changes = Readonly<Record<string, string | number | undefined>>;

/** The page's query without its place in the list, and with these changes. An empty value is left out. */
export function queryWith(changes: Changes): string {
  const parts = Object.entries({ ...Object.fromEntries(query), after: undefined, ...changes });
  return String(
    new URLSearchParams(parts.flatMap(([name, value]) => (value ? [[name, String(value)]] : []))),
  );
}

export function addressWith(changes: Changes): string {
  const changed = queryWith(changes);
  return changed === '' ? location.pathname : `${location.pathname}?${changed}`;
}

/** It leads to the first page of what is found. Each control in `beside` that has a name narrows that too. */
export function searchForm(label: string, placeholder: string, ...beside: readonly Child[]): HTMLFormElement {
  const value = query.get('search') ?? '';
  const attributes = { type: 'search', name: 'search', 'aria-label': label, maxlength: longestSearch };
  const form = h('form', { role: 'search' }, h('input', { ...attributes, placeholder, value }), beside);
  onSubmit(form, () => {
    const entered = [...new FormData(form)].map(([name, text]) => [name, (text as string).trim()] as const);
    location.assign(addressWith(Object.fromEntries(entered)));
  });
  // Back may bring the page up as it was left, with the search that led away from it.
  addEventListener('pageshow', ({ persisted }) => persisted && form.reset());
  return form;
}

export function newPager(): HTMLElement {
  return h('nav', { class: 'pager', 'aria-label': 'Pages' });
}

export function showPager(place: HTMLElement, next: string | undefined): void {
  // The links are kept while they stay the same, and with them the focus.
  if (place.dataset.next === String(next)) return;
  place.dataset.next = String(next);
  fill(
    place,
    query.has('after') && h('a', { href: addressWith({}) }, '← First page'),
    next !== undefined && h('a', { href: addressWith({ after: next }), rel: 'next' }, 'Next page →'),
  );
}
