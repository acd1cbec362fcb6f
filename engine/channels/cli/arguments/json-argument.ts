import { ParleyError } from '../../../values/errors.ts';
import { isObject, type Json, type JsonObject } from '../../../values/json.ts';
import { parseJson, readJson } from '../../../values/read-file.ts';
import { show } from '../../../values/wording.ts';
import { usageError } from '../output/exit-status.ts';

/** The help of an option that `jsonArgument` reads. */
export const jsonHelp = (what: string): string =>
  `${what}: a JSON file, - for standard input, or the JSON itself`;

export function isInline(given: string): boolean {
  return /^\s*[{[]/.test(given) && !/\.json$/i.test(given);
}

/** What messages call the place that a value came from. */
export function sourceName(given: string, flag: string): string {
  if (given === '-') return 'standard input';
  return isInline(given) ? flag : given;
}

export async function jsonArgument(given: string, flag: string): Promise<Json> {
  return isInline(given) ? parseJson(given, flag) : readJson(given);
}

export async function objectArgument(
  given: string | undefined,
  flag: string,
): Promise<JsonObject | undefined> {
  if (given === undefined) return undefined;
  const value = await jsonArgument(given, flag);
  if (isObject(value)) return value;
  const file = sourceName(given, flag);
  throw new ParleyError('INVALID_INPUT', `${file}: expected a JSON object, but found ${show(value)}.`, {
    file,
  });
}

export function checkStandardInputReadOnce(...given: readonly (string | undefined)[]): void {
  if (given.filter((file) => file === '-').length > 1) {
    throw usageError('expected at most one file to be "-": standard input can be read only once.');
  }
}
