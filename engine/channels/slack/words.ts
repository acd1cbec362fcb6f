import { RunQuestions } from '../../present/posting/run-questions.ts';
import type { PostedQuestion } from '../../present/posting/thread.ts';
import { requestText } from '../../present/request-text.ts';
import { isObject, nestedIn } from '../../values/json.ts';
import type { SlackMessage } from './conversations.ts';
import type { Workspace } from './workspace.ts';

/** What a message says to this question, without a mention of Parley or a quote of the question at its start. */
export async function wordsOf(
  { text = '', blocks }: SlackMessage,
  { thread, post }: PostedQuestion,
  { engine, conversations }: Workspace,
): Promise<string> {
  const [address = '', member] = /^\s*<@(\w+)(?:\|[^<>]*)?>[\s,:]*/.exec(text) ?? [];
  const isToParley = member !== undefined && member === (await conversations.self());
  const nameOf = (id: string): string => engine.people.withAccount('slack', id)?.id ?? id;
  const words = writtenText(withEmoji(isToParley ? text.slice(address.length) : text, blocks), nameOf);
  const [, quote, below] = /^>([^\n]*)\n\s*(\S[^]*)$/.exec(words) ?? [];
  if (quote === undefined) return words;
  const questions = await RunQuestions.read(engine, thread.run, 'slack');
  // Any other quote stays. Without it, a "yes" under a quoted option could take the recommended one.
  return quote.trim() === requestText(questions.asPosted(post)).title.trim() ? below! : words;
}

/**
 * A message's raw text as its author saw it. Markup stays, since `~now~ tonight` does not say "now tonight".
 * `nameOf` gives what a mention of a member stands for.
 */
function writtenText(raw: string, nameOf: (member: string) => string): string {
  return raw
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
      if (target.startsWith('@')) return `@${nameOf(target.slice(1))}`;
      if (target.startsWith('#')) return `#${label || target.slice(1)}`;
      if (target.startsWith('!')) return label || `@${target.slice(1)}`;
      // Slack makes a link of `example.org` by itself. Any other label could hide where the link leads.
      const isTyped = [target, target.replace(/^(https?:\/\/|mailto:|tel:)/, '')].includes(label ?? target);
      return isTyped ? (label ?? target) : `${label} (${target})`;
    })
    .replace(/&(amp|lt|gt);/g, (_, name: string) => (name === 'amp' ? '&' : name === 'lt' ? '<' : '>'));
}

/** The raw text names each emoji, so ❌ would pick an option `x`. The message's blocks have the characters. */
function withEmoji(raw: string, blocks: readonly object[] = []): string {
  const characters = new Map<string, string>();
  for (const piece of nestedIn(blocks)) {
    if (!isObject(piece) || piece.type !== 'emoji' || typeof piece.unicode !== 'string') continue;
    const points = piece.unicode.split('-').map((digits) => parseInt(digits, 16));
    const tone = typeof piece.skin_tone === 'number' ? `:skin-tone-${piece.skin_tone}:` : '';
    if (points.every((point) => point >= 0 && point <= 0x10ffff))
      characters.set(`:${piece.name as string}:${tone}`, String.fromCodePoint(...points));
  }
  // The longest first, as a name with a skin tone begins with the name alone.
  const names = [...characters.keys()].sort((one, other) => other.length - one.length);
  return names.reduce((text, name) => text.replaceAll(name, characters.get(name)!), raw);
}
