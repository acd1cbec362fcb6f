import { channel } from 'node:diagnostics_channel';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { messageOf, ParleyError } from './errors.ts';
import { toJson, tooManyValues, type Json } from './json.ts';
import { maxFileBytes, maxJsonValues } from './limits.ts';
import { countBreaks } from './wording.ts';

/** Told the path of each file or store that is read, so that a command can keep from writing over it. */
export const fileReads = channel('parley-bpmn.file.read');

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string, maxBytes: number = maxFileBytes): Promise<string> {
  fileReads.publish(file);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of chunksOf(file, maxBytes)) {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) break;
    }
  } catch (cause) {
    throw unreadable(file, cause);
  }
  if (size > maxBytes) {
    const message = `${nameOf(file)}: the file is larger than the limit of ${maxBytes / 2 ** 20} MiB.`;
    throw new ParleyError('LIMIT_EXCEEDED', message, { file });
  }
  return decodeText(Buffer.concat(chunks));
}

/** How a file begins that can only be UTF-8: it says so, or it is no markup and has no byte order mark. */
const plainStart = /^(?:<\?xml version="1\.0" encoding="utf-8"|[\t\n\r -;=-~])/i;

export async function decodeText(bytes: Buffer): Promise<string> {
  // The sniffer's tables take longer to load than a whole command needs otherwise.
  if (plainStart.test(bytes.toString('latin1', 0, 40))) return bytes.toString();
  const { decodeBuffer } = await import('encoding-sniffer');
  // Only the start of the file may declare an encoding: further on, `<meta charset>` is somebody's text.
  return decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: bytes[0] === 0x3c ? 100 : 8 });
}

/** A stream costs many times what a small file does, so it is kept for what may have no end. */
function chunksOf(file: string, maxBytes: number): Iterable<Buffer> | AsyncIterable<Buffer> {
  if (file === '-') return process.stdin;
  const stats = statSync(file);
  return stats.isFile() && stats.size <= Math.min(maxBytes, 2 ** 20)
    ? [readFileSync(file)]
    : createReadStream(file);
}

export async function readJson(file: string): Promise<Json> {
  return parseJson(await readText(file), nameOf(file));
}

export function parseJson(text: string, file: string): Json {
  if (hasTooManyValues(text)) throw new ParleyError('LIMIT_EXCEEDED', `${file} ${tooManyValues}.`, { file });
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (cause) {
    const problem = text.trim() === '' ? 'it is empty' : messageOf(cause);
    const position = positionIn(text, problem);
    const line = position === undefined ? undefined : countBreaks(text.slice(0, position)) + 1;
    const reason = problem
      .replace(/( in JSON)? at position.*|(\.{3})? is not valid JSON$/, '')
      .replace(/\s+/g, ' ');
    const message = `${file}${line === undefined ? '' : `:${line}`}: expected JSON, but ${asClause(reason)}.`;
    throw new ParleyError('INVALID_INPUT', message, { file, line });
  }
  return toJson(parsed, file, 'INVALID_INPUT');
}

/** V8 gives a position, or for an unexpected token the text around it, which begins ten characters before. */
function positionIn(text: string, problem: string): number | undefined {
  const [, token, cut, around] =
    /^Unexpected token '(.)', (\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/s.exec(problem) ?? [];
  if (around !== undefined) return cut ? text.indexOf(around) + 10 : around.indexOf(token!);
  const position = /at position (\d+)/.exec(problem)?.[1];
  return position === undefined ? undefined : Number(position);
}

/** Counted before parsing, since a file within the limit on size can take hundreds of megabytes as objects. */
function hasTooManyValues(text: string): boolean {
  if (text.length <= maxJsonValues) return false;
  let count = 0;
  let inString = false;
  for (let at = 0; at < text.length && count <= maxJsonValues; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += Number(character === '\\');
    else if (character === ',') count++;
    else if (character === '[' || character === '{') count += Number(!']}'.includes(text[at + 1]!));
  }
  return count > maxJsonValues;
}

const reasons: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function unreadable(file: string, cause: unknown): ParleyError {
  const reason = reasons[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
  return new ParleyError(
    'UNREADABLE_FILE',
    `${nameOf(file)}: cannot be read: ${reason}.`,
    { file },
    { cause },
  );
}

function nameOf(file: string): string {
  return file === '-' ? 'standard input' : file;
}

function asClause(sentence: string): string {
  return sentence.startsWith('Unexpected')
    ? `found an u${sentence.slice(1)}`
    : sentence.replace(/^Expected/, 'it lacks').replace(/^[A-Z]/, (first) => `found: ${first.toLowerCase()}`);
}
