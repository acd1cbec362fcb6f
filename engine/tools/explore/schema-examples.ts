import { isList, isObject, own, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';

const mostExamples = 12;
const deepest = 6;

const byFormat: Readonly<Record<string, string>> = {
  uri: 'https://example.org/',
  'uri-reference': 'https://example.org/',
  email: 'someone@example.org',
  date: '2030-01-01',
  'date-time': '2030-01-01T00:00:00Z',
  time: '00:00:00Z',
  duration: 'PT1H',
  uuid: '00000000-0000-4000-8000-000000000000',
};

/** A few values that conform, with each flag and each listed value somewhere among them. There may be none. */
export function examplesOf(schema: JsonSchema): Json[] {
  const made = candidates(schema, schema as JsonObject, 0);
  const distinct = new Map(made.map((value) => [JSON.stringify(value), value]));
  return [...distinct.values()]
    .filter((value) => schemaProblems(schema, value).length === 0)
    .slice(0, mostExamples);
}

function candidates(schema: unknown, root: JsonObject, depth: number): readonly Json[] {
  if (depth > deepest) return [];
  if (!isObject(schema)) return depth === 0 ? [{}] : ['example'];
  const inner = (part: unknown): readonly Json[] => candidates(part, root, depth + 1);
  if (schema.const !== undefined) return [schema.const];
  if (isList(schema.enum)) return schema.enum;
  if (isList(schema.examples) && schema.examples.length > 0) return schema.examples;
  if (typeof schema.$ref === 'string') {
    return inner(
      schema.$ref
        .split('/')
        .slice(1)
        .reduce<unknown>((part, key) => (isObject(part) ? own(part, key) : undefined), root),
    );
  }
  const alternatives = schema.oneOf ?? schema.anyOf;
  if (isList(alternatives) && !schema.properties) return alternatives.flatMap(inner);
  const number = (keyword: string): number | undefined =>
    typeof schema[keyword] === 'number' ? schema[keyword] : undefined;
  return [schema.type ?? (schema.properties || schema.required || depth === 0 ? 'object' : 'string')]
    .flat()
    .flatMap((type): readonly Json[] => {
      switch (type) {
        case 'boolean':
          return [true, false];
        case 'null':
          return [null];
        case 'number':
        case 'integer': {
          const least = number('minimum') ?? (number('exclusiveMinimum') ?? -Infinity) + 1;
          const most = number('maximum') ?? (number('exclusiveMaximum') ?? Infinity) - 1;
          const ends = [least, most].filter(Number.isFinite);
          return ends.length > 0 ? ends : [1];
        }
        case 'array':
          return inner(schema.items).map((item) =>
            Array.from({ length: Math.min(number('minItems') || 1, 100) }, () => item),
          );
        case 'object':
          return objects(schema, inner);
        default:
          return [
            own(byFormat, schema.format as string) ??
              'example'.padEnd(Math.min(number('minLength') ?? 0, 1000), 'x').slice(0, number('maxLength')),
          ];
      }
    });
}

/** The required fields, then each other value of one field at a time, and then all the fields. */
function objects(
  { properties, required }: JsonObject,
  inner: (part: unknown) => readonly Json[],
): JsonObject[] {
  const fields = isObject(properties) ? properties : {};
  const needed = (isList(required) ? required : []) as readonly string[];
  const values = new Map([...needed, ...Object.keys(fields)].map((name) => [name, inner(own(fields, name))]));
  const having = (names: readonly string[]): JsonObject =>
    Object.fromEntries(names.map((name) => [name, values.get(name)![0]]));
  const varied = [...values].flatMap(([name, each]) =>
    each.slice(needed.includes(name) ? 1 : 0).map((value) => ({ ...having(needed), [name]: value })),
  );
  return [having(needed), ...varied, having([...values.keys()])];
}
