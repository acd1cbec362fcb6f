import { code, plain, table } from './page.ts';

function typeOf(schema: any): string {
  const { $ref, type, enum: values, const: only, items, anyOf, oneOf } = schema;
  if ($ref) return $ref.split('/').at(-1);
  const listed = values ?? (only === undefined ? undefined : [only]);
  if (listed) return listed.map((value: unknown) => JSON.stringify(value)).join(' | ');
  const named = (name: string) => (name === 'array' && items ? `list of ${typeOf(items)}` : name);
  const types = type ? [type].flat().map(named) : (anyOf ?? oneOf ?? []).map(typeOf);
  return [...new Set(types)].join(' | ') || 'any';
}

function rowsOf({ properties = {}, required = [] }: any, prefix: string): string[][] {
  return Object.entries<any>(properties).flatMap(([name, schema]) => [
    [
      code(`${prefix}${name}${required.includes(name) ? '' : '?'}`),
      code(typeOf(schema)),
      plain(schema.description),
    ],
    ...rowsOf(schema, `${prefix}${name}.`),
    ...rowsOf(schema.items ?? {}, `${prefix}${name}[].`),
  ]);
}

/** A JSON Schema's properties at every depth. `?` marks those that may be left out. */
export const fieldTable = (schema: any) => table(['field', 'type', 'meaning'], rowsOf(schema, ''));
