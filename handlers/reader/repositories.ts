import { aside } from './asides.ts';
import { isWordOf, list, matches, rule, spansOf, wordThat } from './grammar.ts';
import { outermost } from './mentions.ts';
import { mostCharacters, tokensOf } from './tokens.ts';
import { functionWord, no, readFrom, writtenTo, yes } from './words.ts';

interface Repository {
  readonly url: string;
  readonly role: 'read-from' | 'written-to';
}

const everyday = rule`${functionWord} | ${yes} | ${no} | ${list('w, o, read, write')}`;

/** A URL, a path, or `owner/name`, but not "and/or", "n/a" or "1/2". */
const isAddress = (word: string): boolean =>
  /[/\\]|\.git$/.test(word) &&
  !word.split('/').every((part) => /^\d+$/.test(part) || isWordOf(everyday, part));

const address = wordThat(isAddress);
const addresses = rule`${address} (${aside}* ${address})*`;
const role = rule`${readFrom} | ${writtenTo}`;
const roles = rule`${role} (and ${role})?`;

const roleFirst = rule`
  (${aside}* (we | you)? (should | can | will)? the? ${roles} (repository | repo)? (is | are | =)? ${aside}* ${addresses})+ ${aside}*`;
const roleLast = rule`(${aside}* ${addresses} ${aside}* (is | are | as | to | =)? the? ${roles})+ ${aside}*`;

/** The repositories that a reply lists, if it states the role of each and says nothing else. */
export function readRepositories(text: string): Repository[] | undefined {
  if (text.length > mostCharacters) return undefined;
  const tokens = tokensOf(text).filter(({ word }) => word !== '<' && word !== '>');
  const words = tokens.map(({ word }) => word);
  const isRoleFirst = matches(roleFirst, { words });
  if (!isRoleFirst && !matches(roleLast, { words })) return undefined;

  const stated = outermost<Repository['role']>([
    ...spansOf(readFrom, { words }).map((span) => ({ value: 'read-from' as const, span })),
    ...spansOf(writtenTo, { words }).map((span) => ({ value: 'written-to' as const, span })),
  ]);
  const roleAt = new Map(stated.map(({ value, span }) => [span[0], value]));
  // Walked from the side on which the roles stand, an address has the roles that were stated last.
  const indexes = isRoleFirst ? [...words.keys()] : [...words.keys()].reverse();
  const repositories: Repository[] = [];
  let [current, isUsed]: [Repository['role'][], boolean] = [[], false];
  for (const at of indexes) {
    const each = roleAt.get(at);
    if (each) [current, isUsed] = [isUsed ? [each] : [...current, each], false];
    if (!isAddress(words[at]!)) continue;
    for (const given of new Set(current)) repositories.push({ url: tokens[at]!.typed, role: given });
    isUsed = true;
  }
  return isRoleFirst ? repositories : repositories.reverse();
}
