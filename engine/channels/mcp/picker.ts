import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { OpenRequest } from '../../api/run.ts';
import { isQuestion } from '../../present/open-requests.ts';
import { inOwnWords, takesOwnWords } from '../../present/own-words.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import { flatForm, type FlatForm } from './flat-fields.ts';
import type { Call } from './tool.ts';

/** What the client reports. Only `content` is sure to come from the person. */
export interface Picked {
  readonly action: 'accept' | 'decline' | 'cancel';
  readonly content?: unknown;
}

type Asked = Pick<OpenRequest, 'schema' | 'form' | 'askedOf' | 'options' | 'card'>;

function formOf({ schema, form }: Asked): FlatForm | undefined {
  const shape = schema ?? form;
  const taken = schema === undefined ? ['option', 'text', 'decline'] : [];
  return shape === undefined ? undefined : flatForm(shape, taken);
}

/** No field has a default, which a client could accept without showing it. */
export function pickerFor(question: OpenRequest): ElicitRequestFormParams {
  const { prompt, options = [], schema, card } = question;
  const form = formOf(question);
  const takesReply = schema === undefined;
  const oneOf = options.map(({ id, label }) => ({ const: id, title: label || id }));
  const isAlone = options.length === 0 && form === undefined;
  const besides = card?.other ? 'Something else, in my own words' : 'Or in your own words';
  const requestedSchema = {
    type: 'object',
    properties: {
      ...(takesReply && oneOf.length > 0 && { option: { type: 'string', title: 'Your choice', oneOf } }),
      ...Object.fromEntries(form?.fields ?? []),
      ...(takesReply &&
        takesOwnWords(question) && { text: { type: 'string', title: isAlone ? 'Your answer' : besides } }),
      ...(takesReply && { decline: { type: 'boolean', title: 'I decline to answer' } }),
    },
    ...(!takesReply && { required: form!.required }),
  };
  return { mode: 'form', message: prompt!, requestedSchema } as ElicitRequestFormParams;
}

function isBlank(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === undefined || value === null || (isList(value) && value.length === 0);
}

/** What was filled in, as the question's output. None if nothing was. */
function filledIn(question: Asked, content: JsonObject): object | undefined {
  const form = formOf(question);
  const isFormTouched = [...(form?.fields.keys() ?? [])].some((name) => !isBlank(own(content, name)));
  const data = isFormTouched ? form!.read(content) : undefined;
  if (question.schema !== undefined) return data as object | undefined;
  // Words beside a pick may qualify it, so the judge gets both.
  const text = [content.option, content.text]
    .filter((part): part is string => typeof part === 'string' && !isBlank(part))
    .join('\n');
  if (content.decline === true) return { declined: true, ...(text !== '' && { text }) };
  if (text === '') return data === undefined ? undefined : { data };
  return { ...(isBlank(content.option) ? inOwnWords(question, text) : { text }), data };
}

function outputOf(question: Asked, { action, content }: Picked, isTrusted: boolean): object | undefined {
  if (action === 'accept') return filledIn(question, isObject(content) ? content : {});
  // A question with a schema of its own takes neither a decline nor silence.
  if (!isTrusted || question.schema !== undefined) return undefined;
  return action === 'decline' ? { declined: true } : { silent: true };
}

const withoutReply = { accept: 'came back empty', decline: 'was declined', cancel: 'was cancelled' };

/** How the agent gets an answer to a question that a picker has left open. */
export const otherWays = 'Show the person its prompt and answerWith, which says how they can answer.';

/** The one place where this channel records a person's word. It gives the reason if nothing was recorded. */
export async function recordPicked(
  { parley, options }: Pick<Call, 'parley' | 'options'>,
  run: string,
  request: string,
  picked: Picked,
): Promise<string | undefined> {
  const open = (await parley.get(run)).open.find((each) => each.id === request && isQuestion(each));
  // The journal has a question that has closed since, and a late answer is to be journalled too.
  const question =
    open ??
    (await parley.journal(run))
      .filter((entry) => entry.type === 'asked')
      .findLast((entry) => entry.request === request);
  if (question === undefined)
    throw new ParleyError('UNKNOWN_REQUEST', `run ${run} has put no such question.`);
  const output = outputOf(question, picked, options.picker === 'trusted');
  if (output === undefined) {
    const what = `The picker ${withoutReply[picked.action]}, perhaps without being shown.`;
    return open && `${what} That is not the person's word, so ${request} stays open. ${otherWays}`;
  }
  const { askedOf } = question;
  // Silence is nobody's word. Where an agent was asked, naming the person has the run refuse it.
  const isNobodys = picked.action === 'cancel' && askedOf?.kind !== 'agent';
  try {
    const by = isNobodys ? undefined : ({ kind: 'person', id: askedOf?.id } as const);
    await parley.complete(run, request, { output, by, wait: false });
    return undefined;
  } catch (error) {
    if (!(error instanceof ParleyError) || error.details.request === undefined) throw error;
    return `What the picker gave was not taken: ${error.message}`;
  }
}
