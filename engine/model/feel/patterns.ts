import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import type { Evaluation } from './limits.ts';

/** Nothing if the pattern or a flag is not valid. */
export function patternOf(text: string, flags: string | null): RegExp | undefined {
  const given = new Set(flags);
  // The flag x, which JavaScript lacks, drops white space outside square brackets.
  const source = given.delete('x') ? text.replace(/(\\\S|\[(?:\\.|[^\]\\])*\])|\s/g, '$1') : text;
  if (![...given].every((flag) => 'smi'.includes(flag))) return undefined;
  try {
    return new RegExp(source, `gu${[...given].join('')}`);
  } catch {
    return undefined;
  }
}

export function split(input: string, pattern: RegExp, evaluation: Evaluation): string[] {
  return pieces(input, pattern, evaluation, () => []);
}

/** In the replacement, `$1` is a group, `$0` the whole match, and `\$` and `\\` are those signs. */
export function replaced(
  input: string,
  pattern: RegExp,
  replacement: string,
  evaluation: Evaluation,
): string {
  // Every second part is one of those.
  const parts = replacement.split(/(\$\d+|\\[$\\])/);
  if (parts.some((part, at) => at % 2 === 0 && /[$\\]/.test(part))) {
    const why = `the replacement ${show(replacement)} has a $ or \\ that stands for nothing`;
    throw new Fault('wrong', why, () => ' Put a backslash before it.');
  }
  const fill = (match: RegExpMatchArray): string[] =>
    parts.map((part, at) => {
      if (at % 2 === 0) return part;
      return part.startsWith('$') ? group(match, part.slice(1)) : part.slice(1);
    });
  return pieces(input, pattern, evaluation, fill).join('');
}

/** `$12` is the twelfth group if there is one, and else the first with a 2 after it. */
function group(match: RegExpMatchArray, digits: string): string {
  const length = digits.length > 1 && Number(digits.slice(0, 2)) < match.length ? 2 : 1;
  return (match[Number(digits.slice(0, length))] ?? '') + digits.slice(length);
}

/** The text between the matches of a pattern, with whatever `between` puts in place of each match. */
function pieces(
  input: string,
  pattern: RegExp,
  evaluation: Evaluation,
  between: (match: RegExpMatchArray) => string[],
): string[] {
  if (''.search(pattern) === 0)
    throw new Fault('wrong', `the pattern ${show(pattern.source)} matches empty text`);
  const parts: string[] = [];
  let from = 0;
  for (const match of input.matchAll(pattern)) {
    for (const part of [input.slice(from, match.index), ...between(match)])
      parts.push(evaluation.built(part));
    from = match.index + match[0].length;
  }
  parts.push(input.slice(from));
  return parts;
}
