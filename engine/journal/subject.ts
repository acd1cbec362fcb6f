import type { Started } from '../api/entry.ts';
import type { JsonObject } from '../values/json.ts';
import { shortLine } from '../values/wording.ts';

const longestSubject = 160;
const namingFields = ['subject', 'title', 'question'];
const mostFields = 3;
const longestValue = 60;
/** Lists end up in logs and on shared screens, so they show only fields that are known to name a piece of work. */
const workName =
  /^(id|name|ref|version|release|order|invoice|customer|ticket|issue|case|task|project|repo|repository|branch)(_?(id|name|number))?$/i;

const firstLine = (texts: readonly unknown[]): string | undefined =>
  texts.map((text) => shortLine(text, longestSubject)).find((line) => line !== undefined);

/** What a run's input calls it. */
export function titleIn(input: JsonObject): string | undefined {
  return firstLine(namingFields.map((name) => input[name]));
}

/**
 * What a run is about, in one line for lists: what its input calls it, or else the key by which its starter knows
 * it, or else a few values of its input that name it.
 */
export function subjectOf({ input, key, correlationKey }: Started): string | undefined {
  const named = titleIn(input) ?? firstLine([key, correlationKey]);
  if (named !== undefined) return named;
  const fields: string[] = [];
  for (const name in input) {
    const value = input[name];
    const isShort =
      typeof value === 'number' ||
      (typeof value === 'string' && value !== '' && value.length <= longestValue);
    if (isShort && workName.test(name) && fields.push(`${name}: ${value}`) === mostFields) break;
  }
  return shortLine(fields.join(', '), longestSubject);
}
