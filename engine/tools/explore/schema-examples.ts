import { shapeOf, type FieldShape } from '../../values/form-schema.ts';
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
  const made = candidates(schema, schema, 0);
  const distinct = new Map(made.map((value) => [JSON.stringify(value), value]));
  return [...distinct.values()]
    .filter((value) => schemaProblems(schema, value).length === 0)
    .slice(0, mostExamples);
}

function candidates(root: JsonSchema, part: unknown, depth: number): readonly Json[] {
  // A reference counts as a level, so that a schema that refers to itself gives few values.
  const level = depth + Number(isObject(part) && part.$ref !== undefined);
  if (level > deepest) return [];
  const shape = shapeOf(root, part);
  const values = valuesFor(shape, (inner) => candidates(root, inner, level + 1), depth === 0);
  const hasOwnExamples = isObject(part) && part.examples !== undefined;
  return shape.hasNullAlternative && !hasOwnExamples ? [...values, null] : values;
}

function valuesFor(
  shape: FieldShape,
  inner: (part: unknown) => readonly Json[],
  isRoot: boolean,
): readonly Json[] {
  const { schema, picks = [], alternatives } = shape;
  if (schema.const !== undefined || schema.enum) return picks.map(({ value }) => value);
  if (isList(schema.examples) && schema.examples.length > 0) return schema.examples;
  if (alternatives.length > 0) return alternatives.flatMap(inner);
  const number = (keyword: string): number | undefined =>
    typeof schema[keyword] === 'number' ? schema[keyword] : undefined;
  return [schema.type ?? (shape.type === 'object' || isRoot ? 'object' : 'string')]
    .flat()
    .flatMap((type): readonly Json[] => {
      switch (type as string) {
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
          return objects(shape, inner);
        default:
          return [
            own(byFormat, schema.format as string) ??
              'example'.padEnd(Math.min(number('minLength') ?? 0, 1000), 'x').slice(0, number('maxLength')),
          ];
      }
    });
}

/** The required fields, then each other value of one field at a time, and then all the fields. */
function objects({ schema, members }: FieldShape, inner: (part: unknown) => readonly Json[]): JsonObject[] {
  const parts = new Map(members.map(({ key, part }) => [key, part]));
  const needed = (isList(schema.required) ? schema.required : []) as readonly string[];
  const values = new Map(
    [...new Set([...needed, ...parts.keys()])].map((name) => [name, inner(parts.get(name))]),
  );
  const having = (names: readonly string[]): JsonObject =>
    Object.fromEntries(names.map((name) => [name, values.get(name)![0]]));
  const varied = [...values].flatMap(([name, each]) =>
    each.slice(needed.includes(name) ? 1 : 0).map((value) => ({ ...having(needed), [name]: value })),
  );
  return [having(needed), ...varied, having([...values.keys()])];
}
