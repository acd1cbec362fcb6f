import { ParleyError, type JsonObject } from '../../engine/index.ts';
import { isObject } from '../../engine/values/json.ts';
import { didYouMean, listOf, show } from '../../engine/values/wording.ts';
import { bindingFields } from '../../schemas/next-action-verdict.ts';
import { statuses, statusIn, type Line } from './ledger.ts';
import { skimLine } from './skim-line.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
}

function brokenLine(place: Place, problem: string): ParleyError {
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

/** Checks a line that is not blank, and says which task it is about. */
export function taskOf(text: string, place: Place): string {
  return skimLine(text) ?? (parseLine(text, place).binding.task_id as string);
}

/** The line that stands for a task. Its binding is compared and passed on, so it has to be exact. */
export function readLine(text: string, place: Place): Line {
  const line = parseLine(text, place);
  for (const [field, value] of Object.entries(line.binding)) {
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    throw brokenLine(place, `${field} is a number too large to be read exactly. Put it in quotes.`);
  }
  return line;
}

function parseLine(text: string, place: Place): Line {
  const fields = jsonIn(text);
  if (fields === undefined && text.includes('}\r{')) {
    throw brokenLine(
      place,
      'expected lines that end in LF or CRLF, but found CR alone. Save it with either.',
    );
  }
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
  const status = statusIn(written);
  if (status === undefined) {
    const found = `but found ${show(written)}.${didYouMean(typeof written === 'string' ? written : '', statuses)}`;
    throw brokenLine(place, `expected status to be ${listOf(statuses)}, ${found}`);
  }
  if (fallback !== null && typeof fallback !== 'string') {
    throw brokenLine(place, `expected fallback_status to be text or null, but found ${show(fallback)}.`);
  }
  return {
    place: `line ${place.line} of the ledger`,
    status,
    binding: bindingIn(fields),
    fallback_status: fallback?.trim().toUpperCase() || null,
  };
}

export function bindingIn(fields: JsonObject): JsonObject {
  return Object.fromEntries(bindingFields.map((field) => [field, fields[field] ?? null]));
}
