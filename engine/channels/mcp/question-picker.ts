// The picker for a question. step-picker.ts has the one for a task or choice.

import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { OpenRequest } from '../../api/run.ts';
import {
  answerFrom,
  somethingElse,
  taskOffer,
  type ReplyOffer,
  type TaskOffer,
} from '../../present/offer.ts';
import { isList, own, type Json, type JsonObject } from '../../values/json.ts';
import { flatForm, type FlatForm } from './flat-fields.ts';

function formOf(offer: TaskOffer): FlatForm | undefined {
  if (offer.kind === 'output') return flatForm(offer.schema!, []);
  return offer.form === undefined ? undefined : flatForm(offer.form, ['option', 'text', 'decline']);
}

/** No field has a default, which a client could accept without showing it. */
export function questionPickerFor(question: OpenRequest): ElicitRequestFormParams {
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
export function filledIn(offer: TaskOffer, content: JsonObject, problems: string[]): object | undefined {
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
