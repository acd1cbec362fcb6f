// Which question a comment is for. An issue has no threads, so this goes by what its author could see when they wrote
// it, on GitHub's own clock. The result is then the same whenever, and by whichever worker, the comment is read.

import type { PostedQuestion } from '../../present/posting/thread.ts';
import type { Comment } from './issues.ts';
import { tagOf, tagsIn, type Marker } from './marker.ts';
import type { Words } from './own-words.ts';

/** A question on the issue. Without `own` it is another store's, such as that of a second job in a workflow. */
export interface Shown {
  readonly comment: Comment;
  readonly marker: Marker;
  readonly own?: PostedQuestion;
}

export type Aim =
  | { readonly at: Shown }
  /** It may be for any of these, or it names a question that is not here. */
  | { readonly among: readonly Shown[] }
  | undefined;

export interface Reading {
  readonly comment: Comment;
  readonly words: Words;
  /** The questions above it. */
  readonly shown: readonly Shown[];
  readonly isAsked: (question: Shown) => boolean;
  /** The id of the author's comment before this one, or 0. */
  readonly previous: number;
}

/** After this, a comment is not taken for a late reply to a question that anybody could answer. */
const lateForAnybody = 10 * 60_000;

export function aimOf({ comment, words, shown, isAsked, previous }: Reading): Aim {
  const asked = shown.filter(isAsked);
  const open = asked.filter((question) => wasOpen(question, comment.createdAt));
  const withTags = (tags: readonly string[]): Shown[] =>
    shown.filter(({ marker }) => tags.includes(tagOf(marker.mark)));

  // Among hundreds of questions, two may have the same tag.
  const oneOf = (tagged: readonly Shown[]): Aim =>
    only(tagged) ?? only(tagged.filter((each) => open.includes(each))) ?? { among: open };

  const written = tagsIn(words.own);
  if (written.length > 0) return written.length === 1 ? oneOf(withTags(written)) : { among: open };
  const tagged = withTags(tagsIn(words.quoted));
  if (tagged.length > 0) return oneOf(tagged);
  const quoting = asked.filter((question) => isQuoteOf(words.quoted, question.comment.body));
  const quoted = only(quoting.filter((each) => open.includes(each))) ?? only(quoting);
  if (quoted) return quoted;
  if (open.length > 0) return only(open) ?? { among: open };

  // Their first comment after a question that has closed may be a late reply. Any further one is just a comment.
  const last = asked.at(-1);
  if (last === undefined || last.comment.id < previous) return undefined;
  const isRecent =
    last.marker.to !== undefined || comment.createdAt - last.comment.updatedAt < lateForAnybody;
  return isRecent ? { at: last } : undefined;
}

function only(questions: readonly Shown[]): Aim {
  return questions.length === 1 ? { at: questions[0]! } : undefined;
}

function wasOpen({ comment, marker, own }: Shown, at: number): boolean {
  if (marker.openUntil === 0) return comment.updatedAt > at;
  // Another store's question may have been left behind by a job that was killed.
  return own !== undefined || at < marker.openUntil;
}

/** Markup is left aside, as a quote may be of the source or of what GitHub showed. */
function isQuoteOf(quoted: string, body: string): boolean {
  const letters = (text: string): string => text.replaceAll('&nbsp;', '').replace(/[^\p{L}\p{N}]/gu, '');
  const sought = letters(quoted);
  return sought.length >= 8 && letters(body).includes(sought);
}
