import { describe, expect, test } from 'vitest';
import { todaysRules } from '../../engine/journal/formats.ts';
import { readDecisions } from '../../engine/model/dmn/dmn.ts';
import { decision, dmn, literal, table } from './dmn-text.ts';

const item = (name: string, inside: string, attributes = '') =>
  `<itemDefinition name="${name}" ${attributes}>${inside}</itemDefinition>`;
const of = (type: string, tests = '', tag = 'allowedValues') =>
  `<typeRef>${type}</typeRef>${tests && `<${tag}><text><![CDATA[${tests}]]></text></${tag}>`}`;
const part = (name: string, type: string, attributes = '') =>
  `<itemComponent name="${name}" ${attributes}>${of(type)}</itemComponent>`;
const many = 'isCollection="true"';
const items = [
  item('Level', of('string', '"low", "high"')),
  item('Levels', of('Level'), many),
  item('Digits', of('number', '[0..9]'), many),
  item('Pair', of('number', 'count(?) = 2', 'typeConstraint'), many),
  item('Order', part('due', 'date') + part('level', 'Level')),
  item('Tree', part('children', 'Tree', many)),
];
const variable = (type: string) => `<variable name="D" typeRef="${type}"/>`;

async function resultOf(elements: string[], data = {}) {
  const decisions = await readDecisions(dmn(...items, ...elements), 'rules.dmn', todaysRules);
  return decisions.get('D')!().evaluate(data, 0).result;
}
const typed = (type: string, feel: string) => [decision('D', variable(type) + literal(feel))];
const failure = (text: string, code = 'DECISION_FAILED') => ({
  code,
  message: expect.stringContaining(text),
});

describe("a decision's result", () => {
  test.each<[string, string, unknown]>([
    ['number', '[3]', 3],
    ['feel:boolean', 'null', null],
    ['Level', '["low"]', 'low'],
    ['Levels', '"high"', ['high']],
    ['Levels', 'null', null],
    ['Digits', '[0, null, 9]', [0, null, 9]],
    ['Pair', '[10, 20]', [10, 20]],
    ['Order', '{ due: "2030-01-01", level: null, more: 1 }', { due: '2030-01-01', level: null, more: 1 }],
    ['tns:Tree', '{ children: [{ children: [] }] }', { children: [{ children: [] }] }],
    ['dateTime', '@"2030-01-01"', '2030-01-01T00:00:00Z'],
    ['Any', '[3]', [3]],
    ['imported.Type', '[3]', [3]],
    ['boolean', '["low"] instance of Levels', true],
    ['Level', '(function(level: Level) level)("low")', 'low'],
  ])('of the type %s: %s', async (type, feel, result) => {
    expect(await resultOf(typed(type, feel))).toEqual(result);
  });

  test.each([
    ['string', '3', 'D: expected a result of the type "string", but the number 3 is not a string.'],
    ['integer', '"3"', 'the string "3" is not a number'],
    ['number', '[1, 2]', 'a list is not a number'],
    ['number', '[]', 'a list is not a number'],
    ['date', '"soon"', '"soon" is not an ISO 8601 date'],
    ['date', 'now()', 'is not a date'],
    ['dayTimeDuration', '@"P1Y"', 'is not a days and time duration'],
    ['Level', '"Low"', 'the string "Low" is not among the allowed values: "low", "high"'],
    ['Levels', '["low", 2]', 'in item 2, the number 2 is not a string'],
    ['Digits', '10', 'in item 1, the number 10 is not among the allowed values'],
    ['Pair', '[1]', 'not among the allowed values: count(?) = 2'],
    ['Order', '{ level: "low" }', 'the context has no "due"'],
    ['Tree', '{ children: [{ children: 1 }] }', 'in "children", in item 1, in "children", the number 1'],
    ['boolean', '"middle" instance of Level', 'engines differ'],
  ])('not of the type %s: %s', async (type, feel, why) => {
    await expect(resultOf(typed(type, feel))).rejects.toMatchObject(failure(why));
  });

  test('has the type of its literal expression', async () => {
    const logic = literal('[true]').replace('<literalExpression', '$& typeRef="boolean"');
    expect(await resultOf([decision('D', logic)])).toBe(true);
  });

  test('is converted before a decision that requires it reads it', async () => {
    const required = decision('E', `<variable name="E" typeRef="number"/>${literal('[2]')}`);
    expect(await resultOf([required, decision('D', literal('E + 1'), { requires: ['E'] })])).toBe(3);
  });
});

describe('a table', () => {
  const rules = (type: string, attributes: string, ...rows: string[]) =>
    table({ attributes, inputs: ['n'] }, ...rows).replace('<output ', `$&typeRef="${type}" `);
  const collect = 'hitPolicy="COLLECT"';

  test("holds each output to its column's type", async () => {
    const levels = [decision('D', rules('Level', '', '=1 | ["low"]', '(!=1) | "mid"'))];
    expect(await resultOf(levels, { n: 1 })).toBe('low');
    await expect(resultOf(levels, { n: 2 })).rejects.toMatchObject(
      failure('expected to apply rule "r2", but the string "mid" is not among the allowed values'),
    );
  });

  test.each(['Level', 'Levels'])('collects items from a column of the type %s', async (type) => {
    const logic = rules(type, `${collect} typeRef="${type}"`, '- | "low"', '2 | "high"');
    expect(await resultOf([decision('D', logic)], { n: 1 })).toEqual(['low']);
    expect(await resultOf([decision('D', variable('Levels') + logic)], { n: 2 })).toEqual(['low', 'high']);
  });

  test('gives its default as a list, if the decision is one', async () => {
    const outputs = [{ name: 'out', fallback: '"low"' }];
    const logic = table({ attributes: collect, inputs: ['n'], outputs }, '2 | "high"');
    expect(await resultOf([decision('D', variable('Levels') + logic)], { n: 1 })).toEqual(['low']);
  });
});

test('text deep in an input is read as the date that its type declares', async () => {
  const input = '<inputData id="in" name="order"><variable name="order" typeRef="Order"/></inputData>';
  const requirement = '<informationRequirement><requiredInput href="#in"/></informationRequirement>';
  const elements = [input, decision('D', requirement + literal('order.due.year'))];
  expect(await resultOf(elements, { order: { due: '2030-01-01' } })).toBe(2030);
});

describe('limits hold for item definitions', () => {
  test('a long chain', async () => {
    const chain = Array.from({ length: 400 }, (_, at) => item(`T${at}`, of(`T${at + 1}`)));
    await expect(resultOf([...chain, ...typed('T0', '1')])).rejects.toMatchObject(
      failure('300 levels', 'LIMIT_EXCEEDED'),
    );
  });

  test('a circle', async () => {
    await expect(resultOf([item('T', of('T')), ...typed('T', '1')])).rejects.toMatchObject(
      failure('nested too deeply', 'LIMIT_EXCEEDED'),
    );
  });
});
