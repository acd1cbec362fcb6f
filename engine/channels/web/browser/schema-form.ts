import { shapeOf, type FieldPick, type FieldShape } from '../../../values/form-schema.ts';
import { isObject, type Json, type JsonObject, type JsonSchema } from '../../../values/json.ts';
import { h } from './dom.ts';
import {
  FieldProblem,
  group,
  jsonField,
  listField,
  pickField,
  typedField,
  type Caption,
  type Field,
} from './fields.ts';
import { inWords } from './words.ts';

/** Deeper than this, as in a schema that refers to itself, the rest is typed as JSON. */
const deepest = 4;
const mostChips = 5;
const inputTypes = new Map<Json | undefined, string>([
  ['date', 'date'],
  ['date-time', 'datetime-local'],
  ['email', 'email'],
  ['uri', 'url'],
]);

const numberIn = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;

/** A form for a JSON Schema. What has no control of its own is typed as JSON; the server has the last word. */
export function schemaForm(root: JsonSchema, label: string): Field {
  function fieldFor(shape: FieldShape, name: string, need: Caption['need'], depth: number): Field {
    const { schema, type, title, description, picks } = shape;
    const caption = { label: title ?? name, hint: description, need };
    if (picks)
      return picks.length > mostChips ? selectField(caption, picks) : pickField(caption, picks, 'chips');
    if (type === 'string') return textField(caption, schema);
    if (type === 'number' || type === 'integer') {
      const [min, max] = [numberIn(schema.minimum), numberIn(schema.maximum)];
      const range = type === 'number' ? { step: 'any', min, max } : { min: min && Math.ceil(min), max };
      return typedField(caption, h('input', { type: 'number', ...range }), Number);
    }
    if (depth < deepest && type === 'array' && isObject(schema.items)) {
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
      return { key, field, isRequired, isList: shape.type === 'array', label: shape.title ?? inWords(key) };
    });
    return {
      element: group(
        caption,
        h(
          'div',
          'members',
          members.map(({ field }) => field.element),
        ),
      ),
      read() {
        const values = members.map(({ field }) => field.read());
        if (values.every((value) => value === undefined)) return undefined;
        const entries = members.flatMap(({ key, field, isRequired, isList, label: name }, index) => {
          const value = values[index];
          if (value !== undefined) return [[key, value] as const];
          if (isRequired && !isList) throw new FieldProblem(`“${name}” is needed.`, field.element);
          return isRequired ? [[key, []] as const] : [];
        });
        return Object.fromEntries(entries);
      },
    };
  }

  return fieldFor(shapeOf(root, root), label, 'required', 0);
}

function selectField(caption: Caption, picks: readonly FieldPick[]): Field {
  const options = picks.map(({ label }, value) => h('option', { value }, label));
  const select = h('select', {}, h('option', { value: '' }, 'Choose…'), options);
  return typedField(caption, select, (index) => picks[Number(index)]!.value);
}

function textField(caption: Caption, schema: JsonObject): Field {
  const type = inputTypes.get(schema.format) ?? 'text';
  const lengths = { minlength: numberIn(schema.minLength), maxlength: numberIn(schema.maxLength) };
  if (type === 'text' && (lengths.maxlength ?? 0) > 200)
    return typedField(caption, h('textarea', { rows: 3, ...lengths }));
  const control = h('input', { type, ...lengths, autocapitalize: 'off' });
  return typedField(caption, control, (text) =>
    type === 'datetime-local' ? new Date(text).toISOString() : text,
  );
}
