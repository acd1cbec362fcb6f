import { enteredValue } from '../../../values/entered-value.ts';
import {
  emptyValue,
  shapeOf,
  withNone,
  type FieldPick,
  type FieldShape,
} from '../../../values/form-schema.ts';
import { isObject, own, type Json, type JsonSchema } from '../../../values/json.ts';
import { h } from './dom.ts';
import {
  group,
  isSame,
  jsonField,
  lineBox,
  orNone,
  pickField,
  typedField,
  withHint,
  type Caption,
  type Field,
} from './fields.ts';
import { listField } from './list-field.ts';
import { timeField } from './time-field.ts';
import { inWords } from './words.ts';

/** Deeper than this, as in a schema that refers to itself, the rest is typed as JSON. */
const deepest = 4;
const mostChips = 5;
const keyboards = new Map<Json | undefined, string>([
  ['email', 'email'],
  ['uri', 'url'],
]);

const numberIn = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;

/**
 * A form for a JSON Schema. What has no control of its own is typed as JSON. No control enforces a rule of the
 * schema, since browsers do that by cutting or dropping what was typed: the server checks them all.
 */
export function schemaForm(root: JsonSchema, label: string): Field {
  function fieldFor(shape: FieldShape, name: string, need: Caption['need'], depth: number): Field {
    let caption: Caption = { label: shape.title ?? name, hint: shape.description, need };
    const picks = withNone(shape);
    if (picks)
      return picks.length > mostChips ? selectField(caption, picks) : pickField(caption, picks, 'chips');
    if (depth > 0 && need === 'required' && shape.type === 'array' && emptyValue(root, shape) !== undefined)
      caption = withHint(caption, 'It may be left empty.');
    const field = controlFor(shape, caption, depth);
    return shape.isNullable && need === 'required' ? orNone(field, 'None', null) : field;
  }

  function controlFor(shape: FieldShape, caption: Caption, depth: number): Field {
    const { schema, type, title } = shape;
    if (type === 'string' && schema.format === 'date-time') return timeField(caption);
    if (type === 'string' || type === 'number' || type === 'integer')
      return typedField(caption, boxFor(shape), (text) => enteredValue(text, type));
    if (depth < deepest && type === 'array' && isObject(schema.items) && !schema.prefixItems) {
      const item = shapeOf(root, schema.items);
      if (item.picks) return pickField(caption, item.picks, 'chips', true);
      const newItem = (): Field =>
        fieldFor(item, item.members.length > 0 ? '' : 'Item', 'required', depth + 1);
      return listField(caption, newItem, numberIn(schema.maxItems) ?? Infinity);
    }
    if (depth < deepest && shape.members.length > 0)
      return objectField(depth === 0 ? { ...caption, label: title ?? '' } : caption, shape, depth);
    return jsonField(caption);
  }

  function objectField(caption: Caption, whole: FieldShape, depth: number): Field {
    const unlisted = whole.members.some(({ isRequired }) => isRequired) ? 'optional' : undefined;
    const members = whole.members.map(({ key, part, isRequired }) => {
      const shape = shapeOf(root, part);
      const field = fieldFor(shape, inWords(key), isRequired ? 'required' : unlisted, depth + 1);
      return { key, field, empty: isRequired ? emptyValue(root, shape) : undefined };
    });
    const elements = members.map(({ field }) => field.element);
    return {
      element: group(caption, h('div', 'members', elements)),
      read(problems) {
        const values = members.map(({ field }) => field.read(problems));
        if (values.every((value) => value === undefined)) return undefined;
        const entries = members.map(({ key, empty }, at) => [
          key,
          values[at] === undefined ? empty : values[at],
        ]);
        return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Json;
      },
      write(given) {
        for (const { key, field } of members) {
          const value = isObject(given) ? own(given, key) : undefined;
          if (value !== undefined) field.write(value);
        }
      },
      partAt: (name) => members.find(({ key }) => key === name)?.field,
    };
  }

  return fieldFor(shapeOf(root, root), label, 'required', 0);
}

function selectField(caption: Caption, picks: readonly FieldPick[]): Field {
  const options = picks.map(({ label }, value) => h('option', { value }, label));
  return typedField(
    caption,
    h('select', {}, h('option', { value: '' }, 'Choose…'), options),
    (index) => ({ value: picks[Number(index)]!.value }),
    (given) => String(picks.findIndex(({ value }) => isSame(value, given))),
  );
}

function boxFor({ schema, type }: FieldShape): HTMLInputElement | HTMLTextAreaElement {
  if (type !== 'string') {
    // `type="number"` drops a comma and turns with the wheel. A phone's keypad may lack the minus and the point.
    const isCount = type === 'integer' && (numberIn(schema.minimum) ?? -1) >= 0;
    return h('input', {
      type: 'text',
      class: 'number',
      inputmode: isCount && 'numeric',
      autocomplete: 'off',
    });
  }
  if (schema.format === 'date') return h('input', { type: 'date' });
  const isProse = schema.format === undefined && (numberIn(schema.maxLength) ?? 0) > 200;
  return isProse ? h('textarea', { rows: 3 }) : lineBox(keyboards.get(schema.format));
}
