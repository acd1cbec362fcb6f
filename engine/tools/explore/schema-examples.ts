import { BoundedMap } from '../../values/collections.ts';
import type { Json, JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';
import { Candidates, mostExamples } from './schema-candidates.ts';

/** By the schema's text, as each question brings a copy of its own. */
const known = new BoundedMap<string, readonly Json[]>(100);

function candidatesFor(schema: JsonSchema): readonly Json[] {
  const text = JSON.stringify(schema);
  if (!known.has(text)) known.set(text, new Candidates(schema).for(schema, 0));
  return known.get(text)!;
}

/** A few values that conform, with each flag, listed value and alternative somewhere among them. There may be none. */
export function examplesOf(schema: JsonSchema): Json[] {
  return candidatesFor(schema)
    .filter((value) => schemaProblems(schema, value).length === 0)
    .slice(0, mostExamples);
}

/** For a schema that has no examples: sentences on what stood in the way, and what to do. */
export function whyNoExample(schema: JsonSchema): string {
  const [problems] = candidatesFor(schema)
    .map((value) => schemaProblems(schema, value))
    .sort((one, other) => one.length - other.length);
  const nearest = problems?.[0] === undefined ? '' : `The nearest was refused: ${problems[0]} `;
  return `${nearest}If any value conforms, give the schema "examples".`;
}
