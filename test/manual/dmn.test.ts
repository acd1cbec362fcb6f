import { expect, test } from 'vitest';
import { todaysRules } from '../../engine/journal/formats.ts';
import { readDecisions } from '../../engine/model/dmn/dmn.ts';
import { decision, dmn, literal, table as decisionTable } from '../decide/dmn-text.ts';
import { code, expectPage, table } from './page.ts';

const fails = 'DECISION_FAILED';
const rules = [
  ['>= 100', '5'],
  ['>= 500', '10'],
  ['>= 200', '5'],
];
const allowed = '10, 5';
const totals = [50, 300, 600];
/** With its result for each of the totals. */
const policies: [policy: string, results: string[], gives: string][] = [
  ['UNIQUE', ['null', fails, fails], 'The only match. This is the default policy.'],
  ['FIRST', ['null', '5', '5'], 'The first match.'],
  ['PRIORITY', ['null', '5', '10'], 'The match that comes first among the allowed values.'],
  ['ANY', ['null', '5', fails], 'What all matches agree on.'],
  ['RULE ORDER', ['null', '[5,5]', '[5,10,5]'], "All matches, in the table's order."],
  ['OUTPUT ORDER', ['null', '[5,5]', '[10,5,5]'], 'All matches, in the order of the allowed values.'],
  ['COLLECT', ['null', '[5,5]', '[5,10,5]'], 'The same as `RULE ORDER`.'],
  ['COLLECT SUM', ['null', '10', '20'], 'Their sum, with equal ones included.'],
  ['COLLECT MIN', ['null', '5', '5'], 'The least.'],
  ['COLLECT MAX', ['null', '5', '10'], 'The greatest.'],
  ['COLLECT COUNT', ['0', '2', '3'], 'Their number, with equal ones included.'],
];

const items = [
  '<itemDefinition name="Level"><typeRef>string</typeRef><allowedValues><text>"low", "high"</text></allowedValues></itemDefinition>',
  '<itemDefinition name="Levels" isCollection="true"><typeRef>Level</typeRef></itemDefinition>',
  '<itemDefinition name="Risk"><itemComponent name="level"><typeRef>Level</typeRef></itemComponent></itemDefinition>',
];
const types: [type: string, value: string, result: string, why: string][] = [
  ['string', '3', fails, 'A number is not made into text.'],
  ['number', '"3"', fails, 'Text is not made into a number.'],
  ['boolean', 'null', 'null', 'Null fits every type.'],
  ['integer', '1.5', '1.5', '`integer`, `long` and `double` all mean `number`.'],
  ['number', '[3]', '3', 'A list of one item becomes that item.'],
  ['date', '"2030-01-01"', '"2030-01-01"', 'Text is read as a date, a time or a duration.'],
  ['dateTime', '@"2030-01-01"', '"2030-01-01T00:00:00Z"', 'A date becomes its midnight in UTC.'],
  ['Level', '"Low"', fails, 'It is not an allowed value.'],
  ['Levels', '"high"', '["high"]', 'One item becomes a list.'],
  ['Risk', '{ level: "low", more: 1 }', '{"level":"low","more":1}', 'Further components are kept.'],
  ['Risk', '{ more: 1 }', fails, 'A component is missing.'],
  ['imported.Type', '[3]', '[3]', 'A type that the file does not define takes anything, as `Any` does.'],
];

/** The result as JSON, or the error's code. */
async function resultOf(logic: string, data = {}) {
  const decisions = await readDecisions(dmn(...items, decision('D', logic)), 'rules.dmn', todaysRules);
  try {
    return JSON.stringify(decisions.get('D')!().evaluate(data, 0).result);
  } catch (thrown) {
    return (thrown as { code: string }).code;
  }
}

test.for(policies)('the hit policy %s gives %s', async ([policy, results]) => {
  const aggregation = /^COLLECT (\w+)/.exec(policy)?.[1];
  const attributes = aggregation
    ? `hitPolicy="COLLECT" aggregation="${aggregation}"`
    : `hitPolicy="${policy}"`;
  const columns = { attributes, inputs: ['total'], outputs: [{ name: 'discount', allowed }] };
  const logic = decisionTable(columns, ...rules.map((cells) => cells.join('|')));
  expect(await Promise.all(totals.map((total) => resultOf(logic, { total })))).toEqual(results);
});

test.for(types)('as a %s, %s gives %s', async ([type, value, result]) => {
  expect(await resultOf(`<variable name="D" typeRef="${type}"/>${literal(value)}`)).toBe(result);
});

const shown = (result: string) => (result === fails ? 'incident' : code(result));

test('the page of DMN has the examples above', async () => {
  await expectPage('dmn', 'the examples that test/manual/dmn.test.ts runs', [
    '# DMN',
    `These are the results of [decision tables](../guides/conditions.md#decision-tables). Each incident is ${code(fails)}.`,
    '## Hit policies',
    `This table's output has the allowed values ${code(allowed)}:`,
    table(
      ['total', 'discount'],
      rules.map((cells) => cells.map(code)),
    ),
    table(
      ['policy', 'gives', ...totals.map((total) => `for ${total}`)],
      policies.map(([policy, results, gives]) => [code(policy), gives, ...results.map(shown)]),
    ),
    'A default output takes the place of the result for no match. With several outputs, each match is an object.',
    '## Types',
    'Here `Level` allows `"low"` and `"high"`, `Levels` is a collection of it, and `Risk` has the component `level`.',
    table(
      ['`typeRef`', 'value', 'result', 'why'],
      types.map(([type, value, result, why]) => [code(type), code(value), shown(result), why]),
    ),
  ]);
});
