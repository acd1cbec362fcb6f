import type { Started } from '../api/entry.ts';
import { shortLine } from '../values/wording.ts';

const longestSubject = 160;
const namingFields = ['subject', 'title', 'question'];
const mostFields = 3;
const longestValue = 60;
const secretName = /secret|token|passw|passphrase|credential|authorization|cookie|key$/i;

/**
 * What a run is about, in one line for lists: what its input calls it, or else the key by which its starter knows
 * it, or else the first few short values of its input.
 */
export function subjectOf({ input, key, correlationKey }: Started): string | undefined {
  for (const text of [...namingFields.map((name) => input[name]), key, correlationKey]) {
    const line = shortLine(text, longestSubject);
    if (line !== undefined) return line;
  }
  const fields: string[] = [];
  for (const name in input) {
    const value = input[name];
    const isShort =
      typeof value === 'number' ||
      (typeof value === 'string' && value !== '' && value.length <= longestValue);
    if (isShort && !secretName.test(name) && fields.push(`${name}: ${value}`) === mostFields) break;
  }
  return shortLine(fields.join(', '), longestSubject);
}
