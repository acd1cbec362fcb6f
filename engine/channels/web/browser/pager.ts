import { fill, h } from './dom.ts';

/** The page's own query, which is the API's too. */
export const query = new URLSearchParams(location.search);

export function showPager(place: HTMLElement, next: string | undefined): void {
  const to = (after: string | undefined): string => {
    const changed = new URLSearchParams(query);
    if (after === undefined) changed.delete('after');
    else changed.set('after', after);
    return `?${changed}`;
  };
  // The links are kept while they stay the same, and with them the focus.
  if (place.dataset.next === String(next)) return;
  place.dataset.next = String(next);
  fill(
    place,
    query.has('after') && h('a', { href: to(undefined) }, '← First page'),
    next !== undefined && h('a', { href: to(next), rel: 'next' }, 'Next page →'),
  );
}
