import { isList, isObject, own, type Json, type JsonObject, type JsonSchema } from '../../index.ts';

/** A schema as the flat fields that elicitation allows, and the way back from what was filled in. */
export interface FlatForm {
  readonly fields: ReadonlyMap<string, JsonObject>;
  readonly required: readonly string[];
  read(content: JsonObject): Json | undefined;
}

type Reader = FlatForm['read'];

/** How many entries of a list of objects get fields. */
const rows = 3;
const deepest = 3;
const formats: readonly Json[] = ['email', 'uri', 'date', 'date-time'];

/** `taken` are field names that the form already has. Nothing is filled in beforehand, not even a default. */
export function flatForm(root: JsonSchema, taken: readonly string[]): FlatForm {
  const fields = new Map<string, JsonObject>();
  const required: string[] = [];

  function lay(given: Json | undefined, path: readonly string[], above: string, isNeeded: boolean): Reader {
    const schema = isObject(given) ? given : {};
    const { properties, items } = schema;
    const title = `${above} ${typeof schema.title === 'string' ? schema.title : (path.at(-1) ?? '')}`.trim();
    if (isObject(properties) && path.length < deepest) {
      const needed = isList(schema.required) ? schema.required : [];
      const heading =
        path.length === 0 ? '' : /^\d+$/.test(path.at(-1)!) ? `${above} ${path.at(-1)}:` : `${title}:`;
      const readers = Object.entries(properties).map(
        ([key, inner]) =>
          [key, lay(inner, [...path, key], heading, isNeeded && needed.includes(key))] as const,
      );
      return (content) => {
        const filled = readers
          .map(([key, read]) => [key, read(content)])
          .filter(([, value]) => value !== undefined);
        return filled.length > 0 ? (Object.fromEntries(filled) as JsonObject) : undefined;
      };
    }
    if (isObject(items) && isObject(items.properties) && path.length < deepest - 1) {
      const readers = Array.from({ length: rows }, (_, row) =>
        lay(items, [...path, `${row + 1}`], title, false),
      );
      return (content) => {
        const filled = readers.map((read) => read(content)).filter((value) => value !== undefined);
        return filled.length > 0 ? filled : undefined;
      };
    }
    let name = path.join('.') || 'answer';
    while (taken.includes(name) || fields.has(name) || name in Object.prototype) name = `data.${name}`;
    const plain = plainField(schema);
    const label = `${title || 'Answer'}${plain ? '' : ' (as JSON)'}`;
    fields.set(name, { ...(plain ?? { type: 'string' }), ...picked(schema, 'description'), title: label });
    if (isNeeded) required.push(name);
    return (content) => {
      const value = own(content, name);
      if (value === '' || value === null) return undefined;
      return plain || typeof value !== 'string' ? value : parsedOrKept(value);
    };
  }

  const read = lay(root as Json, [], '', true);
  return { fields, required, read };
}

function plainField(schema: JsonObject): JsonObject | undefined {
  const { type, items, format } = schema;
  const isWords = (values: Json | undefined): values is readonly string[] =>
    isList(values) && values.every((value) => typeof value === 'string');
  if (schema.enum !== undefined)
    return isWords(schema.enum) ? { type: 'string', enum: schema.enum } : undefined;
  if (type === 'boolean') return { type };
  if (type === 'number' || type === 'integer') return { type, ...picked(schema, 'minimum', 'maximum') };
  if (type === 'string') {
    const isKnownFormat = format !== undefined && formats.includes(format);
    return { type, ...picked(schema, 'minLength', 'maxLength'), ...(isKnownFormat && { format }) };
  }
  if (type === 'array' && isObject(items) && isWords(items.enum)) {
    return { type, items: { type: 'string', enum: items.enum }, ...picked(schema, 'minItems', 'maxItems') };
  }
  return undefined;
}

function picked(schema: JsonObject, ...keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keys.includes(key)));
}

/** What is not JSON stays as it was typed, for the run to refuse or follow up, and to journal. */
function parsedOrKept(typed: string): Json {
  try {
    return JSON.parse(typed) as Json;
  } catch {
    return typed;
  }
}
