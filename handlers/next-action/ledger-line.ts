import { didYouMean, isObject, listOf, ParleyError, show, type JsonObject } from '../../engine/index.ts';
import { bindingFields } from '../../schemas/next-action-verdict.ts';
import { statuses, type Line } from './ledger.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
}

export function brokenLine(place: Place, problem: string): ParleyError {
  return new ParleyError('INVALID_INPUT', `${place.file}:${place.line}: ${problem}`, place);
}

/** `undefined` if the text is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Checks a line that is not blank, and gives what it says if it is about one of `tasks`. */
export function readLine(text: string, place: Place, tasks: ReadonlySet<string>): Line | undefined {
  const fields = jsonIn(text);
  if (!isObject(fields)) {
    // The text is not quoted: the path may have led to some other file, whose lines do not belong in a journal.
    const found =
      fields === undefined ? 'text that is not JSON' : Array.isArray(fields) ? 'a list' : 'a bare value';
    throw brokenLine(place, `expected one JSON object on the line, but found ${found}. Mend or remove it.`);
  }
  const { task_id: task, status: written, fallback_status: fallback = null } = fields;
  if (typeof task !== 'string' || task === '') {
    throw brokenLine(place, `expected task_id to be some text, but found ${show(task)}.`);
  }
  const spelt = typeof written === 'string' ? written.trim().toUpperCase() : '';
  const status = statuses.find((each) => each === spelt);
  if (status === undefined) {
    const found = `but found ${show(written)}.${didYouMean(spelt, statuses)}`;
    throw brokenLine(place, `expected status to be ${listOf(statuses)}, ${found}`);
  }
  if (fallback !== null && typeof fallback !== 'string') {
    throw brokenLine(place, `expected fallback_status to be text or null, but found ${show(fallback)}.`);
  }
  if (!tasks.has(task)) return undefined;
  const binding = bindingIn(fields);
  for (const [field, value] of Object.entries(binding)) {
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    throw brokenLine(place, `${field} is a number too large to be read exactly. Put it in quotes.`);
  }
  return {
    place: `line ${place.line} of the ledger`,
    status,
    binding,
    fallback_status: fallback?.trim().toUpperCase() || null,
  };
}

export function bindingIn(fields: JsonObject): JsonObject {
  return Object.fromEntries(bindingFields.map((field) => [field, fields[field] ?? null]));
}
