import { ParleyError } from '../../engine/index.ts';
import { isObject } from '../../engine/values/json.ts';
import { isPostTo, isReminderInterval, postToShape, reminderInterval } from '../../engine/values/question.ts';
import { compileSchema } from '../../engine/values/schema.ts';
import { checkSchemaKind } from '../../engine/values/schema-kind.ts';
import { didYouMean, foldName, listOf, show } from '../../engine/values/wording.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import { durationProblems } from '../wording.ts';
import { hasWords, isAnswer, optionsOf, schemaOf } from './answers.ts';

/** What is wrong with input that conforms to its schema. */
export function checkInput(input: DiscussionInput): string[] {
  const problems = [...kindProblems(input), ...optionProblems(input), ...rememberProblems(input)];
  problems.push(...durationProblems('deadline', input.deadline, 'PT2H'));
  if (input.postTo !== undefined && !isPostTo(input.postTo))
    problems.push(`postTo: expected ${postToShape}, but found ${show(input.postTo)}`);
  if (input.remindEvery !== undefined && !isReminderInterval(input.remindEvery))
    problems.push(`remindEvery: expected ${reminderInterval}, but found ${show(input.remindEvery)}`);
  const broken = schemaFault(input);
  if (input.default && !hasWords(input.default.statedIn)) {
    problems.push('default.statedIn: expected the place that states the default, but found blank text');
  }
  if (broken) return [...problems, broken];
  for (const field of ['recommend', 'default'] as const) {
    const problem = input[field] && answerProblem(input, input[field].option);
    if (problem) problems.push(`${field}.option: ${problem}`);
  }
  return problems;
}

function kindProblems({ open, question, schema, candidates, options }: DiscussionInput): string[] {
  if (open && question !== undefined) {
    return ['question: expected either "question" or "open" (the harness question), but found both'];
  }
  if (open) return schema === undefined ? [] : ['schema: expected none with "open", which has its own form'];
  if (!hasWords(question)) return [`question: expected some text, but found ${show(question)}`];
  return candidates && !options
    ? ['candidates: expected "options" with "question", but found "candidates"']
    : [];
}

function rememberProblems({ remember, id }: DiscussionInput): string[] {
  if (!remember) return [];
  if (id === undefined) return ['remember: expected an "id" to remember the answer by, but found none'];
  if (!hasWords(remember.scope))
    return [`remember.scope: expected some text, but found ${show(remember.scope)}`];
  return durationProblems('remember.for', remember.for, 'P30D');
}

function optionProblems({ options }: DiscussionInput): string[] {
  if (!options) return [];
  const problems: string[] = [];
  const ids = new Map<string, number>();
  options.forEach(({ id }, index) => {
    const folded = foldName(id);
    if (!hasWords(id)) problems.push(`options[${index}].id: expected some text, but found ${show(id)}`);
    else if (!ids.has(folded)) ids.set(folded, index);
    else problems.push(clash(`options[${index}].id`, id, ids.get(folded)));
  });
  options.forEach(({ label }, index) => {
    const other = label === undefined ? index : (ids.get(foldName(label)) ?? index);
    if (other !== index) problems.push(clash(`options[${index}].label`, label, other));
  });
  return problems;
}

function clash(field: string, name: unknown, other: number | undefined): string {
  return `${field}: expected a name of its own, but found ${show(name)}, which is the id of options[${other}]`;
}

function schemaFault(input: DiscussionInput): string | undefined {
  const schema = schemaOf(input);
  if (schema === undefined) return undefined;
  if (!isObject(schema) && schema !== true)
    return `schema: expected a JSON Schema, but found ${show(schema)}`;
  try {
    checkSchemaKind(schema);
    compileSchema(schema);
    return undefined;
  } catch (thrown) {
    if (thrown instanceof ParleyError) return `schema: ${thrown.message}`;
    throw thrown;
  }
}

function answerProblem(input: DiscussionInput, option: unknown): string | undefined {
  const found = `but found ${show(option)}`;
  if (input.open && !input.open.includes('harness')) {
    return hasWords(option) ? undefined : `expected the repository to write to, ${found}`;
  }
  if (isAnswer(input, option)) return undefined;
  const ids = optionsOf(input).map(({ id }) => id);
  if (ids.length > 0) {
    return `expected ${listOf(ids)}, ${found}.${typeof option === 'string' ? didYouMean(option, ids) : ''}`;
  }
  return `expected ${schemaOf(input) ? 'an answer that conforms to "schema"' : 'some text'}, ${found}`;
}
