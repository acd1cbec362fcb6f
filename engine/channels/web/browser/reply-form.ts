import { somethingElse, type OfferedPick, type ReplyOffer } from '../../../present/offer.ts';
import { emptyValue, shapeOf } from '../../../values/form-schema.ts';
import { isList, type JsonSchema } from '../../../values/json.ts';
import { button, h, type Child } from './dom.ts';
import {
  FieldProblem,
  orNone,
  pickField,
  sendingOnEnter,
  typedField,
  type AnswerForm,
  type Field,
} from './fields.ts';
import { FormCheck, type CheckData } from './form-check.ts';
import { schemaForm } from './schema-form.ts';

/** An untouched form is no reply, so where an empty list or object is one, there is a box to say so. */
function replyFields(form: JsonSchema, hasPicks: boolean): Field {
  const field = sendingOnEnter(schemaForm(form, 'Answer'));
  const shape = shapeOf(form, form);
  const empty = emptyValue(form, shape);
  const isWhole = shape.members.every(({ key, isRequired }) => !isRequired || key in Object(empty));
  if (!empty || !isWhole || hasPicks) return field;
  return orNone(field, isList(empty) ? 'The list is empty' : 'Nothing to fill in', empty);
}

export function replyForm({ picks, ownWords, form }: ReplyOffer, check: CheckData): AnswerForm {
  const hasPicks = picks.length > 0;
  const words = typedField(
    form === undefined || hasPicks
      ? { label: 'Your answer', need: 'required' }
      : { label: 'Your answer', need: 'optional', hint: 'For a remark, or if the form above does not fit.' },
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
