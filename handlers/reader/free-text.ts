import { aside } from './asides.ts';
import { matches, occursIn, rule } from './grammar.ts';
import { clausesOf, nonAnswerIn } from './non-answers.ts';
import { wordingOf } from './question.ts';
import { likely, none, plain, type Reading } from './reading.ts';
import { mostCharacters, wordsOf } from './tokens.ts';
import { afterwards, apology, assent, laughter, no, yes } from './words.ts';

const nothingSaid = rule`(${aside} | ${apology} | ${laughter} | ...)*`;
const onlyYesOrNo = rule`(${aside} | ${yes} | ${assent} | ${no})+`;
const inQuotes = /^["“]([^"“”]+)["”]$/;

/** Any text is an answer, unless it plainly answers nothing. In quotes, even such words are one. */
export function readFreeText(reply: string, question: string): Reading<string> {
  const text = reply.trim();
  const reading = readUnquoted(text, question);
  const quoted = reading.kind === 'plain' ? undefined : inQuotes.exec(text)?.[1]!.trim();
  return quoted ? plain(quoted) : reading;
}

function readUnquoted(text: string, question: string): Reading<string> {
  const words = wordsOf(text);
  const clauses = clausesOf(words);
  const nonAnswer = nonAnswerIn(clauses);
  if (nonAnswer?.kind === 'none' && nonAnswer.gap === 'away') return nonAnswer;

  if (text.length > mostCharacters) return plain(text);
  if (matches(nothingSaid, { words })) return none('blank');
  if (matches(onlyYesOrNo, { words }) && wordingOf(question).isOpenEnded) return none('yes or no');

  const content = clauses.findIndex(({ hasContent }) => hasContent);
  if (content >= 0) {
    // "I don't know, I am new here" and "I don't know, try Lisbon" look alike.
    const isDoubted = clauses.slice(0, content).some(({ isOutright }) => isOutright);
    return isDoubted ? likely(text) : plain(text);
  }
  // "Ask the team lead" can be what somebody wants done.
  if (clauses.length === 1 && clauses[0]!.finding === 'referral') return likely(text);
  // "I'll look tonight" answers "When can you look at it?".
  const isPutOff = nonAnswer?.kind === 'none' && nonAnswer.gap === 'later';
  if (isPutOff && occursIn(afterwards, { words }) && wordingOf(question).has('when')) return likely(text);
  return nonAnswer ?? plain(text);
}

/** Whether a text only says that somebody does not know, will not say or is away. "Why not?" could be a title. */
export function withholdsAnswer(text: string): boolean {
  const clauses = text.length > mostCharacters ? [] : clausesOf(wordsOf(text));
  return (
    clauses.some(({ isOutright, finding }) => isOutright && finding !== 'referral') &&
    !clauses.some(({ hasContent }) => hasContent)
  );
}

/** Whether it has only function words and these, and so names nothing: "that one", or "the act". */
export function namesNothing(text: string, generic: ReadonlySet<string>): boolean {
  const words = wordsOf(text).filter((word) => !generic.has(word));
  return text.length <= mostCharacters && !clausesOf(words).some(({ hasContent }) => hasContent);
}
