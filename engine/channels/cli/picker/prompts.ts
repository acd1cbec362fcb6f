import * as clack from '@clack/prompts';
import { harmless, oneLine } from '../output/terminal.ts';

/** Thrown out of a prompt that was closed without an answer: by Ctrl-C, Ctrl-D, Escape or the signal. */
export class Closed extends Error {}

export interface Item<Value> {
  readonly value: Value;
  readonly label: string;
  readonly hint?: string;
}

export interface Prompts {
  begin(title: string, text?: string): void;
  end(text?: string): void;
  warn(text: string): void;
  /** Opens on the first item, so that has to be one that says nothing in anybody's name. */
  pick<Value>(message: string, items: readonly Item<Value>[]): Promise<Value>;
  /** Opens on no item, so that a stray Enter picks nothing. */
  decide<Value>(message: string, items: readonly Item<Value>[]): Promise<Value>;
  pickSeveral<Value>(message: string, items: readonly Item<Value>[], required: boolean): Promise<Value[]>;
  /** `problem` says what is wrong with a text, which is then typed again. */
  type(message: string, problem: (text: string) => string | undefined): Promise<string>;
}

const output = process.stderr;

/** clack, on standard error, with users' text made harmless. */
export function promptsUntil(signal: AbortSignal): Prompts {
  async function ask<T>(open: (common: clack.CommonOptions) => Promise<T | symbol>): Promise<T> {
    // clack never lets go of a signal, and would close a prompt again that is long over.
    const controller = new AbortController();
    const close = (): void => controller.abort();
    // At Ctrl-D readline stops reading, and clack would wait for ever.
    const onKey = (key: unknown): void => {
      if (key === '\x04') close();
    };
    if (signal.aborted) throw new Closed();
    signal.addEventListener('abort', close);
    process.stdin.on('keypress', onKey).on('end', close).on('error', close);
    try {
      const answer = await open({ output, signal: controller.signal });
      if (clack.isCancel(answer)) throw new Closed();
      return answer as T;
    } finally {
      signal.removeEventListener('abort', close);
      process.stdin.off('keypress', onKey).off('end', close).off('error', close);
    }
  }

  const optionsOf = (items: readonly Item<unknown>[]): clack.Option<number>[] =>
    items.map(({ label, hint }, value) => ({ value, label: oneLine(label), hint: hint && oneLine(hint) }));

  async function pick<Value>(message: string, items: readonly Item<Value>[]): Promise<Value> {
    const options = { message: oneLine(message), options: optionsOf(items) };
    return items[await ask<number>((common) => clack.select({ ...options, ...common }))]!.value;
  }

  return {
    end: (text) => clack.outro(text, { output }),
    begin(title, text) {
      clack.intro(oneLine(title), { output });
      if (text) clack.log.message(wrapped(harmless(text), (output.columns || 80) - 4), { output });
    },
    warn: (text) => clack.log.warn(wrapped(harmless(text), (output.columns || 80) - 4), { output }),
    pick,
    async decide(message, items) {
      const none = { value: undefined, label: 'Nothing picked yet' };
      for (;;) {
        const picked = await pick(message, [none, ...items.map((item) => ({ ...item, value: item }))]);
        if (picked) return picked.value;
      }
    },
    async pickSeveral(message, items, required) {
      const options = { message: oneLine(message), options: optionsOf(items), required };
      const picked = await ask<number[]>((common) => clack.multiselect({ ...options, ...common }));
      return items.filter((_, at) => picked.includes(at)).map(({ value }) => value);
    },
    async type(message, problem) {
      for (;;) {
        const paste = watchPaste();
        const validate = (text = ''): string | undefined =>
          paste.isUnderWay ? 'Pasting…' : oneLine(problem(text) ?? '') || undefined;
        try {
          return await ask<string>((common) => {
            const either = AbortSignal.any([common.signal!, paste.hadLines]);
            return clack.text({ message: oneLine(message), validate, ...common, signal: either });
          });
        } catch (thrown) {
          if (!paste.hadLines.aborted) throw thrown;
          clack.log.warn('That paste has a line break, so none of it was taken. Only one line fits here.', {
            output,
          });
        } finally {
          paste.stop();
        }
      }
    },
  };
}

/**
 * A line break in a paste would pass for Enter, and the next line for the next answer. So the terminal is asked to
 * mark pastes (xterm's bracketed paste mode). `hadLines` aborts at the end of one that had a break.
 */
function watchPaste(): { readonly isUnderWay: boolean; readonly hadLines: AbortSignal; stop(): void } {
  const hadLines = new AbortController();
  let hasBreak = false;
  const onKey = (_: unknown, { name }: { name?: string } = {}): void => {
    if (name === 'paste-start' || name === 'paste-end') paste.isUnderWay = name === 'paste-start' || hasBreak;
    if (paste.isUnderWay && (name === 'return' || name === 'enter')) hasBreak = true;
    if (name === 'paste-end' && hasBreak) setImmediate(() => hadLines.abort());
  };
  const paste = {
    isUnderWay: false,
    hadLines: hadLines.signal,
    stop(): void {
      process.stdin.off('keypress', onKey);
      output.write('\x1b[?2004l');
    },
  };
  process.stdin.on('keypress', onKey);
  output.write('\x1b[?2004h');
  return paste;
}

/** Breaks long lines between words, keeping their indentation, so that clack's bar stays whole. */
function wrapped(text: string, width: number): string {
  const broken = text.split('\n').map((line) => {
    const indent = ' '.repeat(Math.min(/^\s*(?:[-•*] |\d+[.)] )?/.exec(line)![0].length, width / 2));
    const rows = [''];
    for (const word of line.split(/(?<=\S )/)) {
      const row = rows.at(-1)!;
      if (row.trim() !== '' && row.length + word.trimEnd().length > width) rows.push(indent + word);
      else rows[rows.length - 1] = row + word;
    }
    return rows.join('\n');
  });
  return broken.join('\n');
}
