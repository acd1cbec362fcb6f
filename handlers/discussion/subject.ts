import type { Option } from '../../engine/index.ts';
import type { JsonSchema } from '../../engine/values/json.ts';
import { capitalized } from '../../engine/values/wording.ts';
import { preconditions } from '../../schemas/discussion-parts.ts';
import { isRepositoryList, optionsOf, schemaOf } from './answers.ts';
import type { DiscussionData, Field, Precondition, Values } from './data.ts';
import { decidedValues, fieldsOf, isDecided } from './decided.ts';

/** The question now being asked: a precondition while there is one, and then the caller's. */
export interface Subject {
  readonly precondition?: Precondition;
  readonly open: readonly Field[];
  readonly question: string;
  readonly options: readonly Option[];
  readonly schema?: JsonSchema;
  /** The repositories are open, and the known list could settle them. */
  readonly confirmable?: boolean;
}

export const confirmOption: Option = Object.freeze({ id: 'confirm', label: 'Yes, these are right' });

export const preconditionQuestions: Readonly<Record<Precondition, string>> = {
  process: 'Which process and step does this work belong to?',
  role: 'Which role am I acting in, and which is yours?',
  context: 'What do I need to know, and what has already been decided?',
};

/** Outermost first. One that somebody has answered never comes back, whoever lists it again. */
export function undeterminedIn({ undetermined, clarified }: DiscussionData): Precondition[] {
  if (!undetermined) return [];
  return preconditions.filter((name) => undetermined.includes(name) && clarified?.[name] === undefined);
}

/** The caller's question is next, and earlier records answer all of it. */
export function needsNoAsking(data: DiscussionData): boolean {
  return isDecided(data) && undeterminedIn(data).length === 0;
}

/** What has been settled of the caller's question, earlier or now. */
export function valuesOf(data: DiscussionData): Values {
  return { ...decidedValues(data), ...data.settled };
}

export function subjectOf(data: DiscussionData): Subject {
  const [precondition] = undeterminedIn(data);
  if (precondition) {
    const question = data.first?.question ?? preconditionQuestions[precondition];
    return { precondition, open: [precondition], question, options: [] };
  }
  const values = valuesOf(data);
  const open = fieldsOf(data).filter((field) => !(field in values));
  if (!data.open) {
    return { open, question: data.question ?? '', options: optionsOf(data), schema: schemaOf(data) };
  }
  const asked = open.length > 0 ? open : data.open;
  const confirmable = asked.includes('repositories') && isRepositoryList(data.knownRepositories);
  const where = confirmable
    ? 'are the listed repositories right?'
    : 'which repositories do I read and write?';
  if (!asked.includes('harness')) {
    const question = capitalized(where);
    return { open, question, options: confirmable ? [confirmOption] : [], confirmable };
  }
  const question = `Which harness should I set up${asked.includes('repositories') ? `, and ${where}` : '?'}`;
  return { open, question, options: optionsOf(data), confirmable };
}

export function questionsAfter(data: DiscussionData): number {
  const waiting = undeterminedIn(data).length;
  return (data.moreQuestions ?? 0) + (waiting > 0 && isDecided(data) ? waiting - 1 : waiting);
}
