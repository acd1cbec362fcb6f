// Revision 2025-06-18 knows a pick only as `enum` with `enumNames`, and has no lists.

import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { isObject, own, type Json, type JsonObject } from '../../values/json.ts';

export interface Picker {
  readonly params: ElicitRequestFormParams;
  /** What was filled in, as the newer revisions would have it. */
  read(content: unknown): unknown;
}

interface Choices {
  readonly enum?: readonly string[];
  readonly oneOf?: readonly Choice[];
  readonly anyOf?: readonly Choice[];
}

type Choice = { readonly const: string; readonly title: string };

type Field = Choices & { readonly title: string; readonly description?: string; readonly items?: Choices };

/** A list of picks becomes a yes or no for each. */
export function plainPicker({ message, requestedSchema }: ElicitRequestFormParams): Picker {
  const fields = requestedSchema.properties as Readonly<Record<string, Field>>;
  const plain = new Map<string, object>();
  /** For each list, its values by the names of the fields that stand for them. */
  const lists = new Map<string, Map<string, string>>();
  for (const [name, { oneOf, items, ...field }] of Object.entries(fields)) {
    if (items === undefined) {
      const picks = oneOf && {
        enum: oneOf.map((each) => each.const),
        enumNames: oneOf.map(({ title }) => title),
      };
      plain.set(name, { ...field, ...picks });
      continue;
    }
    lists.set(name, new Map());
    for (const choice of items.anyOf ?? items.enum!.map((value) => ({ const: value, title: value }))) {
      let part = `${name}.${choice.const}`;
      while (part in fields || plain.has(part)) part = `data.${part}`;
      const title = `${field.title}: ${choice.title}`;
      plain.set(part, { type: 'string', enum: ['yes', 'no'], title, description: field.description });
      lists.get(name)!.set(part, choice.const);
    }
  }
  const required = requestedSchema.required?.filter((name) => !lists.has(name));
  const schema = { type: 'object', properties: Object.fromEntries(plain), required };
  return {
    params: { message, requestedSchema: schema } as ElicitRequestFormParams,
    read: (content) => (isObject(content) ? { ...content, ...listsIn(content, lists) } : content),
  };
}

function listsIn(content: JsonObject, lists: ReadonlyMap<string, ReadonlyMap<string, string>>): JsonObject {
  const filled = new Map<string, Json>();
  for (const [name, parts] of lists) {
    const said = (word: string): string[] =>
      [...parts].filter(([part]) => own(content, part) === word).map(([, value]) => value);
    if (said('yes').length > 0 || said('no').length > 0) filled.set(name, said('yes'));
  }
  return Object.fromEntries(filled);
}
