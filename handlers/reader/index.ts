// Reads replies in everyday English, for the bundled processes. It is synchronous and pure.
// `words.ts` has the vocabulary, `grammar.ts` the notation of the rules, `question.ts` what is taken from
// the question, and each other file one kind of answer.

export { readDate } from './dates.ts';
export { namesNothing, readFreeText, withholdsAnswer } from './free-text.ts';
export { readName } from './names.ts';
export { setsCondition } from './non-answers.ts';
export { readNumber } from './numbers.ts';
export { isYesOrNo, readOption, type Offer } from './options.ts';
export { hasValue, likely, mapReading, none, plain, type Gap, type Reading } from './reading.ts';
export { readRepositories } from './repositories.ts';
export { bareYesOrNo, confirms, readYesOrNo } from './yes-or-no.ts';
