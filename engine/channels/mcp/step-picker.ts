// The picker for a task or choice that only a person may do. question-picker.ts has the one for a question.

import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { OpenRequest } from '../../api/run.ts';
import { answerFrom, nothingMore, offerOf, type Answer, type Offer } from '../../present/offer.ts';
import { requestText } from '../../present/request-text.ts';
import { isList, isObject, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { flatForm, type FlatForm } from './flat-fields.ts';

/** A client may accept a form without showing it, so a step with nothing else to fill in has this. */
const done = { type: 'string', title: 'Is it done?', enum: ['yes', 'no'] };

function formOf(offer: Offer): FlatForm | undefined {
  let schema: JsonSchema | undefined = offer.kind === 'output' ? offer.schema : undefined;
  if (offer.kind === 'facts') {
    const properties = Object.fromEntries(offer.facts.map((name) => [name, {}]));
    schema = { type: 'object', properties, required: offer.facts };
  }
  return isObject(schema) ? flatForm(schema, ['done']) : undefined;
}

function fieldsOf(offer: Offer): { readonly properties: JsonObject; readonly required: readonly string[] } {
  if (offer.kind !== 'branches') {
    const { fields = [], required = [] } = formOf(offer) ?? {};
    const properties = Object.fromEntries(fields);
    return required.length > 0
      ? { properties, required }
      : { properties: { ...properties, done }, required: ['done'] };
  }
  const branches = offer.branches.map(({ id, name, alias }) => ({ const: id, title: name || alias }));
  const choice = offer.multiple
    ? { type: 'array', title: 'Your choice', items: { type: 'string', anyOf: branches } }
    : { type: 'string', title: 'Your choice', oneOf: branches };
  return offer.adHoc
    ? { properties: { choice, done: { ...done, title: nothingMore } }, required: [] }
    : { properties: { choice }, required: ['choice'] };
}

export function stepPickerFor(step: OpenRequest): ElicitRequestFormParams {
  const { heading, lines } = requestText(step);
  const requestedSchema = { type: 'object', ...fieldsOf(offerOf(step)) };
  return {
    mode: 'form',
    message: [heading, ...lines].join('\n'),
    requestedSchema,
  } as ElicitRequestFormParams;
}

/** None if what was filled in does not say that the step is done. `problems` gains the entries that cannot be read. */
export function stepAnswerIn(step: OpenRequest, content: JsonObject, problems: string[]): Answer | undefined {
  const offer = offerOf(step);
  const isDone = content.done === 'yes';
  if (offer.kind === 'branches') {
    const { choice } = content;
    const picks = (isList(choice) ? choice : [choice]).filter((id) => typeof id === 'string').filter(Boolean);
    return picks.length > 0 || (offer.adHoc && isDone) ? answerFrom(offer, { pick: picks }) : undefined;
  }
  const form = formOf(offer);
  const data = form?.read(content, problems);
  if (form?.required.length) return data === undefined ? undefined : answerFrom(offer, { data });
  return isDone ? answerFrom(offer, { data: data ?? (form && {}) }) : undefined;
}
