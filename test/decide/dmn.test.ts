import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { todaysRules } from '../../engine/journal/formats.ts';
import { readDecisions } from '../../engine/model/dmn/dmn.ts';
import { ParleyError } from '../../engine/values/errors.ts';
import { decision, dmn, literal, table, type Columns } from './dmn-text.ts';

const now = Date.parse('2030-01-01T00:00:00Z');
const read = async (xml: string, id = 'D') => (await readDecisions(xml, 'rules.dmn', todaysRules)).get(id)!();
const readAll = async (xml: string) =>
  [...(await readDecisions(xml, 'rules.dmn', todaysRules)).values()].map((get) => get());
const tableOf = (columns: Columns, ...rows: string[]) => read(dmn(decision('D', table(columns, ...rows))));
const error = (code: string, text: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('hit policies', () => {
  const outputs = [{ name: 'out', allowed: '5, 30, 10' }];
  const rows = ['> 0 | 10', '> 10 | 30', '> 20 | 5', '> 30 | 10'];

  test.each<[string, number, unknown, string]>([
    ['', 5, 10, 'r1'],
    ['hitPolicy="FIRST"', 35, 10, 'r1'],
    ['hitPolicy="PRIORITY"', 35, 5, 'r3'],
    ['hitPolicy="COLLECT"', 35, [10, 30, 5, 10], 'r1 r2 r3 r4'],
    ['hitPolicy="RULE ORDER"', 25, [10, 30, 5], 'r1 r2 r3'],
    ['hitPolicy=" output_order"', 35, [5, 30, 10, 10], 'r3 r2 r1 r4'],
    ['hitPolicy="COLLECT" aggregation="SUM"', 35, 55, 'r1 r2 r3 r4'],
    ['hitPolicy="COLLECT" aggregation="MIN"', 25, 5, 'r1 r2 r3'],
    ['hitPolicy="COLLECT" aggregation="MAX"', 25, 30, 'r1 r2 r3'],
    ['hitPolicy="COLLECT" aggregation="COUNT"', 35, 4, 'r1 r2 r3 r4'],
    ['hitPolicy="COLLECT" aggregation="COUNT"', 0, 0, ''],
    ['hitPolicy="COLLECT"', 0, null, ''],
    ['', 0, null, ''],
  ])('%s with %i', async (attributes, n, result, rules) => {
    const outcome = (await tableOf({ attributes, inputs: ['n'], outputs }, ...rows)).evaluate({ n }, now);
    expect([outcome.result, outcome.rules.join(' ')]).toEqual([result, rules]);
  });

  test('UNIQUE and ANY name the rules that break them', async () => {
    const unique = await tableOf({ inputs: ['n'] }, ...rows);
    expect(() => unique.evaluate({ n: 15 }, now)).toThrow(
      error(
        'DECISION_FAILED',
        'rules.dmn:6 D: expected one rule to match, as the hit policy is UNIQUE, but "r1" and "r2" do.',
      ),
    );
    const any = await tableOf(
      { attributes: 'hitPolicy="ANY"', inputs: ['n'] },
      '> 0 | 1',
      '> 1 | 1',
      '> 2 | 2',
    );
    expect(any.evaluate({ n: 2 }, now)).toEqual({ result: 1, outputs: { out: 1 }, rules: ['r1', 'r2'] });
    expect(() => any.evaluate({ n: 3 }, now)).toThrow(error('DECISION_FAILED', '"r1" and "r3" differ'));
  });

  test('several outputs rank from the left, and have defaults', async () => {
    const several = await tableOf(
      {
        attributes: 'hitPolicy="PRIORITY"',
        inputs: ['n'],
        outputs: [
          'note',
          { name: 'a', allowed: '"x", "y"', fallback: '"y"' },
          { name: 'b', allowed: '2, 1' },
        ],
      },
      '> 0 | "first" | "y" | 2',
      '> 0 | "second" | "x" | 1',
      '> 0 | | "x" | 2',
    );
    const best = { note: null, a: 'x', b: 2 };
    expect(several.evaluate({ n: 1 }, now)).toEqual({ result: best, outputs: best, rules: ['r3'] });
    expect(several.evaluate({ n: 0 }, now).outputs).toEqual({ note: null, a: 'y', b: null });
  });
});

describe('cells', () => {
  test.each<[string, unknown, boolean]>([
    ['-', null, true],
    [' ', 1, true],
    ['-1', -1, true],
    ['"a", "b"', 'b', true],
    ['not("a", "b")', 'b', false],
    ['not("a")', null, true],
    ['[1..5), > 10', 5, false],
    ['<= limit', 7, true],
    ['!= 3', 3, false],
    ['> 1', null, false],
    ['not(> 1)', null, false],
    ['false', false, true],
    ['true', false, false],
    ['[1, 2]', 2, true],
    ['list contains(?, "a")', ['a'], true],
    ['? = false', false, true],
    ['x > limit', 8, true],
    ['null', undefined, true],
  ])('%j against %j', async (cell, x, matches) => {
    const { rules } = (await tableOf({ inputs: ['x'] }, `${cell} | 1`)).evaluate(
      { x: x as never, limit: 7 },
      now,
    );
    expect(rules.length > 0).toBe(matches);
  });

  test('text is read as the date that its column declares', async () => {
    const overdue = await tableOf(
      { inputs: [{ feel: 'due', type: 'date' }] },
      '< today() | today() - date(due)',
    );
    expect(overdue.evaluate({ due: '2029-12-30' }, now).result).toBe('P2D');
    expect(() => overdue.evaluate({ due: '30/12/2029' }, now)).toThrow('is not an ISO 8601 date');
  });

  test.each([
    [
      { teir: 'gold', n: 1 },
      'a value for the input "tier", but the data has no "tier". Did you mean "teir"?',
    ],
    [{ tier: 'Gold', n: 1 }, 'the string "Gold" is not among the allowed values: "gold", "basic"'],
    [
      { tier: 'gold', n: '1' },
      'rules.dmn:5 D: expected to apply rule "r1", but the string "1" cannot be compared',
    ],
    [{ tier: 'gold', n: 50 }, 'rule "r1", but the number 50 is not among the allowed values: [0..9]'],
  ])('%j is refused', async (data, text) => {
    const strict = await tableOf(
      {
        inputs: [{ feel: 'tier', allowed: '"gold", "basic"' }, 'n'],
        outputs: [{ name: 'out', allowed: '[0..9]' }],
      },
      '"gold" | > 0 | n',
    );
    expect(() => strict.evaluate(data, now)).toThrow(error('DECISION_FAILED', text));
  });
});

describe('requirements and facts', () => {
  test('a required decision is known by its name, its id and its outputs', async () => {
    const top = await read(
      dmn(
        decision('D', literal('[Years in trade, Age, Band.rate, label, bonus]'), {
          requires: ['Age', 'Band'],
        }),
        decision('Age', literal('today().year - founded'), { name: 'Years in\n trade' }),
        decision('Band', table({ inputs: ['Age'], outputs: ['rate', 'label'] }, '> 5 | 2 | "old"'), {
          requires: ['Age'],
        }),
      ),
    );
    expect(top.facts).toEqual(['founded', 'bonus']);
    expect(top.evaluate({ founded: 2020, bonus: 1, Age: 0 }, now).result).toEqual([10, 10, 2, 'old', 1]);
  });

  test('shared requirements are decided once', async () => {
    const layers = Array.from({ length: 120 }, (_, at) =>
      decision(`D${at}`, literal(at < 2 ? '1' : `max(D${at - 1}, D${at - 2}) + 1`), {
        requires: at < 2 ? [] : [`D${at - 1}`, `D${at - 2}`],
      }),
    );
    expect((await read(dmn(...layers), 'D119')).evaluate({}, now).result).toBe(119);
  });

  test.each([
    ['order.total > limit', ['order', 'limit']],
    ['count(items[price > 1])', ['items']],
    ['for a in a, b in a return b + c + partial[1]', ['a', 'c']],
    ['{ a: b, f: function(n: number) n + a, r: f(1) }.r', ['b']],
    ['a != null and a > get or else(b, c)', ['c']],
  ])('the facts of %s', async (feel, facts) => {
    expect((await read(dmn(decision('D', literal(feel))))).facts).toEqual(facts);
  });
});

const plain = dmn(decision('D', table({ inputs: ['n'] }, '> 0 | "é"')));

describe('files as they are saved', () => {
  const inNamespace = (uri: string) => plain.replace('https://www.omg.org/spec/DMN/20191111/MODEL/', uri);

  test.each([
    ['DMN 1.1', inNamespace('http://www.omg.org/spec/DMN/20151101/dmn.xsd')],
    ['DMN 1.2', inNamespace('http://www.omg.org/spec/DMN/20180521/MODEL/')],
    ['DMN 1.4', inNamespace('https://www.omg.org/spec/DMN/20211108/MODEL/')],
    [
      'DMN 1.5',
      inNamespace('https://www.omg.org/spec/DMN/20230324/MODEL/').replace(
        '<decision ',
        '<itemDefinition name="t"><typeConstraint><text>1</text></typeConstraint></itemDefinition>$&',
      ),
    ],
    ['a prefix', plain.replace(/<(\/?)(?=[a-z])/g, '<$1semantic:').replace('xmlns=', 'xmlns:semantic=')],
    ['CRLF', plain.replaceAll('\n', '\r\n')],
    ['a layout', plain.replace('</definitions>', '<d:DMNDI xmlns:d="urn:any"><d:DMNDiagram/></d:DMNDI>$&')],
    [
      'an empty layout',
      plain.replace('</definitions>', '<d:DMNDI xmlns:d="https://www.omg.org/spec/DMN/20230324/DMNDI/"/>$&'),
    ],
    [
      'extensions',
      plain.replace(
        '<decisionTable',
        '<extensionElements><biodi:bounds xmlns:biodi="http://bpmn.io/schema/dmn/biodi/1.0" x="1"/></extensionElements>$&',
      ),
    ],
    [
      'an input variable',
      plain
        .replace('<input>', '<input xmlns:c="http://camunda.org/schema/1.0/dmn" c:inputVariable="it">')
        .replace('> 0', 'it > 0'),
    ],
  ])('%s', async (_, xml) => {
    const found = await read(xml);
    expect([found.facts, found.evaluate({ n: 1 }, now).result]).toEqual([['n'], 'é']);
  });

  test.each(['Décision', '__proto__', 'constructor'])('the id %s', async (id) => {
    const xml = dmn(decision(id, literal('1')), decision('D', literal(`${id} + 1`), { requires: [id] }));
    expect([(await read(xml, id)).id, (await read(xml)).evaluate({}, now).result]).toEqual([id, 2]);
  });
});

describe('refused when read', () => {
  const withTable = (attributes: string, outputs = ['out']) =>
    dmn(decision('D', table({ attributes, inputs: [], outputs })));
  const chain = Array.from({ length: 400 }, (_, at) =>
    decision(`D${at}`, literal('1'), { requires: at ? [`D${at - 1}`] : [] }),
  );

  test.each([
    ['INVALID_DIAGRAM', 'the file is empty', ''],
    ['INVALID_DIAGRAM', 'expected DMN XML', plain.slice(0, -40)],
    [
      'INVALID_DIAGRAM',
      'expected DMN XML',
      '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"/>',
    ],
    [
      'INVALID_DIAGRAM',
      'entities are never expanded',
      plain.replace('<definitions', '<!DOCTYPE d [<!ENTITY e "x">]>$&'),
    ],
    ['INVALID_DIAGRAM', 'rules.dmn:5: expected DMN XML, but <rul>', plain.replace(/(<\/?)rule/g, '$1rul')],
    ['INVALID_DIAGRAM', 'rules.dmn:5 D: expected "> > 0" to be FEEL', plain.replace('> 0', '> > 0')],
    [
      'INVALID_DIAGRAM',
      '1 input and 1 output entries, but it has 1 and 0',
      dmn(decision('D', table({ inputs: ['n'] }, '1'))),
    ],
    ['INVALID_DIAGRAM', 'input 1 to have an expression', plain.replace('<text>n</text>', '')],
    ['INVALID_DIAGRAM', 'Did you mean "FIRST"?', withTable('hitPolicy="FRIST"')],
    ['INVALID_DIAGRAM', 'Did you mean "hitPolicy"?', withTable('hitpolicy="FIRST"')],
    ['INVALID_DIAGRAM', 'highest priority first', withTable('hitPolicy="PRIORITY"')],
    ['INVALID_DIAGRAM', 'only in a COLLECT table', withTable('aggregation="SUM"')],
    ['INVALID_DIAGRAM', 'a name of its own', withTable('', ['a', 'a'])],
    ['INVALID_DIAGRAM', 'the decision is empty', dmn(decision('D', ''))],
    ['INVALID_DIAGRAM', 'duplicate ID', dmn(decision('D', literal('1')), decision('D', literal('2')))],
    ['INVALID_DIAGRAM', 'requires itself', dmn(decision('D', literal('1'), { requires: ['D'] }))],
    ['INVALID_DIAGRAM', '"#E" to name a requirement', dmn(decision('D', literal('1'), { requires: ['E'] }))],
    [
      'UNSUPPORTED_ELEMENT',
      'another file',
      dmn(decision('D', literal('1'), { requires: ['E'] })).replace('#E', 'other.dmn#E'),
    ],
    ['UNSUPPORTED_ELEMENT', 'never run', plain.replace('<inputEntry', '$& expressionLanguage="javascript"')],
    ['UNSUPPORTED_ELEMENT', 'a boxed "context"', dmn(decision('D', '<context/>'))],
    [
      'UNSUPPORTED_ELEMENT',
      'rules.dmn:4: a boxed "conditional"',
      dmn(decision('D', '<conditional id="c"/>')),
    ],
    ['UNSUPPORTED_ELEMENT', 'knowledge model', dmn(decision('D', `<knowledgeRequirement/>${literal('1')}`))],
    ['LIMIT_EXCEEDED', 'deeper than the limit', dmn(...chain)],
    ['LIMIT_EXCEEDED', 'deeper than the limit', dmn(...chain.toReversed())],
  ])('%s: %s', async (code, text, xml) => {
    await expect(readAll(xml)).rejects.toEqual(error(code, text));
  });

  test('a damaged file is read, or refused with its name', async () => {
    const at = fc.nat(plain.length);
    await fc.assert(
      fc.asyncProperty(at, fc.nat(30), at, fc.nat(30), async (cut, lost, from, copied) => {
        try {
          const xml = plain.slice(0, cut) + plain.slice(from, from + copied) + plain.slice(cut + lost);
          for (const found of await readAll(xml)) found.evaluate({ n: 1 }, now);
        } catch (thrown) {
          expect(thrown).toBeInstanceOf(ParleyError);
          expect((thrown as Error).message).toMatch(/^rules\.dmn:\d+(?!.*it fails with)/);
        }
      }),
      { seed: 3, numRuns: 1_500 },
    );
  });
});

test('a decision is held to the limits of FEEL', async () => {
  const endless = await read(dmn(decision('D', literal('for i in 1..1e9 return "padding"'))));
  expect(() => endless.evaluate({}, now)).toThrow(error('LIMIT_EXCEEDED', 'rules.dmn:3 D'));
});
