import { digest } from '../../values/digest.ts';
import { emptyValue, shapeOf, type FieldShape } from '../../values/form-schema.ts';
import { isList, isObject, type Json, type JsonSchema } from '../../values/json.ts';
import { controlOf, type Control } from './controls.ts';

export interface Field extends Control {
  /** Its block's id. When rows are added, Slack keeps what was typed under the same id. */
  readonly id: string;
  readonly label: string;
  readonly isRequired: boolean;
}

type Values = ReadonlyMap<Field, Json>;

/** A schema, or a part of one, as inputs. */
export interface Form {
  readonly fields: readonly Field[];
  /** Nothing, if all its inputs were left empty. */
  valueFrom(values: Values): Json | undefined;
  /** The reverse. */
  valuesIn(value: Json | undefined): (readonly [Field, Json])[];
  /** The input for a place in that value, and whether it is for exactly that place. */
  fieldAt(path: readonly string[], values: Values): { readonly field: Field; readonly isExact: boolean };
}

interface Place {
  readonly path: readonly string[];
  readonly label: string;
  readonly isNeeded: boolean;
}

/** A modal takes 100 blocks. */
const mostFields = 90;
const deepest = 3;

const hasInputs = ({ type, picks, alternatives, members }: FieldShape): boolean =>
  type === 'object' && !picks && alternatives.length === 0 && members.length > 0;

/** An object's members are inputs of their own, and a list of objects has `rows` of them, as far as they fit. */
export function formOf(root: JsonSchema, rows: number): Form {
  let left = mostFields - 1;

  function formAt(shape: FieldShape, place: Place): Form {
    const { members, schema } = shape;
    if (place.path.length >= deepest) return inputAt(shape, place);
    if (hasInputs(shape) && members.length - 1 <= left) return objectAt(shape, place);
    const item = shape.type === 'array' && !shape.picks ? shapeOf(root, schema.items) : undefined;
    const count = Math.min(Math.max(rows, Number(schema.minItems ?? 0)), Number(schema.maxItems ?? Infinity));
    const hasRows = item && hasInputs(item) && count >= 1 && count * item.members.length - 1 <= left;
    return hasRows && place.path.length + 1 < deepest ? listAt(item, count, place) : inputAt(shape, place);
  }

  function inputAt(shape: FieldShape, { path, label, isNeeded }: Place): Form {
    const control = controlOf(root, shape);
    const field: Field = {
      ...control,
      id: digest(...path),
      label: label || (shape.title ?? 'Answer'),
      hint: [control.hint, shape.description].filter(Boolean).join(' ') || undefined,
      isRequired: isNeeded && emptyValue(root, shape) === undefined,
    };
    return {
      fields: [field],
      valueFrom: (values) => values.get(field),
      valuesIn: (value) => (value === undefined ? [] : [[field, value]]),
      fieldAt: (inner) => ({ field, isExact: inner.length === 0 }),
    };
  }

  function objectAt({ members }: FieldShape, { path, label, isNeeded }: Place): Form {
    left -= members.length - 1;
    const inner = members.map(({ key, part, isRequired }) => {
      const shape = shapeOf(root, part);
      const name = `${label && `${label} › `}${shape.title ?? key}`;
      const form = formAt(shape, { path: [...path, key], label: name, isNeeded: isNeeded && isRequired });
      return { key, form, empty: isRequired ? emptyValue(root, shape) : undefined };
    });
    const fields = inner.flatMap(({ form }) => form.fields);
    return {
      fields,
      valueFrom(values) {
        if (!fields.some((field) => values.has(field))) return undefined;
        const entries = inner.map(({ key, form, empty }) => {
          const value = form.valueFrom(values);
          return [key, value === undefined ? empty : value] as const;
        });
        return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
      },
      valuesIn: (value) =>
        inner.flatMap(({ key, form }) =>
          isObject(value) && Object.hasOwn(value, key) ? form.valuesIn(value[key]) : [],
        ),
      fieldAt: ([first, ...rest], values) =>
        inner.find(({ key }) => key === first)?.form.fieldAt(rest, values) ?? {
          field: fields[0]!,
          isExact: false,
        },
    };
  }

  function listAt(item: FieldShape, count: number, { path, label }: Place): Form {
    left -= count - 1;
    const all = Array.from({ length: count }, (_, at) =>
      formAt(item, { path: [...path, String(at)], label: `${label || 'Entry'} ${at + 1}`, isNeeded: false }),
    );
    const fields = all.flatMap((row) => row.fields);
    const filled = (values: Values): Form[] => all.filter((row) => row.valueFrom(values) !== undefined);
    return {
      fields,
      valueFrom: (values) =>
        filled(values).length > 0 ? filled(values).map((row) => row.valueFrom(values)!) : undefined,
      valuesIn: (value) => all.flatMap((row, at) => (isList(value) ? row.valuesIn(value[at]) : [])),
      fieldAt: ([first, ...rest], values) =>
        filled(values)[Number(first)]?.fieldAt(rest, values) ?? { field: fields[0]!, isExact: false },
    };
  }

  return formAt(shapeOf(root, root), { path: [], label: '', isNeeded: true });
}
