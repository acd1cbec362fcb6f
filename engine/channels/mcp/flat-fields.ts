import { enteredValue, tooManyDigits } from '../../values/entered-value.ts';
import { emptyValue, shapeOf, type FieldPick, type FieldShape } from '../../values/form-schema.ts';
import { isObject, own, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';

/** A schema as the flat fields that elicitation allows, and the way back from what was filled in. */
export interface FlatForm {
  readonly fields: ReadonlyMap<string, JsonObject>;
  readonly required: readonly string[];
  /** Why an entry cannot arrive as it was made is added to `problems`. */
  read(content: JsonObject, problems: string[]): Json | undefined;
}

type Reader = FlatForm['read'];

/** How many entries of a list of objects get fields. A list that needs more is typed as JSON. */
const rows = 3;
const deepest = 3;
const formats: readonly Json[] = ['email', 'uri', 'date', 'date-time'];

/** `taken` are field names that the form already has. Nothing is filled in beforehand, not even a default. */
export function flatForm(root: JsonSchema, taken: readonly string[]): FlatForm {
  const fields = new Map<string, JsonObject>();
  const required: string[] = [];

  function lay(part: unknown, path: readonly string[], above: string, isNeeded: boolean): Reader {
    const shape = shapeOf(root, part);
    const { schema, members } = shape;
    const item = shapeOf(root, schema.items);
    const title = `${above} ${shape.title ?? path.at(-1) ?? ''}`.trim();
    if (isObject(schema.properties) && path.length < deepest) {
      const heading =
        path.length === 0 ? '' : /^\d+$/.test(path.at(-1)!) ? `${above} ${path.at(-1)}:` : `${title}:`;
      const readers = members.map(({ key, part: inner, isRequired }) => {
        const member = shapeOf(root, inner);
        // A flat field has no box for "None", so there too a required one may be left empty.
        const empty = !isRequired ? undefined : member.isNullable ? null : emptyValue(root, member);
        const mustBeFilled =
          isRequired && (empty === undefined || (isObject(member.schema.properties) && empty !== null));
        return { key, empty, read: lay(inner, [...path, key], heading, isNeeded && mustBeFilled) };
      });
      return (content, problems) => {
        const values = readers.map(({ read }) => read(content, problems));
        if (values.every((value) => value === undefined)) return undefined;
        const entries = readers.map(({ key, empty }, at) => [
          key,
          values[at] === undefined ? empty : values[at],
        ]);
        return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonObject;
      };
    }
    if (
      isObject(item.schema.properties) &&
      path.length < deepest - 1 &&
      Number(schema.minItems ?? 0) <= rows
    ) {
      const readers = Array.from({ length: rows }, (_, row) =>
        lay(schema.items, [...path, `${row + 1}`], title, false),
      );
      return (content, problems) => {
        const filled = readers.map((read) => read(content, problems)).filter((value) => value !== undefined);
        return filled.length > 0 ? filled : undefined;
      };
    }
    let name = path.join('.') || 'answer';
    while (taken.includes(name) || fields.has(name) || name in Object.prototype) name = `data.${name}`;
    const plain = plainField(shape, item);
    const label = `${title || 'Answer'}${plain ? '' : ' (as JSON)'}`;
    fields.set(name, { ...(plain ?? { type: 'string' }), ...picked(schema, 'description'), title: label });
    if (isNeeded) required.push(name);
    return (content, problems) => {
      const value = own(content, name);
      if (value === '' || value === null) return undefined;
      if (shape.type === 'boolean' && (value === 'yes' || value === 'no')) return value === 'yes';
      // The client has made a number of the digits, and one this large may have lost some on the way.
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        problems.push(`${label}: This number ${tooManyDigits}`);
      if (typeof value !== 'string' || (plain && plain.type !== 'number' && plain.type !== 'integer'))
        return value;
      if (value.trim() === '') return undefined;
      const entry = enteredValue(value, shape.type === 'string' ? undefined : shape.type);
      if (entry.problem !== undefined) problems.push(`${label}: ${entry.problem}`);
      return entry.problem === undefined ? entry.value : value;
    };
  }

  const read = lay(root, [], '', true);
  return { fields, required, read };
}

function plainField({ schema, type, picks }: FieldShape, item: FieldShape): JsonObject | undefined {
  const { format } = schema;
  // A client may draw a boolean as a check box, and send false for one that nobody has touched.
  if (type === 'boolean') return { type: 'string', enum: ['yes', 'no'] };
  if (picks) return isWords(picks) ? { type: 'string', ...listed(picks, 'oneOf') } : undefined;
  if (type === 'number' || type === 'integer') return { type, ...picked(schema, 'minimum', 'maximum') };
  if (type === 'string') {
    const isKnownFormat = format !== undefined && formats.includes(format);
    return { type, ...picked(schema, 'minLength', 'maxLength'), ...(isKnownFormat && { format }) };
  }
  if (type === 'array' && item.picks && isWords(item.picks)) {
    const items = { type: 'string', ...listed(item.picks, 'anyOf') };
    return { type, items, ...picked(schema, 'minItems', 'maxItems') };
  }
  return undefined;
}

const isWords = (picks: readonly FieldPick[]): boolean =>
  picks.every(({ value }) => typeof value === 'string');

/** Elicitation has titled values under `oneOf` for a single pick, and under `anyOf` for several. */
function listed(picks: readonly FieldPick[], titled: 'oneOf' | 'anyOf'): JsonObject {
  if (picks.every(({ value, label }) => value === label)) return { enum: picks.map(({ value }) => value) };
  return { [titled]: picks.map(({ value, label }) => ({ const: value, title: label })) };
}

function picked(schema: JsonObject, ...keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keys.includes(key)));
}
