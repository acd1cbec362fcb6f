import { pathsAround } from '../../journal/request-id.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { addDuration, isoTime, lastTime, parseDuration, parseTime } from '../../values/iso-time.ts';
import { isObject, toJson } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { acceptParty } from '../../values/party.ts';
import {
  isPostTo,
  isReminderInterval,
  postToShape,
  reminderInterval,
  type Question,
} from '../../values/question.ts';
import { compileSchema } from '../../values/schema.ts';
import { checkSchemaKind } from '../../values/schema-kind.ts';
import { asJsonSchema, isMarked } from '../../values/standard-schema.ts';
import { show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { answerSchemaIn } from '../deployment/schema-code.ts';

const fields = [
  'prompt',
  'options',
  'schema',
  'deadline',
  'onDeadline',
  'remindEvery',
  'postTo',
  'askedOf',
  'replyAs',
  'form',
  'card',
] satisfies (keyof Question)[];

/** Gives the `schema` in a step's data the code that came with the input of its process, or of a caller. */
export function attachAnswerCode({ givenSchemas }: Deployment, run: string, { id, data }: Request): void {
  const schema = answerSchemaIn(data);
  if (isMarked(schema)) givenSchemas.attach(run, ['', ...pathsAround(id)].reverse(), schema);
}

/** What a handler gave to `wait`, checked, with its deadline as a time. */
export function acceptQuestion(given: Question, now: number): Question {
  checkKeys(given, fields, 'wait');
  const named = Array.isArray(given.options) && given.options.some((option) => typeof option === 'string');
  const spelledOut = named
    ? { ...given, options: given.options!.map((id) => (typeof id === 'string' ? { id } : id)) }
    : given;
  const schemas = { schema: asJsonSchema(given.schema), form: asJsonSchema(given.form) };
  checkSchemaKind(schemas.schema);
  const question = toJson(
    Object.assign({}, spelledOut, schemas),
    'the question',
    'INVALID_OUTPUT',
  ) as Question;
  const { prompt, options, schema, deadline, onDeadline, remindEvery, askedOf, replyAs } = question;
  const expect = (holds: boolean, field: keyof Question, expected: string): void => {
    if (!holds)
      throw new ParleyError(
        'INVALID_OUTPUT',
        `wait: expected ${field} to be ${expected}, but found ${show(question[field])}.`,
      );
  };
  expect(prompt === undefined || typeof prompt === 'string', 'prompt', 'text');
  expect(onDeadline === undefined || isObject(onDeadline), 'onDeadline', 'an object');
  expect(remindEvery === undefined || isReminderInterval(remindEvery), 'remindEvery', reminderInterval);
  expect(question.postTo === undefined || isPostTo(question.postTo), 'postTo', postToShape);
  expect(replyAs === undefined || typeof replyAs === 'string', 'replyAs', 'a key');
  const isOption = (option: unknown): boolean => isObject(option) && typeof option.id === 'string';
  expect(
    options === undefined || (Array.isArray(options) && options.every(isOption)),
    'options',
    'a list of { id, label? }',
  );
  if (askedOf !== undefined) acceptParty(askedOf, 'wait: askedOf', 'INVALID_OUTPUT');
  if (schema !== undefined) compileSchema(schema);
  if (deadline === undefined) return question;
  const duration = parseDuration(String(deadline));
  const due = duration ? addDuration(now, duration) : parseTime(String(deadline));
  expect(
    typeof deadline === 'string' && due !== undefined,
    'deadline',
    'an ISO 8601 duration such as "P2D", or a time',
  );
  return { ...question, deadline: isoTime(Math.min(due!, lastTime)) };
}
