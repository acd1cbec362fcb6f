import { createHash } from 'node:crypto';
import { constants, open, type FileHandle } from 'node:fs/promises';
import { getEncoding } from 'encoding-sniffer';
import { ParleyError } from '../../engine/index.ts';
import { tryParseJson } from '../../engine/values/json.ts';
import { unreadable } from '../../engine/values/read-file.ts';
import type { Ledger, Line, Reading } from './ledger.ts';
import { readLine, readSummaryInput, taskOf, type Place } from './ledger-line.ts';

const chunkBytes = 64 * 1024;
const longestLine = 16 * 1024 * 1024;
const seamBytes = 4096;

const lineFeeds: Readonly<Record<string, readonly number[]>> = { 'UTF-16LE': [10, 0], 'UTF-16BE': [0, 10] };

/** The first of `tasks` is the one that was asked about, and the rest are a summary's inputs. */
export function fileLedger(file: string, tasks: readonly string[]): Ledger {
  return {
    async read(before, signal) {
      let handle: FileHandle | undefined;
      try {
        // Opening a named pipe would otherwise wait for a writer.
        handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
        return await readOn(handle, file, tasks, before, signal);
      } catch (thrown) {
        if (thrown instanceof ParleyError || signal.aborted) throw thrown;
        if ((thrown as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
        throw unreadable(file, thrown);
      } finally {
        await handle?.close();
      }
    },
    close: () => Promise.resolve(),
  };
}

/** Reads what was appended since `before`, or the whole file if anything else was done to it. */
async function readOn(
  handle: FileHandle,
  file: string,
  tasks: readonly string[],
  before: Reading | undefined,
  signal: AbortSignal,
): Promise<Reading> {
  const stat = await handle.stat({ bigint: true });
  if (!stat.isFile()) throw new Error('it is a folder, a pipe or a device');
  const now = { inode: String(stat.ino), size: Number(stat.size), modified: String(stat.mtimeNs) };
  const old = before?.cursor?.inode === now.inode ? before.cursor : undefined;
  if (old?.size === now.size && old.modified === now.modified) return before!;
  const from =
    old && old.offset > 0 && now.size > old.size && old.seam === (await seamAt(handle, old.offset))
      ? old
      : undefined;

  const encoding = from?.encoding ?? getEncoding(await bytesAt(handle, 0, 3), { defaultEncoding: 'utf-8' });
  const decoder = new TextDecoder(encoding);
  const lineFeed = Buffer.from(lineFeeds[encoding] ?? [10]);
  const wanted = new Set(tasks);
  const latest = new Map<string, { readonly text: string; readonly line: number }>();
  let { offset, lines: count } = from ?? { offset: 0, lines: 0 };

  for (let length = chunkBytes; ; signal.throwIfAborted()) {
    const bytes = await bytesAt(handle, offset, length);
    const whole = wholeLinesIn(bytes, lineFeed);
    if (whole > 0) {
      for (const each of decoder.decode(bytes.subarray(0, whole)).split('\n').slice(0, -1)) {
        const text = each.trim();
        count++;
        if (text === '') continue;
        const task = taskOf(text, { file, line: count });
        // A copy, as a slice would keep its whole chunk in memory.
        if (wanted.has(task)) latest.set(task, { text: Buffer.from(text).toString(), line: count });
      }
      offset += whole;
      length = chunkBytes;
    } else if (bytes.length < length) {
      const cursor = { ...now, offset, lines: count, encoding, seam: await seamAt(handle, offset) };
      const tail = readTail(decoder.decode(bytes).trim(), { file, line: count + 1 }, tasks);
      const lines = tasks.map((task, at) => {
        const found = latest.get(task);
        // A whole last line takes the place of this one, whatever is wrong with it.
        if (task === tail?.task) return null;
        return found ? lineFor(at, found.text, { file, line: found.line }) : from ? before!.lines[at]! : null;
      });
      return { lines, cursor, tail };
    } else if ((length *= 2) > longestLine) {
      const message = `${file}:${count + 1}: the line is longer than the limit of ${longestLine / 2 ** 20} MiB.`;
      throw new ParleyError('LIMIT_EXCEEDED', message, { file, line: count + 1 });
    }
  }
}

/** An object that has closed is whole without its line break. What cannot become an object is broken. */
function readTail(text: string, place: Place, tasks: readonly string[]): Reading['tail'] {
  const number = place.line;
  // The first byte of a character, or of a byte-order mark, may be all that is there yet.
  const begun = text.replace(/\uFFFD{1,2}$/, '').trim();
  if (begun === '') return undefined;
  if (/^\{[^\r]*$/.test(begun) && tryParseJson(begun) === undefined) return { number, isWhole: false };
  const at = tasks.indexOf(taskOf(begun, place));
  return { number, isWhole: true, ...(at >= 0 && { task: tasks[at], line: lineFor(at, begun, place) }) };
}

function lineFor(taskIndex: number, text: string, place: Place): Line | null {
  return taskIndex === 0 ? readLine(text, place) : readSummaryInput(text, place);
}

/** The number of bytes up to the last line feed. In UTF-16, its bytes can also straddle two characters. */
function wholeLinesIn(bytes: Buffer, lineFeed: Buffer): number {
  let at = bytes.lastIndexOf(lineFeed);
  while (at > 0 && at % lineFeed.length !== 0) at = bytes.lastIndexOf(lineFeed, at - 1);
  return at < 0 ? 0 : at + lineFeed.length;
}

async function seamAt(handle: FileHandle, offset: number): Promise<string> {
  const length = Math.min(offset, seamBytes);
  return createHash('sha256')
    .update(await bytesAt(handle, 0, length))
    .update(await bytesAt(handle, offset - length, length))
    .digest('hex');
}

async function bytesAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
