import type { Option } from '../../engine/index.ts';
import { foldName } from '../../engine/values/wording.ts';

const digit = /\p{N}/u;
const position = /^(?:option ?|#)?(\d+)[.)]?$/;
const quoted = /^["'“«](.*)["'”»]$/;
const fullStop = /[.!。]$/;

/** Options are not numbered where a number could mean two of them, as with the ids "2", "4" and "8". */
export function isNumbered(options: readonly Option[]): boolean {
  const misleads = (name: string | undefined, index: number): boolean => {
    if (name === undefined || !digit.test(name)) return false;
    const named = numberIn(foldName(name)) - 1;
    return named !== index && options[named] !== undefined;
  };
  return !options.some(({ id, label }, index) => misleads(id, index) || misleads(label, index));
}

function numberIn(folded: string): number {
  return Number(position.exec(folded)?.[1]);
}

/** Folded text without the full stop and the quotes that a person may put around a word. */
export function bare(folded: string): string {
  return folded.replace(fullStop, '').replace(quoted, '$1').trim();
}

/** The one option whose id or label is the whole text. */
export function namedIn(text: string, options: readonly Option[]): Option | undefined {
  const exact = options.find(({ id }) => id === text);
  if (exact) return exact;
  const typed = foldName(text);
  for (const form of new Set([typed, bare(typed)])) {
    if (form === '') break;
    const named = options.filter(
      ({ id, label }) => foldName(id) === form || (label !== undefined && foldName(label) === form),
    );
    if (named.length > 0) return named.length === 1 ? named[0] : undefined;
  }
  return undefined;
}

/** The one option that the text plainly picks: by its id, its label or its number. */
export function pickedIn(text: string, options: readonly Option[]): Option | undefined {
  return (
    namedIn(text, options) ??
    (digit.test(text) && isNumbered(options) ? options[numberIn(bare(foldName(text))) - 1] : undefined)
  );
}

/** Whether the text is an answer that was read back, given once more. */
export function repeats(text: string, answer: unknown): boolean {
  return typeof answer === 'string' && namedIn(text, [{ id: answer }]) !== undefined;
}
