import {
  nothingMore,
  somethingElse,
  type BranchOffer,
  type Entered,
  type Offer,
  type OfferedPick,
  type ReplyOffer,
} from '../../../present/offer.ts';
import { typedValue } from '../../../values/form-schema.ts';
import { isList, type JsonSchema } from '../../../values/json.ts';
import { h, type Child } from './dom.ts';
import { FieldProblem, jsonField, pickField, typedField, type Field } from './fields.ts';
import { schemaForm } from './schema-form.ts';
import { capitalized, inWords } from './words.ts';

export interface AnswerForm {
  readonly fields: Child;
  readonly verb: string;
  /** Throws a `FieldProblem` unless the entries come to an answer. */
  read(): Entered;
}

export function answerForm(offer: Offer): AnswerForm {
  switch (offer.kind) {
    case 'reply':
      return replyForm(offer);
    case 'output':
      return dataForm(offer.isQuestion ? 'Send answer' : 'Mark as done', 'Output', offer.schema);
    case 'branches':
      return choiceForm(offer);
    case 'facts':
      return factsForm(offer.facts);
    case 'message':
    case 'signal':
      return dataForm(`Send the ${offer.kind}`, 'Payload');
    case 'condition':
      return { fields: [], verb: 'It holds now', read: () => ({}) };
    case 'timer':
      return { fields: [], verb: 'The time has come', read: () => ({}) };
  }
}

function dataForm(verb: string, label: string, schema?: JsonSchema): AnswerForm {
  const field = schema === undefined ? jsonField({ label, need: 'optional' }) : schemaForm(schema, label);
  const fields =
    schema === undefined ? h('details', 'extra', h('summary', {}, 'Add data'), field.element) : field.element;
  return { fields, verb, read: () => ({ data: field.read() ?? (schema === undefined ? undefined : {}) }) };
}

function replyForm({ picks, ownWords, form }: ReplyOffer): AnswerForm {
  const hasPicks = picks.length > 0;
  const words = typedField(
    { label: 'Your answer', need: form === undefined || hasPicks ? 'required' : 'optional' },
    h('textarea', { rows: 3 }),
  );
  const cards = picks.map((pick) => ({ value: pick.id, label: pickLabel(pick) }));
  const other = { value: null, label: h('strong', 'other', somethingElse) };
  const offered = ownWords === 'none' ? cards : [...cards, other];
  const picked = hasPicks ? pickField({ label: 'Options' }, offered, 'cards') : undefined;
  const data = form === undefined ? undefined : schemaForm(form, 'Answer');
  if (picked) {
    words.element.hidden = true;
    picked.element.addEventListener('change', () => (words.element.hidden = picked.read() !== null));
  }
  const fields: readonly (Field | undefined)[] = picked ? [picked, words, data] : [data, words];
  return {
    fields: fields.map((field) => field?.element),
    verb: 'Send answer',
    read() {
      const entered = {
        words: words.element.hidden ? undefined : (words.read() as string | undefined),
        pick: (picked?.read() ?? undefined) as string | undefined,
        data: data?.read(),
      };
      if (Object.values(entered).some((value) => value !== undefined)) return entered;
      if (picked && words.element.hidden) throw new FieldProblem('Pick an option first.', picked.element);
      throw new FieldProblem('Give an answer first.', (picked ? words : (data ?? words)).element);
    },
  };
}

function pickLabel({ label, isRecommended, isHardToUndo, details }: OfferedPick): Child {
  const isUnexplained = isHardToUndo && !details.some(({ isWarning }) => isWarning);
  return [
    h('strong', {}, label),
    isRecommended && h('span', 'badge recommended', 'Recommended'),
    isUnexplained && h('span', 'badge stale', 'Hard to undo'),
    details.map(({ text, isWarning }) => h('span', isWarning ? 'detail caution' : 'detail', text)),
  ];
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
    typedField({ label: inWords(name) }, h('input', { autocapitalize: 'off' }), typedValue),
  );
  const hint =
    'A decision table chooses from these facts; leave out any that the run has already. Numbers, true and false count as such; in quotes, they are text.';
  return {
    fields: [h('p', 'hint', hint), fields.map(({ element }) => element)],
    verb: 'Decide',
    read() {
      const entries = fields.flatMap((field, index) => {
        const value = field.read();
        return value === undefined ? [] : [[names[index]!, value] as const];
      });
      return { data: Object.fromEntries(entries) };
    },
  };
}
