import { expect, test } from 'vitest';
import { enteredValue } from '../../engine/values/entered-value.ts';
import { shapeOf } from '../../engine/values/form-schema.ts';

test('references that loop, fan out or lead nowhere still give a form', () => {
  const $defs = Object.fromEntries(
    Array.from({ length: 60 }, (_, at) => {
      const next = { $ref: `#/$defs/${(at + 1) % 60}` };
      return [at, { allOf: [next, { ...next }], properties: { [`field${at}`]: {} } }];
    }),
  );
  const root = { $defs, $ref: '#/$defs/0' };
  expect(shapeOf(root, root).members).toHaveLength(60);
  for (const $ref of ['#/%', '#/$defs/none/deeper', '#/constructor', 'other.json'])
    expect(shapeOf(root, { $ref, title: 'Kept' })).toMatchObject({ title: 'Kept', members: [] });
});

test('a reference is read as a JSON pointer in a URL', () => {
  const root = { $defs: { 'a/b c': { enum: ['x', 1] } } };
  expect(shapeOf(root, { $ref: '#/$defs/a~1b%20c' }).picks).toEqual([
    { value: 'x', label: 'x' },
    { value: 1, label: '1' },
  ]);
});

test.for([
  [' True ', true],
  ['-1.5', -1.5],
  ['007', '007'],
  ['"42"', '42'],
  ['[80]', [80]],
  ['[draft', '[draft'],
] as const)('%j typed into a field of no type is %j', ([typed, value]) => {
  expect(enteredValue(typed)).toEqual({ value });
});

test('a number that cannot be stored is not taken for text', () => {
  expect(enteredValue('1e999')).toEqual({ problem: expect.stringContaining('too large') });
});
