import type { Entry } from '../api/entry.ts';
import { ParleyError, type ErrorCode } from '../values/errors.ts';
import { isObject, own, toJson, tryParseJson, type Json } from '../values/json.ts';
import { readText } from '../values/read-file.ts';
import { didYouMean, show } from '../values/wording.ts';
import { journalFormat } from './formats.ts';

type Kind = 'string' | 'number' | 'object' | 'list';

/** The fields without which an entry of each type cannot be used. */
const requiredFields: Readonly<Record<Entry['type'], Readonly<Record<string, Kind>>>> = {
  started: {
    format: 'number',
    run: 'string',
    process: 'string',
    input: 'object',
    sources: 'list',
    bound: 'object',
  },
  resolved: { request: 'string', resolver: 'string' },
  kept: { number: 'number', message: 'string', until: 'string' },
  attempted: { request: 'string', attempt: 'number' },
  asked: { request: 'string' },
  passed: { request: 'string', to: 'object' },
  reminded: { request: 'string' },
  faulted: { request: 'string', error: 'object' },
  cleared: { request: 'string' },
  released: { request: 'string' },
  updated: { data: 'object' },
  retried: { request: 'string' },
  notified: { request: 'string', text: 'string' },
  refused: { request: 'string', code: 'string', message: 'string' },
  stopped: { status: 'string' },
  migrated: { sources: 'list', bound: 'object', history: 'list', formerIds: 'object' },
  opened: { request: 'string', kind: 'string' },
  withdrawn: { request: 'string' },
  caught: { request: 'string', from: 'string' },
  finished: { status: 'string' },
};

/** JSON Lines: one entry a line. */
export function formatJournal(entries: readonly Entry[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

export async function readJournal(file: string): Promise<readonly Entry[]> {
  return parseJournal(await readText(file), file);
}

/** `file` names the text in errors. */
export function parseJournal(text: string, file: string): readonly Entry[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const lastLine = lines.findLastIndex((line) => line !== '') + 1;
  const conflict = lines.findIndex((line) => /^([<=>|])\1{6,}( |$)/.test(line)) + 1;
  if (conflict > 0) {
    const message = `${file}:${conflict}: expected a journal entry, but found a merge conflict's marker, ${show(lines[conflict - 1])}. The run was moved on both sides; keep one side's file whole.`;
    throw new ParleyError('INVALID_JOURNAL', message, { file, line: conflict });
  }
  const entries: Entry[] = [];
  for (const [index, source] of lines.entries()) {
    if (source === '') continue;
    const line = index + 1;
    const refuse = (message: string, code: ErrorCode = 'INVALID_JOURNAL'): never => {
      throw new ParleyError(code, `${file}:${line}: ${message}`, { file, line });
    };
    const parsed = tryParseJson(source);
    if (parsed === undefined) {
      refuse(
        line === lastLine && entries.length > 0 && source.startsWith('{')
          ? `the last line is cut short, as if writing it was interrupted. The ${entries.length} before it can be used once it is deleted.`
          : `expected a journal entry as JSON on one line, but found ${show(source)}.`,
      );
    }
    const value = toJson(parsed, `${file}:${line}: the entry`, 'INVALID_JOURNAL');
    if (entries.length === 0 && isObject(value) && Number(value.format) > journalFormat) {
      refuse(
        `expected journal format ${journalFormat} or older, but found ${show(value.format)}. Upgrade Parley to read it.`,
        'NEWER_FORMAT',
      );
    }
    const problem = problemWith(value, entries.length + 1);
    if (problem !== undefined) refuse(problem);
    entries.push(value as Entry);
  }
  if (entries.length === 0) {
    throw new ParleyError('INVALID_JOURNAL', `${file}:1: expected a journal, but found nothing.`, {
      file,
      line: 1,
    });
  }
  return entries;
}

function problemWith(entry: Json, seq: number): string | undefined {
  if (!isObject(entry) || typeof entry.type !== 'string') {
    return `expected a journal entry, an object with a "type", but found ${show(entry)}.`;
  }
  const { type } = entry;
  if (seq === 1 && type !== 'started') {
    return `expected the journal's header, a "started" entry, but found ${show(type)}. Its first lines are missing.`;
  }
  if (seq > 1 && type === 'started')
    return 'expected one run in a journal, but found a second "started" entry.';
  if (entry.seq !== seq) {
    return `expected entry ${seq}, but found ${show(entry.seq)}. A line is missing, repeated or out of order.`;
  }
  const fields = own<Readonly<Record<string, Kind>>>(requiredFields, type);
  if (fields === undefined) {
    return `expected a type of entry, but found ${show(type)}.${didYouMean(type, Object.keys(requiredFields))}`;
  }
  if (typeof entry.at !== 'string' || Number.isNaN(Date.parse(entry.at))) {
    return `expected "at" to be an ISO 8601 time, but found ${show(entry.at)}.`;
  }
  for (const [field, kind] of Object.entries(fields)) {
    const value = entry[field];
    if ((Array.isArray(value) ? 'list' : typeof value) !== kind || value === null) {
      return `expected ${show(field)} to be ${kind === 'object' ? 'an' : 'a'} ${kind}, but found ${show(value)}.`;
    }
  }
  return undefined;
}
