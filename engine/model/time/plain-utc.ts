import { isoTime, parseDuration, parseTime } from '../../values/iso-time.ts';

const plainTime =
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?(?:\[[\w/+-]+\])?)?)?$/i;
const plainCycle = /^(R(?:\d*|-1))\s*\/(?:(.+)\/)?([^/]+)$/i;

/**
 * A timer's text as it is read without the rule `keepsTimeZones`: a cycle's start is put into UTC, and there is
 * none unless it has one of the commonest forms.
 */
export function inPlainUtc(text: string): string | undefined {
  const [, repeat, start, length = text] = plainCycle.exec(text) ?? [];
  if (!/[YMWDHS]$/i.test(length) || !parseDuration(length)) return plainTime.test(text) ? text : undefined;
  if (start === undefined) return text;
  const instant = plainTime.test(start.trim()) ? parseTime(start) : undefined;
  return instant === undefined ? undefined : `${repeat}/${isoTime(instant)}/${length}`;
}
