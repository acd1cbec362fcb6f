import { distanceInWords } from '../../../values/time-words.ts';

/** `3 days ago`, `in 5 minutes` */
export function fromNow(time: string): string {
  return distanceInWords(Date.parse(time) - Date.now());
}

/** `2030-01-01 09:30:00 UTC` */
export function timeOfDay(time: string): string {
  return time.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');
}

export function when(time: string): string {
  return `${timeOfDay(time)} (${fromNow(time)})`;
}
