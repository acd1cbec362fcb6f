import type { JsonObject } from 'parley-bpmn';
import { explore } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const xml = definitions(
  process('P', nodes('startEvent', 's'), nodes('task', 'a'), nodes('endEvent', 'e'), flows('s>a>e')),
);
const having = (properties: JsonObject, rest: JsonObject = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...rest,
});
const text = (rest: JsonObject) => ({ type: 'string', ...rest });
// oxlint-disable-next-line unicorn/no-thenable -- `then` is JSON Schema's keyword.
const whenKind = (kind: string, then: JsonObject) => ({ if: having({ kind: { const: kind } }), then });

/** Every output that was tried. The engine has accepted each. */
async function outputsFor(schema: JsonObject) {
  const outputs: JsonObject[] = [];
  const { gaps } = await explore('P', {
    diagrams: [scratch({ 'p.bpmn': xml })],
    schemas: { P: { outputs: { a: schema } } },
    invariants: { note: ({ status, data }) => status !== 'ended' || outputs.push(data) > 0 },
  });
  return { outputs, gaps };
}

const fields: Record<string, JsonObject> = {
  'bounds from two parts': {
    allOf: [
      { type: 'integer', minimum: 10 },
      { minimum: 3, maximum: 12 },
    ],
  },
  'a number that is whole in one part': { allOf: [{ type: 'integer' }, { type: 'number', minimum: 0.5 }] },
  'two lists of values': { allOf: [{ enum: ['a', 'b'] }, { enum: ['c', 'b'] }] },
  'a narrow range': { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.5 },
  'a multiple': { type: 'number', multipleOf: 0.1, exclusiveMinimum: 0.2 },
  'a negative multiple': { type: 'integer', multipleOf: 7, maximum: -1 },
  'an excluded number': { type: 'integer', minimum: 0, not: { const: 0 } },
  'overlapping alternatives': {
    oneOf: [
      { type: 'integer', minimum: 1 },
      { type: 'integer', minimum: 1, maximum: 5 },
      { type: 'boolean' },
    ],
  },
  'a ticket': text({ pattern: '^[A-Z]{2,4}-\\d+$' }),
  'a version': text({ pattern: '^v?(0|[1-9]\\d*)(\\.(?:0|[1-9]\\d*)){2}(-[\\w.]+)?$' }),
  'a long pattern': text({ pattern: '^[a-f0-9]+$', minLength: 40, maxLength: 40 }),
  'a prefix': text({ pattern: '^refs/', minLength: 12 }),
  'two patterns': { allOf: [text({ pattern: '^img/' }), { pattern: '\\.png$' }] },
  'other letters': text({ pattern: '^\\p{Lu}[α-ω]+[^\\w\\s]$' }),
  ...Object.fromEntries(
    ['hostname', 'ipv4', 'ipv6', 'json-pointer'].map((format) => [format, text({ format })]),
  ),
  'a tuple': {
    type: 'array',
    prefixItems: [{ type: 'integer' }, { type: 'boolean' }],
    minItems: 2,
    items: false,
  },
  'different texts': { type: 'array', items: text({ format: 'email' }), minItems: 3, uniqueItems: true },
  'different numbers': { type: 'array', items: { type: 'integer' }, minItems: 4, uniqueItems: true },
  'a list that contains': { type: 'array', items: { type: 'string' }, contains: { const: 'x' } },
  'a map': { type: 'object', additionalProperties: { type: 'integer' }, minProperties: 2 },
  'one field or the other': {
    properties: { a: text({}), b: text({}) },
    oneOf: [{ required: ['a'] }, { required: ['b'] }],
  },
  'a dependency': having({ card: text({}) }, { dependentRequired: { card: ['cvc'], cvc: ['expiry'] } }),
  'a dependent schema': having(
    { card: text({}) },
    { dependentSchemas: { card: having({ cvc: { type: 'integer' } }) } },
  ),
  'a condition that always holds': having(
    { kind: { const: 'a' } },
    whenKind('a', having({ n: { type: 'integer' } })),
  ),
  'a narrowed reference': { allOf: [{ $ref: '#/$defs/named' }, { properties: { name: { minLength: 20 } } }] },
  'examples that lack a field': {
    allOf: [{ $ref: '#/$defs/named', examples: [{ name: 'ab' }] }, having({ n: { type: 'integer' } })],
  },
  'a tree': { $ref: '#/$defs/tree' },
};
const $defs = {
  named: having({ name: text({ pattern: '^[a-c]+$' }) }),
  tree: having({ children: { type: 'array', items: { $ref: '#/$defs/tree' } } }),
};

test.for(Object.entries(fields))('a value is made for %s', async ([, field]) => {
  const { outputs, gaps } = await outputsFor(having({ field }, { $defs }));
  expect(gaps).toEqual([]);
  expect(outputs[0]).toHaveProperty('field');
});

test('a value is made for all of them at once', async () => {
  expect(
    (
      await outputsFor({
        allOf: Object.entries(fields).map(([name, field]) => having({ [name]: field })),
        $defs,
      })
    ).gaps,
  ).toEqual([]);
});

test('each of several conditions is met by some value', async () => {
  const kinds = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  const allOf = kinds.map((kind) => whenKind(kind, having({ [kind]: { type: 'integer' } })));
  const { outputs } = await outputsFor(having({ kind: { enum: kinds } }, { allOf }));
  expect(new Set(outputs.map(({ kind }) => kind))).toEqual(new Set(kinds));
});

test('where no value can be made, the field and the rule are named', async () => {
  const schema = { allOf: [having({ n: { type: 'integer', minimum: 5 } }), having({ n: { maximum: 3 } })] };
  const why = /The nearest was refused: n: expected it to be [<>]= \d, but found \d\. If any value conforms/;
  expect(await outputsFor(schema)).toEqual({ outputs: [], gaps: [expect.stringMatching(why)] });
  await expect(
    explore('P', { diagrams: [scratch({ 'p.bpmn': xml })], schemas: { P: { input: schema } } }),
  ).rejects.toThrow(why);
});
