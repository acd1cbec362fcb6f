import { compilePattern } from '../../values/schema-pattern.ts';

/** A class, an escape, the opening of a group, a count, or one character. */
const pieces =
  /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\.|\((?:\?<?[=!]|\?:|\?<\w+>)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;

const usualCharacters = [
  'a',
  'A',
  '1',
  ...Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)),
  '\n',
  '\t',
];
const longest = 1_000;

/**
 * Texts that may match a pattern: the shortest, and one that is stretched towards `length`. Lookarounds and
 * backreferences are passed over, so the caller has to test them.
 */
export function patternExamples(pattern: string, length: number): string[] {
  const shortest = textFor(pattern, 0);
  return [shortest, textFor(pattern, Math.min(length, longest) - shortest.length)];
}

/** Of alternatives it takes the first. The earliest repetitions that can grow make up the `lacking` characters. */
function textFor(pattern: string, lacking: number): string {
  const rest = (pattern.match(pieces) ?? []).toReversed();
  const sequence = (): string => {
    let text = '';
    for (let piece = rest.pop(); piece !== undefined && piece !== ')'; piece = rest.pop()) {
      if (piece === '|') {
        const before = lacking;
        sequence();
        lacking = before;
        break;
      }
      const inner = piece.startsWith('(') ? sequence() : characterFor(piece);
      const once = /^\(\?<?[=!]/.test(piece) ? '' : inner;
      const counts = countsIn(rest.at(-1) ?? '');
      if (counts) rest.pop();
      const [least, most] = counts ?? [1, 1];
      const more = once === '' || lacking <= 0 ? 0 : Math.min(most - least, Math.ceil(lacking / once.length));
      lacking -= more * once.length;
      text = (text + once.repeat(Math.min(least + more, longest))).slice(0, longest);
    }
    return text;
  };
  return sequence();
}

function countsIn(piece: string): [least: number, most: number] | undefined {
  if (/^[*+?]/.test(piece)) return [Number(piece[0] === '+'), piece[0] === '?' ? 1 : Infinity];
  const [, least, most = least] = /^\{(\d+)(?:,(\d*))?\}/.exec(piece) ?? [];
  return least === undefined ? undefined : [Number(least), most === '' ? Infinity : Number(most)];
}

function characterFor(piece: string): string {
  if (/^(?:[$^]|\\[bBk1-9])$/.test(piece)) return '';
  if (!/^[[\\.]/.test(piece)) return piece;
  const named = [...piece.matchAll(/\\(?:u|x)\{?([\da-f]{2,5})/gi)].map(([, code]) =>
    String.fromCodePoint(Number.parseInt(code!, 16)),
  );
  try {
    const wanted = compilePattern(`^${piece}$`);
    return [...usualCharacters, ...named, ...Array.from(piece)].find((each) => wanted.test(each)) ?? '';
  } catch {
    return '';
  }
}
