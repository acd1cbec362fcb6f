import { foldName } from '../../engine/values/wording.ts';
import type { DiscussionData } from './data.ts';

/** A letter or digit of a script that puts spaces between words. In the others each character stands alone. */
const letter = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]`;
/** A word, with joins as in "can't", "3.5" and "eu-west-1", or any other one character. */
const tokenPattern = String.raw`(?:${letter})+(?:['’.-](?:${letter})+)*|\S`;
/** Built on first use, as V8 takes a millisecond over these classes. */
let token: RegExp | undefined;

/**
 * The passage of the reply that a judge quotes, as it was typed. Case and spacing may differ, but it has to
 * be whole words: "now" is not in "I don't know".
 */
export function passageIn(reply: string, quote: unknown): string | undefined {
  if (typeof quote !== 'string' || !/[\p{L}\p{N}]/u.test(quote)) return undefined;
  token ??= new RegExp(tokenPattern, 'gu');
  const [typed, quoted] = [[...reply.matchAll(token)], [...quote.matchAll(token)]];
  const lines = onLines(typed);
  const at = lines.indexOf(onLines(quoted));
  if (at < 0) return undefined;
  const first = lines.slice(0, at).split('\n').length - 1;
  const last = typed[first + quoted.length - 1]!;
  return reply.slice(typed[first]!.index, last.index + last[0].length);
}

/** Whether some reply has these words. What a judge has put in its own is not to be shown as the person's. */
export function wasTyped(text: string, { exchange = [] }: DiscussionData): boolean {
  return exchange.some(
    ({ answered = '' }) => answered.trim() === text || passageIn(answered, text) !== undefined,
  );
}

/** Each token between line breaks, so that a search for text finds only whole tokens. */
function onLines(tokens: readonly RegExpExecArray[]): string {
  return `\n${tokens.map(([text]) => foldName(text)).join('\n')}\n`;
}
