import { isObject, type Json, type JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';
import { Candidates, mostExamples } from './schema-candidates.ts';

const known = new WeakMap<object, Json[]>();

/** A few values that conform, with each flag, listed value and alternative somewhere among them. There may be none. */
export function examplesOf(schema: JsonSchema): Json[] {
  const examples =
    (isObject(schema) && known.get(schema)) ||
    new Candidates(schema)
      .for(schema, 0)
      .filter((value) => schemaProblems(schema, value).length === 0)
      .slice(0, mostExamples);
  if (isObject(schema)) known.set(schema, examples);
  return examples;
}

/** For a schema that has no examples: sentences on what stood in the way, and what to do. */
export function whyNoExample(schema: JsonSchema): string {
  const [problems] = new Candidates(schema)
    .for(schema, 0)
    .map((value) => schemaProblems(schema, value))
    .sort((one, other) => one.length - other.length);
  const nearest = problems?.[0] === undefined ? '' : `The nearest was refused: ${problems[0]} `;
  return `${nearest}If any value conforms, give the schema "examples".`;
}
