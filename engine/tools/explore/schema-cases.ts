import { shapeOf, type FieldShape } from '../../values/form-schema.ts';
import { isList, isObject, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';

const mostCases = 64;

/**
 * The shapes that a part takes once each of its `anyOf`, `oneOf`, `if` and dependencies is settled. The first takes
 * the first way everywhere, the next ones differ from that in one place, and so on.
 */
export function casesOf(root: JsonSchema, part: unknown): FieldShape[] {
  const cases: FieldShape[] = [];
  // Each plan has the way to take at the first few choices, in the order in which they are met.
  const plans: number[][] = [[]];
  for (const plan of plans) {
    const taken: Json[] = [];
    const made: number[] = [];
    const settled = new Map<JsonObject, number>();
    for (;;) {
      const shape = shapeOf(root, taken.length === 0 ? part : { allOf: [part, ...taken] });
      const open = shape.parts.find((each) => choicesIn(each, shape).length > (settled.get(each) ?? 0));
      if (open === undefined) {
        cases.push(shape);
        break;
      }
      const at = settled.get(open) ?? 0;
      const ways = choicesIn(open, shape)[at]!;
      if (made.length >= plan.length)
        for (let way = 1; way < ways.length && plans.length < mostCases; way++) plans.push([...made, way]);
      made.push(plan[made.length] ?? 0);
      taken.push(ways[made.at(-1)!]!);
      settled.set(open, at + 1);
    }
  }
  return cases;
}

/** For each choice, the schemas that may be added. One that is only `null` is left to `hasNullAlternative`. */
function choicesIn(part: JsonObject, { members }: FieldShape): (readonly Json[])[] {
  const alternatives = [part.oneOf, part.anyOf]
    .filter(isList)
    .map((ways) => ways.filter((way) => !isObject(way) || way.type !== 'null'));
  const condition =
    part.if === undefined ? [] : [[part.else ?? true, { allOf: [part.if, part.then ?? true] }]];
  const dependencies = [part.dependentRequired, part.dependentSchemas, part.dependencies]
    .filter(isObject)
    .flatMap((each) => Object.entries(each))
    .map(([name, then]): Json[] => {
      const present = { required: [name], allOf: [isList(then) ? { required: then } : then!] };
      return members.some(({ key, isRequired }) => key === name && isRequired) ? [present] : [true, present];
    });
  return [...alternatives.filter((ways) => ways.length > 0), ...condition, ...dependencies];
}
