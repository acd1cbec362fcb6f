// The words that a posted question has in every service.

import type { OpenRequest } from '../../api/run.ts';

/** To the minute. Those who read a message may be in any zone. */
export function inUtc(time: string): string {
  return time.replace(/T(\d\d:\d\d).*/, ' $1 UTC');
}

export function headingOf({ card }: OpenRequest): string {
  return card?.isFollowUp ? 'Follow-up' : 'Question';
}

/** A sentence with a space before it, or nothing. */
export function deadlineText({ deadline }: OpenRequest): string {
  return deadline ? ` The deadline is ${inUtc(deadline)}.` : '';
}
