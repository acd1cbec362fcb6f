import { nothingMore, type BranchOffer, type Entered, type Offer } from '../../../present/offer.ts';
import { enteredValue } from '../../../values/entered-value.ts';
import { emptyValue, shapeOf } from '../../../values/form-schema.ts';
import { isList, type JsonSchema } from '../../../values/json.ts';
import { capitalized } from '../../../values/wording.ts';
import { h } from './dom.ts';
import {
  FieldProblem,
  jsonField,
  lineBox,
  pickField,
  sendingOnEnter,
  typedField,
  type AnswerForm,
} from './fields.ts';
import { FormCheck, type CheckData } from './form-check.ts';
import { replyForm } from './reply-form.ts';
import { schemaForm } from './schema-form.ts';
import { inWords } from './words.ts';

export function answerForm(offer: Offer, check: CheckData): AnswerForm {
  switch (offer.kind) {
    case 'reply':
      return replyForm(offer, check);
    case 'output': {
      const verb = offer.isQuestion ? 'Send answer' : 'Mark as done';
      return offer.schema === undefined ? extraForm(verb, 'Output') : outputForm(verb, offer.schema, check);
    }
    case 'branches':
      return choiceForm(offer);
    case 'facts':
      return factsForm(offer.facts);
    case 'message':
    case 'signal':
      return extraForm(`Send the ${offer.kind}`, 'Payload');
    case 'condition':
      return { fields: [], verb: 'It holds now', read: () => ({}) };
    case 'timer':
      return { fields: [], verb: 'The time has come', read: () => ({}) };
  }
}

function extraForm(verb: string, label: string): AnswerForm {
  const field = jsonField({ label, need: 'optional' });
  const checked = new FormCheck(field);
  return {
    fields: h('details', 'extra', h('summary', {}, 'Add data'), field.element),
    verb,
    read: async () => ({ data: await checked.read() }),
  };
}

function outputForm(verb: string, schema: JsonSchema, check: CheckData): AnswerForm {
  const field = sendingOnEnter(schemaForm(schema, 'Output'));
  const checked = new FormCheck(field, check);
  return {
    fields: field.element,
    verb,
    read: async () => ({ data: await checked.read(emptyValue(schema, shapeOf(schema, schema)) ?? {}) }),
    resume: ({ data }) => data !== undefined && field.write(data),
  };
}

function choiceForm({ branches, multiple, adHoc }: BranchOffer): AnswerForm {
  const picks = branches.map(({ id, name, target, details }) => ({
    value: id,
    label: [h('strong', {}, capitalized(name) || target), details.map((text) => h('span', 'detail', text))],
  }));
  // Finishing is a pick of its own, so that a form that was sent untouched ends nothing.
  const finish = { value: null, label: h('strong', 'other', nothingMore) };
  const label = adHoc ? 'Pick what is to be done next' : multiple ? 'Pick all that apply' : 'Pick one';
  const field = pickField({ label }, adHoc ? [...picks, finish] : picks, 'cards', multiple);
  return {
    fields: field.element,
    verb: 'Confirm',
    read() {
      const pick = field.read();
      if (pick === undefined)
        throw new FieldProblem(`Pick a ${adHoc ? 'step' : 'branch'} first.`, field.element);
      if (!isList(pick) || !pick.includes(null)) return { pick: pick as Entered['pick'] };
      if (pick.length > 1) throw new FieldProblem('Pick steps or finish, but not both.', field.element);
      return { pick: [] };
    },
  };
}

function factsForm(names: readonly string[]): AnswerForm {
  const fields = names.map((name) =>
    sendingOnEnter(typedField({ label: inWords(name) }, lineBox(), (text) => enteredValue(text))),
  );
  const checks = fields.map((field) => new FormCheck(field));
  const hint =
    'A decision table chooses from these facts; leave out any that the run has already. Numbers, true and false count as such; in quotes, they are text.';
  return {
    fields: [h('p', 'hint', hint), fields.map(({ element }) => element)],
    verb: 'Decide',
    async read() {
      const values = await Promise.all(checks.map((each) => each.read()));
      const entries = names.map((name, index) => [name, values[index]] as const);
      return { data: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
    },
  };
}
