import type { RunStatus } from '../../../api/run.ts';
import { distanceInWords } from '../../../values/time-words.ts';
import { capitalized } from '../../../values/wording.ts';
import { h } from './dom.ts';

const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

function distanceTo(time: string): string {
  const ahead = Date.parse(time) - Date.now();
  // Seconds that tick would draw the eye.
  if (Math.abs(ahead) < 60_000) return ahead > 5_000 ? 'in under a minute' : 'just now';
  if (Math.abs(ahead) < 90_000) return ahead > 0 ? 'in a minute' : 'a minute ago';
  return distanceInWords(ahead);
}

/** `3 days ago`, kept true by `refreshTimes`. */
export function fromNow(time: string): HTMLElement {
  return h(
    'time',
    { datetime: time, title: exact.format(new Date(time)), class: 'relative' },
    distanceTo(time),
  );
}

export function refreshTimes(): void {
  for (const element of document.querySelectorAll<HTMLTimeElement>('time.relative')) {
    const text = distanceTo(element.dateTime);
    if (element.textContent !== text) element.textContent = text;
  }
}

export function onDate(time: string): HTMLElement {
  return h('time', { datetime: time, title: time }, absolute.format(new Date(time)));
}

export function dayOf(time: string): string {
  return day.format(new Date(time));
}

export function timeOfDay(time: string): HTMLElement {
  return h('time', { datetime: time, title: time }, clock.format(new Date(time)));
}

/** `stillOpen` and `still_open` as `Still open`. */
export function inWords(key: string): string {
  return capitalized(
    key
      .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
      .replace(/(?<=[^_])_(?=[^_])/g, ' '),
  );
}

export function statusBadge(status: RunStatus | 'stale' | 'idle'): HTMLElement {
  return h('span', `badge ${status}`, status === 'idle' ? 'Needs attention' : capitalized(status));
}
