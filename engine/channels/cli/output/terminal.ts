import { Writable } from 'node:stream';
import { styleText } from 'node:util';
import { unicodeEscaped } from '../../../values/unicode-escape.ts';
import { singleSpaced } from '../../../values/wording.ts';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Something to print. Colour is kept apart from the strings, so no string can ever steer the terminal. */
export type Text =
  string | undefined | false | readonly Text[] | { readonly style: Style; readonly text: Text };

const styled =
  (style: Style) =>
  (...text: readonly Text[]): Text => ({ style, text });

export const bold = styled('bold');
export const dim = styled('dim');
export const red = styled('red');
export const green = styled('green');
export const yellow = styled('yellow');
export const cyan = styled('cyan');

/** Control characters but tab and line feed, and the marks that reorder a line. */
const steering = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text with everything that a terminal would obey spelt out. JSON stays the same JSON. */
export function harmless(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(steering, unicodeEscaped);
}

export function oneLine(text: string): string {
  return harmless(singleSpaced(text));
}

export function indented(text: string, indent: string): string {
  return text.replace(/^(?=.)/gm, indent);
}

function render(text: Text, colour: boolean): string {
  if (!text) return '';
  if (typeof text === 'string') return harmless(text);
  if (!('style' in text)) return text.map((part) => render(part, colour)).join('');
  const inner = render(text.text, colour);
  return colour ? styleText(text.style, inner, { validateStream: false }) : inner;
}

/** `hasColors` honours NO_COLOR, FORCE_COLOR and TERM. */
function takesColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && stream.hasColors();
}

/** Rows with their columns lined up. */
export function table(rows: readonly (readonly Text[])[]): Text[] {
  const width = (cell: Text): number => render(cell, false).length;
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, width(cell))));
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => width(cell) > 0);
    return row.map((cell, column) => [cell, column < last && ' '.repeat(widths[column]! - width(cell) + 2)]);
  });
}

export function lines(...each: readonly Text[]): Text {
  return each
    .filter((line) => line !== undefined && line !== false)
    .map((line, at) => [at > 0 && '\n', line]);
}

/** The real standard output, also after `reserveStandardOutput` has replaced the stream's own `write`. */
export const standardOutput: Writable = new Writable({
  write: (chunk: Buffer, encoding, done) =>
    void Writable.prototype.write.call(process.stdout, chunk, encoding, () => done()),
});

/** Sends whatever else is written to standard output, such as a handler's `console.log`, to standard error. */
export function reserveStandardOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

let statusLineShown = false;

/** Replaces the line at the foot of the terminal. Whatever is printed next erases it. */
export function showStatusLine(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || (text === '' && !statusLineShown)) return;
  const fitting = oneLine(text).slice(0, (process.stderr.columns || 80) - 1);
  // The cursor goes back to the margin, so a handler that prints meanwhile starts there.
  process.stderr.write(`\x1b[2K${fitting}\r`);
  statusLineShown = text !== '';
}

/** A line of the command's result, on standard output. */
export function print(...text: readonly Text[]): void {
  showStatusLine('');
  standardOutput.write(`${render(text, takesColour(process.stdout))}\n`);
}

export function jsonText(value: unknown): string {
  return JSON.stringify(value, undefined, 2);
}

export function printJson(value: unknown): void {
  print(jsonText(value));
}

/** A line for whoever is watching, on standard error. */
export function tell(...text: readonly Text[]): void {
  showStatusLine('');
  process.stderr.write(`${render(text, takesColour(process.stderr))}\n`);
}

export function warn(...text: readonly Text[]): void {
  tell(yellow('warning: '), text);
}

/** Whether somebody is there to be asked. */
export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY && process.env.TERM !== 'dumb';
}

/** Resolves once all that was printed has left the process. */
export async function flush(): Promise<void> {
  showStatusLine('');
  await Promise.all(
    [standardOutput, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
  );
}
