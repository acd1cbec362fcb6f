import type { EarlierReply } from '../../../present/earlier-reply.ts';
import {
  nothingMore,
  somethingElse,
  type BranchOffer,
  type Entered,
  type Offer,
  type OfferedPick,
  type ReplyOffer,
} from '../../../present/offer.ts';
import { enteredValue } from '../../../values/entered-value.ts';
import { emptyValue, shapeOf } from '../../../values/form-schema.ts';
import { isList, type JsonSchema } from '../../../values/json.ts';
import { button, h, type Child } from './dom.ts';
import {
  FieldProblem,
  isPlainEnter,
  jsonField,
  lineBox,
  orNone,
  pickField,
  typedField,
  type Field,
} from './fields.ts';
import { FormCheck, type CheckData } from './form-check.ts';
import { schemaForm } from './schema-form.ts';
import { capitalized, inWords } from './words.ts';

export interface AnswerForm {
  readonly fields: Child;
  readonly verb: string;
  /** Throws a `FieldProblem` unless the entries come to an answer. */
  read(): Entered | Promise<Entered>;
  /** Starts a follow-up from what the same person replied before. */
  resume?(earlier: EarlierReply): void;
}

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

/** Enter sends from a box of one line, as it does from an `input`, unless a list has taken the key. */
function sendingOnEnter(field: Field): Field {
  field.element.addEventListener('keydown', (event) => {
    if (!isPlainEnter(event) || event.defaultPrevented || !(event.target instanceof HTMLTextAreaElement))
      return;
    event.preventDefault();
    event.target.form?.requestSubmit();
  });
  return field;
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

/** An untouched form is no reply, so where an empty list or object is one, there is a box to say so. */
function replyFields(form: JsonSchema, hasPicks: boolean): Field {
  const field = sendingOnEnter(schemaForm(form, 'Answer'));
  const shape = shapeOf(form, form);
  const empty = emptyValue(form, shape);
  const isWhole = shape.members.every(({ key, isRequired }) => !isRequired || key in Object(empty));
  if (!empty || !isWhole || hasPicks) return field;
  return orNone(field, isList(empty) ? 'The list is empty' : 'Nothing to fill in', empty);
}

function replyForm({ picks, ownWords, form }: ReplyOffer, check: CheckData): AnswerForm {
  const hasPicks = picks.length > 0;
  const words = typedField(
    { label: 'Your answer', need: form === undefined || hasPicks ? 'required' : 'optional' },
    h('textarea', { rows: 3 }),
  );
  const cards = picks.map((pick) => ({ value: pick.id, label: pickLabel(pick) }));
  const other = { value: null, label: h('strong', 'other', somethingElse) };
  const offered = ownWords === 'none' ? cards : [...cards, other];
  const picked = hasPicks ? pickField({ label: 'Options' }, offered, 'cards') : undefined;
  const data = form === undefined ? undefined : replyFields(form, hasPicks);
  const checked = data && new FormCheck(data, check);
  if (picked) {
    words.element.hidden = true;
    picked.element.addEventListener('change', () => (words.element.hidden = picked.read() !== null));
  }
  const fields: readonly (Field | undefined)[] = picked ? [picked, words, data] : [data, words];
  const entries = (): string => JSON.stringify(fields.map((field) => field?.read()));
  /** What `resume` filled in, until the person has been told that sending it again is unlikely to help. */
  let resumed: string | undefined;
  const writeWords = (text: string): void => {
    words.write(text);
    picked?.write(null);
    words.element.hidden = false;
  };
  return {
    fields: fields.map((field) => field?.element),
    verb: 'Send answer',
    async read() {
      const entered = {
        data: await checked?.read(),
        words: words.element.hidden ? undefined : (words.read() as string | undefined),
        pick: (picked?.read() ?? undefined) as string | undefined,
      };
      const place = (picked ? words : (data ?? words)).element;
      if (Object.values(entered).every((value) => value === undefined)) {
        if (picked && words.element.hidden) throw new FieldProblem('Pick an option first.', picked.element);
        throw new FieldProblem('Give an answer first.', place);
      }
      if (resumed !== entries()) return entered;
      resumed = undefined;
      throw new FieldProblem('This is what you sent before. Change it, or send again to stand by it.', place);
    },
    resume({ words: text, data: values }) {
      if (values !== undefined) data?.write(values);
      if (text !== undefined && ownWords !== 'none' && !data) writeWords(text);
      if (text === undefined || !data) resumed = entries();
      if (text === undefined || ownWords === 'none' || !data) return;
      // Sent again beside a form that has been put right, unclear words would put that in doubt too.
      const putBack = (): void => {
        writeWords(text);
        said.remove();
        words.element.querySelector('textarea')!.focus();
      };
      const quote = h('q', { dir: 'auto' }, text);
      const said = h(
        'p',
        'hint earlier',
        'You wrote ',
        quote,
        ' ',
        button('Edit these words', putBack, 'quiet'),
      );
      words.element.before(said);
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
