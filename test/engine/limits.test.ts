import { describe, expect, test } from 'vitest';
import { parseJson } from '../../engine/values/read-file.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { P } from './drawing.ts';

const many = (count: number, each: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => each(index));
const limit = (says: string) => ({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(says) });

test.each([
  ['500000 elements and attributes', () => '<task/>'.repeat(500_000)],
  ['1000000 lines', () => '\r'.repeat(1_000_001)],
  ['1000 characters', () => `<task id="${'é'.repeat(1_001)}"/>`],
  [
    '1000000 pairs',
    () =>
      many(
        1_001,
        (n) => `<sendTask id="a${n}" messageRef="m"/><receiveTask id="b${n}" messageRef="m"/>`,
      ).join(''),
  ],
])('a diagram past the limit of %s is refused', async (says, body) => {
  await expect(parleyOn(P(body()))).rejects.toMatchObject(limit(says));
});

test('JSON of too many values is refused, as text or as an input; commas in a string are not values', async () => {
  expect(() => parseJson(`[${'{},'.repeat(1_000_001)}0]`, 'in.json')).toThrow('1000000 values');
  expect(parseJson(`"\\"${','.repeat(1_000_001)}"`, 'in.json')).toHaveLength(1_000_002);
  const input = { list: Array.from({ length: 1_000_000 }) };
  await expect((await parleyOn(P())).start('P', { input })).rejects.toMatchObject(limit('1000000 values'));
});

describe('data that holds itself through the results of calls is an incident', () => {
  // A callee gives back what it inherited under the ids of its own elements.
  const callee = process(
    'Q',
    nodes('startEvent', 's'),
    nodes('task', `c ${many(40, (n) => `c${n}`).join(' ')}`),
  );
  const run = async (...body: string[]) => {
    const folder = scratch({ 'p.bpmn': definitions(process('P', ...body)), 'q.bpmn': definitions(callee) });
    return (await parleyWith({ diagrams: [folder] })).start('P');
  };

  test('when it doubles', async () => {
    const calls = many(40, (n) => `<callActivity id="c${n}" calledElement="Q"/>`);
    const { error } = await run(...calls, flows(many(40, (n) => `c${n}`).join('>')));
    expect(error).toMatchObject(limit('100000000 characters'));
  });

  test('when it deepens', async () => {
    const loop =
      '<standardLoopCharacteristics><loopCondition>true</loopCondition></standardLoopCharacteristics>';
    const { error } = await run(`<callActivity id="c" calledElement="Q">${loop}</callActivity>`);
    expect(error).toMatchObject(limit('2500 levels'));
  });
});

describe('schemas', () => {
  const problemOf = async (schema: object, input: object) =>
    (await parleyOn(P(), { schemas: { P: { input: schema } } })).start('P', { input }).then(
      () => undefined,
      (error) => error.message,
    );
  const draft7 = 'http://json-schema.org/draft-07/schema#';
  const day = { type: 'string', format: 'date' };

  test.each([
    [
      'draft-07',
      {
        $schema: draft7,
        $id: 'https://example.com/a.json',
        properties: { v: { items: [{ $ref: '#/definitions/day' }] } },
        definitions: { day },
      },
    ],
    [
      'draft-07, unnamed',
      { properties: { v: { items: [{ $ref: '#day' }] } }, definitions: { day: { $id: '#day', ...day } } },
    ],
    [
      '2020-12',
      {
        $schema: 'https://json-schema.org/draft/2020-12/schema',
        $id: 'https://example.com/a.json',
        properties: { v: { prefixItems: [{ $ref: '#/$defs/day' }] } },
        $defs: { day },
      },
    ],
    [
      '2020-12, unnamed, with an example that has items',
      { properties: { v: { prefixItems: [day] } }, examples: [{ items: [] }] },
    ],
  ])('%s', async (_, schema) => {
    expect(await problemOf(schema, { v: ['2030-01-31'] })).toBeUndefined();
    expect(await problemOf(schema, { v: ['2030-02-31'] })).toContain(
      'v[0]: expected it to match format "date"',
    );
  });

  test('one that would check nothing is refused', async () => {
    await expect(problemOf({ properties: { name: 'string' } }, {})).rejects.toMatchObject({
      code: 'INVALID_SCHEMA',
      message: expect.stringContaining('at properties.name: expected an object'),
    });
  });

  test('a large value is told only its first problem', async () => {
    const problem = await problemOf({ properties: { v: { items: day } } }, { v: Array(6_000).fill(1) });
    expect(problem).toMatch(/schema: v\[0\]: expected a string, but found 1\.$/);
  });
});

test.each([true, false])('a large result counts as many steps (pure: %s)', async (pure) => {
  let turns = 0;
  const handler = () => (turns++, { text: 'x'.repeat(100_000) });
  const parley = await parleyOn(P(nodes('task', 'a'), flows('s>a>a')), {
    handlers: { P: { a: { handler, pure } } },
    limits: { steps: 1_000 },
  });
  expect((await parley.start('P')).error).toMatchObject(limit('1000 steps'));
  expect(turns).toBe(10);
});
