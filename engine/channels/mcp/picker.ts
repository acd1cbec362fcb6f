import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { CompleteOptions, Parley } from '../../api/parley.ts';
import type { OpenRequest } from '../../api/run.ts';
import { outlineOf } from '../../journal/outline.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import {
  answerFrom,
  somethingElse,
  taskOffer,
  type OutputOffer,
  type ReplyOffer,
} from '../../present/offer.ts';
import { isQuestion, personFor } from '../../present/open-requests.ts';
import { passingText } from '../../present/request-text.ts';
import { ParleyError } from '../../values/errors.ts';
import { problemInWords } from '../../values/form-problems.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import { asRemote } from '../../values/party.ts';
import type { Reply } from '../../values/reply.ts';
import { flatForm, type FlatForm } from './flat-fields.ts';
import { stepAnswerIn, stepPickerFor } from './step-picker.ts';
import type { Call } from './tool.ts';

/** What the client reports. Only `content` is sure to come from the person. */
export interface Picked {
  readonly action: 'accept' | 'decline' | 'cancel';
  readonly content?: unknown;
}

type QuestionOffer = ReplyOffer | OutputOffer;

function formOf(offer: QuestionOffer): FlatForm | undefined {
  if (offer.kind === 'output') return flatForm(offer.schema!, []);
  return offer.form === undefined ? undefined : flatForm(offer.form, ['option', 'text', 'decline']);
}

/** No field has a default, which a client could accept without showing it. */
export function pickerFor(question: OpenRequest): ElicitRequestFormParams {
  if (!isQuestion(question)) return stepPickerFor(question);
  const offer = taskOffer(question);
  const form = formOf(offer);
  const fields = Object.fromEntries(form?.fields ?? []);
  const requestedSchema =
    offer.kind === 'reply'
      ? { type: 'object', properties: replyFields(offer, fields) }
      : { type: 'object', properties: fields, required: form!.required };
  return { mode: 'form', message: question.prompt!, requestedSchema } as ElicitRequestFormParams;
}

function replyFields({ picks, ownWords, form }: ReplyOffer, formFields: JsonObject): JsonObject {
  const oneOf = picks.map(({ id, label }) => ({ const: id, title: label }));
  const besides = ownWords === 'other' ? somethingElse : 'Or in your own words';
  const title = picks.length === 0 && form === undefined ? 'Your answer' : besides;
  return {
    ...(oneOf.length > 0 && { option: { type: 'string', title: 'Your choice', oneOf } }),
    ...formFields,
    ...(ownWords !== 'none' && { text: { type: 'string', title } }),
    decline: { type: 'boolean', title: 'I decline to answer' },
  };
}

function isBlank(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === undefined || value === null || (isList(value) && value.length === 0);
}

/** What was filled in, as the question's output. None if nothing was. */
function filledIn(offer: QuestionOffer, content: JsonObject, problems: string[]): object | undefined {
  const form = formOf(offer);
  const isFormTouched = [...(form?.fields.keys() ?? [])].some((name) => !isBlank(own(content, name)));
  const data = isFormTouched ? form!.read(content, problems) : undefined;
  const [pick, words] = [content.option, content.text].map((part) =>
    typeof part === 'string' && !isBlank(part) ? part : undefined,
  );
  // A question's own schema may have fields of these names.
  const entered =
    offer.kind === 'reply' ? { pick, words, data, declines: content.decline === true } : { data };
  return answerFrom(offer, entered)?.output;
}

function outputOf(
  offer: QuestionOffer,
  { action, content }: Picked,
  isTrusted: boolean,
  problems: string[],
): object | undefined {
  if (action === 'accept') return filledIn(offer, isObject(content) ? content : {}, problems);
  if (!isTrusted || offer.kind !== 'reply') return undefined;
  return action === 'decline' ? { declined: true } : { silent: true };
}

const withoutReply = { accept: 'came back empty', decline: 'was declined', cancel: 'was cancelled' };

/** How the agent gets an answer to a question that a picker has left open. */
export const otherWays = 'Show the person its prompt and answerWith, which says how they can answer.';

/** The one place where this channel records a person's word. It gives the reason if nothing was recorded. */
export async function recordPicked(
  { engine, options }: Pick<Call, 'engine' | 'options'>,
  run: string,
  request: string,
  picked: Picked,
): Promise<string | undefined> {
  const { parley } = engine;
  const open = (await parley.get(run)).open.find((each) => each.id === request);
  // A picker's user is taken for the one who was asked first, and must not pass for the one who has it now.
  if (open?.passed) return `What the picker gave was not taken. ${passingText(open.passed)}`;
  const content = picked.action === 'accept' && isObject(picked.content) ? picked.content : {};
  const staysOpen = `The picker ${withoutReply[picked.action]}, perhaps without being shown. That is not the person's word, so ${request} stays open. ${otherWays}`;
  const problems: string[] = [];
  const notTaken = (): string =>
    `What the picker gave was not taken, so ${request} stays open. Tell the person why, and call again for a new picker. ${problems.join(' ')}`;
  if (open && !isQuestion(open)) {
    const answer = stepAnswerIn(open, content, problems);
    if (problems.length > 0) return notTaken();
    if (answer) return record(parley, run, request, { ...answer, by: asRemote(personFor(open)) });
    return content.done === 'no'
      ? `The person says that ${request} is not done, so it stays open.`
      : staysOpen;
  }
  // The journal has a question that has closed since, and a late answer is to be journalled too.
  const question = open ?? new RequestHistory(await outlineOf(engine.pages(run))).questionOf(request);
  if (question === undefined) return `What the picker gave was not taken: ${request} is no longer open.`;
  const offer = taskOffer(question);
  const output = outputOf(offer, picked, options.picker?.isTrusted === true, problems);
  if (output === undefined) return open && staysOpen;
  // The run would take a reply whose data does not fit, and spend its follow-up on a typo.
  const { data, declined } = output as Reply;
  if (offer.kind === 'reply' && data !== undefined && problems.length === 0) {
    const found = await engine.checkForm(run, request, data);
    problems.push(...found.map((problem) => problemInWords(offer.form!, problem)));
  }
  if (problems.length > 0 && !(offer.kind === 'reply' && declined)) return open && notTaken();
  // Silence is nobody's word. Where an agent was asked, naming the person has the run refuse it.
  const isNobodys = picked.action === 'cancel' && question.askedOf?.kind !== 'agent';
  return record(parley, run, request, { output, by: isNobodys ? undefined : asRemote(personFor(question)) });
}

async function record(
  parley: Parley,
  run: string,
  request: string,
  answer: CompleteOptions,
): Promise<string | undefined> {
  try {
    await parley.complete(run, request, { ...answer, wait: false });
    return undefined;
  } catch (error) {
    if (
      !(error instanceof ParleyError) ||
      (error.details.request === undefined && error.code !== 'FORBIDDEN')
    )
      throw error;
    return `What the picker gave was not taken: ${error.message}`;
  }
}
