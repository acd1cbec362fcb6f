import { ParleyError, type JsonObject } from '../../engine/index.ts';
import { isObject, tryParseJson } from '../../engine/values/json.ts';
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

/** Says which task a line that is not blank is about. What else it has matters only to that task. */
export function taskOf(text: string, place: Place): string {
  return skimLine(text) ?? (fieldsOf(text, place).task_id as string);
}

/** The line that stands for the task that was asked about. Its binding is passed on, so it has to be exact. */
export function readLine(text: string, place: Place): Line {
  const fields = fieldsOf(text, place);
  const { status: written, fallback_status: fallback = null } = fields;
  const status = statusIn(written);
  if (status === undefined) {
    const found = `but found ${show(written)}.${didYouMean(typeof written === 'string' ? written : '', statuses)}`;
    throw brokenLine(place, `expected status to be ${listOf(statuses)}, ${found}`);
  }
  if (fallback !== null && typeof fallback !== 'string') {
    throw brokenLine(place, `expected fallback_status to be text or null, but found ${show(fallback)}.`);
  }
  const binding = bindingIn(fields);
  for (const [field, value] of Object.entries(binding)) {
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    throw brokenLine(place, `${field} is a number too large to be read exactly. Put it in quotes.`);
  }
  return { place: nameOf(place), status, binding, fallback_status: fallback?.trim().toUpperCase() || null };
}

/** A summary only asks whether its input is complete, so a status that is not known is as good as no line. */
export function readSummaryInput(text: string, place: Place): Line | null {
  const fields = fieldsOf(text, place);
  const status = statusIn(fields.status);
  if (status === undefined) return null;
  return { place: nameOf(place), status, binding: bindingIn(fields), fallback_status: null };
}

function nameOf({ line }: Place): string {
  return `line ${line} of the ledger`;
}

function fieldsOf(text: string, place: Place): JsonObject {
  const fields = tryParseJson(text);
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
  const { task_id: task } = fields;
  if (typeof task !== 'string' || task === '') {
    throw brokenLine(place, `expected task_id to be some text, but found ${show(task)}.`);
  }
  return fields;
}

export function bindingIn(fields: JsonObject): JsonObject {
  return Object.fromEntries(bindingFields.map((field) => [field, fields[field] ?? null]));
}
