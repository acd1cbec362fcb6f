import type { OpenRequest, Option } from '../../../api/run.ts';
import { inOwnWords, takesOwnWords } from '../../../present/own-words.ts';
import { typedValue } from '../../../values/form-schema.ts';
import type { Json } from '../../../values/json.ts';
import { h, type Child } from './dom.ts';
import { FieldProblem, jsonField, pickField, typedField, type Field } from './fields.ts';
import { schemaForm } from './schema-form.ts';
import { capitalized, inWords } from './words.ts';

/** What `complete` takes. */
export interface Answer {
  readonly output?: Json;
  readonly choice?: Json;
}

export interface AnswerForm {
  readonly fields: Child;
  readonly verb: string;
  read(): Answer;
}

/** Whether what comes back is a reply, which may also be a decline. */
export function takesReply({ prompt, schema }: OpenRequest): boolean {
  return prompt !== undefined && schema === undefined;
}

export function answerForm(request: OpenRequest): AnswerForm {
  const { kind, schema, facts } = request;
  if (takesReply(request)) return replyForm(request);
  if (facts) return factsForm(facts);
  if (kind === 'choice') return choiceForm(request);
  if (kind === 'condition') return { fields: [], verb: 'It holds now', read: () => ({}) };
  if (kind === 'timer') return { fields: [], verb: 'The time has come', read: () => ({}) };
  const isEvent = kind !== 'task';
  const verb = isEvent ? `Send the ${kind}` : request.prompt === undefined ? 'Mark as done' : 'Send answer';
  const label = isEvent ? 'Payload' : 'Output';
  const field = schema === undefined ? jsonField({ label, need: 'optional' }) : schemaForm(schema, label);
  const fields =
    schema === undefined ? h('details', 'extra', h('summary', {}, 'Add data'), field.element) : field.element;
  return { fields, verb, read: () => ({ output: field.read() ?? (schema === undefined ? undefined : {}) }) };
}

function replyForm(request: OpenRequest): AnswerForm {
  const { options = [], form, card } = request;
  const hasOptions = options.length > 0;
  const words = typedField(
    { label: 'Your answer', need: form === undefined || hasOptions ? 'required' : 'optional' },
    h('textarea', { rows: 3 }),
  );
  const picks = options.map((option) => ({
    value: option.id,
    label: optionLabel(option, card?.recommended),
  }));
  const other = { value: null, label: h('strong', 'other', 'Something else, in my own words') };
  const offered = takesOwnWords(request) ? [...picks, other] : picks;
  const picked = hasOptions ? pickField({ label: 'Options' }, offered, 'cards') : undefined;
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
      const typed = words.element.hidden ? undefined : (words.read() as string | undefined);
      const spoken = typed === undefined ? { text: picked?.read() ?? undefined } : inOwnWords(request, typed);
      const reply = { ...spoken, data: data?.read() };
      const said = Object.entries(reply).filter(([, value]) => value !== undefined);
      if (said.length > 0) return { output: Object.fromEntries(said) as Json };
      if (picked && words.element.hidden) throw new FieldProblem('Pick an option first.', picked.element);
      throw new FieldProblem('Give an answer first.', (picked ? words : (data ?? words)).element);
    },
  };
}

function optionLabel({ id, label, cost, hardToUndo }: Option, recommended: string | undefined): Child {
  return [
    h('strong', {}, label || id),
    id === recommended && h('span', 'badge recommended', 'Recommended'),
    hardToUndo === true && h('span', 'badge stale', 'Hard to undo'),
    cost && h('span', 'detail', `Cost: ${cost}`),
    typeof hardToUndo === 'string' &&
      hardToUndo &&
      h('span', 'detail caution', `Hard to undo: ${hardToUndo}`),
  ];
}

function choiceForm({ branches = [], multiple }: OpenRequest): AnswerForm {
  const picks = branches.map(({ id, name, target }) => ({
    value: id,
    label: h('strong', {}, capitalized(name) || target),
  }));
  const field = pickField({ label: multiple ? 'Pick all that apply' : 'Pick one' }, picks, 'cards', multiple);
  return {
    fields: field.element,
    verb: 'Confirm',
    read() {
      const choice = field.read();
      if (choice === undefined) throw new FieldProblem('Pick a branch first.', field.element);
      return { choice };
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
      return { output: Object.fromEntries(entries) };
    },
  };
}
