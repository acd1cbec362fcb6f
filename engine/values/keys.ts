import { ParleyError } from './errors.ts';
import { isObject } from './json.ts';
import { didYouMean, listOf, show } from './wording.ts';

/** Refuses a misspelt option, which would otherwise be ignored in silence. */
export function checkKeys(options: unknown, known: readonly string[], place: string): void {
  if (!isObject(options)) {
    throw new ParleyError('INVALID_OPTION', `${place}: expected an object, but found ${show(options)}.`);
  }
  for (const key in options) {
    if (known.includes(key) || options[key] === undefined) continue;
    const message = `${place}: expected ${listOf(known)}, but found ${show(key)}.${didYouMean(key, known)}`;
    throw new ParleyError('INVALID_OPTION', message);
  }
}
