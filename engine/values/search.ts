import { foldName } from './wording.ts';

export const longestSearch = 200;

const folded = (text: string): string =>
  foldName(text)
    .normalize('NFD')
    .replace(/\p{Diacritic}(?<=\p{M})/gu, '');

/**
 * What a search means wherever there is one: each of its words is somewhere in the texts, whatever the order,
 * letter case and accents. No character is special, and an empty search fits everything.
 */
export function searchFor(search: string): (texts: readonly (string | undefined)[]) => boolean {
  const words = folded(search).split(' ').filter(Boolean);
  return (texts) => {
    if (words.length === 0) return true;
    const all = folded(texts.join(' '));
    return words.every((word) => all.includes(word));
  };
}
