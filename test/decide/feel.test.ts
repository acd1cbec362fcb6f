import fc from 'fast-check';
import { evaluate } from 'feelin';
import { describe, expect, test } from 'vitest';
import { evaluateFeel, feelHolds, feelSyntaxProblem } from '../../engine/model/feel/feel.ts';
import { ParleyError } from '../../engine/values/errors.ts';

const now = Date.parse('2030-01-31T23:30:00Z');
const data = {
  amount: 120,
  status: 'ok',
  none: null,
  yes: true,
  count: 2,
  due: '2030-02-01',
  'retry-count': 3,
  'first name': 'Zoë',
  order: { id: 7, 'content-type': 'json' },
  items: [
    { price: 5, gift: true },
    { price: 20.1, gift: false },
  ],
};
const failure = (work: () => unknown) => {
  try {
    work();
  } catch (thrown) {
    if (thrown instanceof ParleyError) return `${thrown.code} ${thrown.message}`;
    throw thrown;
  }
  return 'no error';
};

describe('values', () => {
  test.each<[string, unknown]>([
    ['= amount * 2 - -1', 241],
    ['-amount', -120],
    ['- 1 + 2 ** 3', 7],
    ['1.5e3 + 1e3', 2500],
    ['[0.1 + 0.2, 100.1 - 100, 0.3 / 0.1, 1.1 * 3, sum(0.1, 0.2)]', [0.3, 0.1, 3, 3.3, 0.3]],
    ['[round half up(1.005, 2), floor(0.29, 2), decimal(2.5, 0), ceiling(-1.5)]', [1.01, 0.29, 2, -1]],
    ['[median(10, 9, 100), median([1, 2, 3, 10]), mean(1, 2), sum([])]', [10, 2.5, 1.5, null]],
    ['[min("b", "a"), max([date(due), today()]), min([])]', ['a', '2030-02-01', null]],
    ['"a\\n\\"" + first name', 'a\n"Zoë'],
    ['retry-count * 2', 6],
    ['amount-count', 118],
    ['order.`content-type`', 'json'],
    ['items.price', [5, 20.1]],
    ['items[gift].price', [5]],
    ['items[price > count and item.price > 10].price', [20.1]],
    ['[items[1].price, items[-1].price, items[count].price]', [5, 20.1, 20.1]],
    ['[][price > 1]', []],
    ['count(items) + count', 4],
    ['for i in 2..0, j in [10] return i + j', [12, 11, 10]],
    ['for i in 1..4 return if i = 1 then 1 else i * partial[-1]', [1, 2, 6, 24]],
    ['{ a: 1, "b c": a + 1 }', { a: 1, 'b c': 2 }],
    ['{ f: function(n) if n = 0 then 1 else n * f(n - 1), r: f(n: 5) }.r', 120],
    ['(function() 1)()', 1],
    ['sort([2, 10, 1], function(a, b) a < b)', [1, 2, 10]],
    ['substring(string: "parley", start position: 2, length: 3)', 'arl'],
    ['replace("a-b-c", "(\\\\w)-", "[$1$0]")', '[aa-][bb-]c'],
    ['replace("Aa", "a", "\\$`", "i")', '$`$`'],
    ['split("a;b;;c", "(;)")', ['a', 'b', '', 'c']],
    ['string join(["a", "b"], ", ")', 'a, b'],
    ['[remove([1, 2, 3], -1), index of([{ a: 1 }, 2], { a: 1 })]', [[1, 2], [1]]],
    ['context merge([{ a: 1 }, context([{ key: "b", value: null }])])', { a: 1, b: null }],
    ['[number("1e3"), number("1.000,5", ".", ",")]', [1000, 1000.5]],
    ['get or else(missing.part, get or else(none, 3))', 3],
    ['[now(), today(), now().hour]', ['2030-01-31T23:30:00Z', '2030-01-31', 23]],
    ['now() + duration("P1M")', '2030-02-28T23:30:00Z'],
    ['duration("PT1H") + now()', '2030-02-01T00:30:00Z'],
    ['[count * @"PT45M", @"P1Y" / 4, @"P1D" / @"PT6H", -@"P1D"]', ['PT1H30M', 'P3M', 4, '-P1D']],
    ['@"2030-01-01T12:00:00+02:00" - @"2030-01-01T09:00:00Z"', 'PT1H'],
    ['@"2030-07-01T09:00:00@Europe/Berlin"', '2030-07-01T09:00:00+02:00'],
    ['date and time(date(due), time("09:00:00Z"))', '2030-02-01T09:00:00Z'],
    ['[day of week(today()), years and months duration(@"2028-01-01", today())]', ['Thursday', 'P2Y']],
    ['[@"2030-01-01T09:00:00+0200", time("09:00:00-03")]', ['2030-01-01T09:00:00+02:00', '09:00:00-03:00']],
    ['date and time("2030-01-01T09:00:00+01:00[Europe/Berlin]")', '2030-01-01T09:00:00+01:00'],
    ['substring("ab😀", -2)', 'b😀'],
    ['/* why */ 1 // and why not', 1],
  ])('%s', (text, value) => expect(evaluateFeel(text, data, now)).toEqual(value));
});

describe('conditions', () => {
  test.each<[string, boolean]>([
    ['amount > 100 and status = "ok"', true],
    ['amount between 1 and 120', true],
    ['amount in [1..120)', false],
    ['amount in ]1..120]', true],
    ['amount in (1, > 100)', true],
    ['amount in (? > 200)', false],
    ['status in ["ok", 1]', true],
    ['status in ["ok"] and yes', true],
    ['amount in [1..2] or yes', true],
    ['amount in > 100 and count in (2) and yes', true],
    ['false and amount in [1] or yes', true],
    ['status in []', false],
    ['none = "ok"', false],
    ['missing = null', true],
    ['null != order.missing.part', false],
    ['missing in (null, 1)', true],
    ['missing != null and missing > 1', false],
    ['missing > 1 and missing != null', false],
    ['missing or yes', true],
    ['is defined(order.missing)', false],
    ['items[3] = null', true],
    ['missing instance of number', false],
    ['items instance of list<context<price: number>>', true],
    ['some item in items satisfies item.price > 20', true],
    ['every item in items satisfies item.gift', false],
    ['list contains([date(due)], @"2030-02-01")', true],
    ['date and time("2030-01-31T23:30:00") = now()', true],
    ['date(due) > now()', true],
    ['time("10:00:00+02:00") < time("09:00:00")', true],
    ['@"P200D" = @"P201D"', false],
    ['order = { "content-type": "json", id: 7 }', true],
    ['not(matches(status, "^O", "i"))', false],
    ['before(1, [2..3])', true],
  ])('%s is %s', (text, holds) => {
    expect(feelHolds(text, data, now, 'error')).toBe(holds);
    expect(feelHolds(text, data, now, 'false')).toBe(holds);
  });

  test.each([
    ['amout > 100', 'the data has no "amout". Did you mean "amount"?'],
    ['missing != 1', 'the data has no "missing"'],
    ['not(missing = "ok")', 'the data has no "missing"'],
    ['missing or false', 'the data has no "missing"'],
    ['sum > 1', 'the data has no "sum"'],
    ['order.di = 7', '"order" has no "di". Did you mean "id"?'],
    ['count(items[weight > 1]) = 0', 'the data has no "weight"'],
    ['items[3].price = 1', '"items" has no item 3'],
    ['every x in missing satisfies x', 'the data has no "missing"'],
    ['if missing then false else true', 'the data has no "missing"'],
    ['none > 1', 'null cannot be compared with the number 1'],
    ['none', 'it gives null'],
    ['upper case(none) != "A"', 'upper case(…) cannot take null'],
  ])('%s stops a gateway, and is "not yet" for an event', (text, why) => {
    expect(failure(() => feelHolds(text, data, now, 'error'))).toContain(
      `EXPRESSION_FAILED expected ${JSON.stringify(text)} to give true or false, but ${why}`,
    );
    expect(feelHolds(text, data, now, 'false')).toBe(false);
  });

  test.each([
    ['amount = "120"', 'the number 120 cannot be compared with the string "120"'],
    ['"9" < 10', 'cannot be compared'],
    ['amount in ("1", "2")', 'cannot be compared'],
    ['[120] = amount', 'cannot be compared'],
    ['missing or amount > "1"', 'cannot be compared'],
    ['due < today()', 'Convert the text with date(…)'],
    ['amount', 'it gives the number 120'],
    ['yes and status', '"status" gives the string "ok"'],
    ['status + 1 = "ok1"', '+ does not apply'],
    ['amount / 0 = null', 'divides by zero'],
    ['10 ** 400 > 1', 'no finite result'],
    ['size(items) = null', 'there is no function "size"'],
    ['starts with(amount, "1") = false', 'cannot take the number 120'],
    ['date("2030-02-30") != today()', 'date(…) cannot take'],
    ['number("") = 0', 'number(…) cannot take'],
    ['substring(text: "a") = "a"', 'substring(…) cannot take'],
    ['matches(status, "(")', 'matches(…) cannot take'],
    ['items[0].gift', 'the first is 1'],
    ['status.length = 2', 'which has no "length"'],
    ['includes([1..3], "2")', 'cannot be compared'],
    ['durin(1, [1..2])', 'there is no function "durin". Did you mean "during"?'],
    ['amount instance of integer', 'there is no type "integer"'],
    ['@"P1M" > @"P30D"', 'cannot be compared'],
  ])('%s is a mistake anywhere', (text, why) => {
    for (const unset of ['error', 'false'] as const) {
      expect(failure(() => feelHolds(text, data, now, unset))).toContain(why);
    }
  });

  test('reads no data that it does not name', () => {
    const guarded = new Proxy({ amount: 1 }, { ownKeys: () => expect.unreachable() });
    expect(feelHolds('amount = 1', guarded, now, 'error')).toBe(true);
    expect(feelHolds('missing = 1', guarded, now, 'false')).toBe(false);
  });
});

test.each([
  ['a == 1', 'FEEL compares with = and !='],
  ['a && b', 'FEEL writes "and" and "or"'],
  ["a = 'x'", 'straight double quotes'],
  ['a = “x”', 'straight double quotes'],
  ['!a', 'not(…)'],
  ['a <> 1', '!='],
  ['a >', 'it ends too early'],
  ['', 'it ends too early'],
  ['function(a) external {}', 'never run'],
])('%j is not FEEL', (text, why) => expect(feelSyntaxProblem(text)).toContain(why));

describe('data stays data', () => {
  test.each([
    'constructor',
    '__proto__',
    'toString',
    'order.constructor',
    'items[1].__proto__',
    'now().value',
    'now().unwrap',
    'constructor("1")',
    'get value(order, "constructor")',
    'process',
  ])('%s reaches nothing', (text) =>
    expect(failure(() => evaluateFeel(text, data, now))).toMatch(/has no|no function/),
  );

  test('such keys are names like any other', () => {
    const odd = JSON.parse('{"__proto__":{"a":1},"constructor":2,"text":"=1+1 ${a}"}');
    const text =
      '[__proto__.a + constructor, text, { __proto__: 1 }, context merge({ __proto__: { b: 1 } })]';
    expect(JSON.stringify(evaluateFeel(text, odd, now))).toBe(
      '[3,"=1+1 ${a}",{"__proto__":1},{"__proto__":{"b":1}}]',
    );
  });
});

describe('limits', () => {
  const doubled = (first: string, next: (previous: string) => string) =>
    `{ v0: ${first}, ${Array.from({ length: 60 }, (_, at) => `v${at + 1}: ${next(`v${at}`)}`).join()} }`;

  test.each([
    ['a long count', 'for i in 1..1e9 return i'],
    ['nested loops', 'some i in 1..1e6, j in 1..1e6 satisfies i < 0'],
    ['a doubled string', doubled('"ab"', (v) => `${v} + ${v}`)],
    ['a doubled list', doubled('[1]', (v) => `concatenate(${v}, ${v})`)],
    ['a shared list', 'for i in 1..99 return if i = 1 then [1] else [partial[-1], partial[-1]]'],
    ['endless recursion', '{ f: function(n) f(n + 1), r: f(0) }.r'],
    ['a catastrophic pattern', `matches("${'a'.repeat(50)}!", "^(a+)+$")`],
    ['a replacement that multiplies', 'replace(long, "x", long)'],
    ['a join that multiplies', 'string join(split(long, ""), long)'],
    ['a long text', '1 + '.repeat(5_000) + '1'],
    ['deep brackets', `${'('.repeat(2_000)}1${')'.repeat(2_000)}`],
    [
      'a context that is slow to parse',
      doubled('{ a: 1 }', (v) => `{ a: ${v}, b: ${v} }`).replace(/}$/, ', z: [v60, v60] }'),
    ],
  ])('%s is refused', (_, text) => {
    expect(failure(() => evaluateFeel(text, { long: 'x'.repeat(100_000) }, now))).toMatch(
      /^LIMIT_EXCEEDED .*limit|too deeply/,
    );
  });

  test('honest work on 10,000 items is within them', () => {
    const items = Array.from({ length: 10_000 }, (_, price) => ({ price }));
    expect(evaluateFeel('sum(for item in items[price < 5000] return item.price * 2)', { items }, now)).toBe(
      24_995_000,
    );
  });
});

describe('seeded properties', () => {
  test('where types agree and nothing is missing, feelin gives the same value', () => {
    const { truth } = fc.letrec<{ number: string; truth: string; list: string }>((tie) => {
      const form = (template: string, ...parts: ('number' | 'truth' | 'list')[]) =>
        fc
          .tuple(...parts.map((part) => tie(part)))
          .map((texts) => `(${template.replace(/#/g, () => texts.shift()!)})`);
      const some = { maxDepth: 3 };
      return {
        number: fc.oneof(
          some,
          fc.constantFrom('0', '1', '-3', 'a', 'b.c'),
          ...['+', '-', '*'].map((sign) => form(`# ${sign} #`, 'number', 'number')),
          form('if # then # else #', 'truth', 'number', 'number'),
          form('count(#)', 'list'),
        ),
        list: fc.oneof(
          some,
          fc.constant('l'),
          form('[#, #]', 'number', 'number'),
          form('#[item > #]', 'list', 'number'),
          form('for a in # return #', 'list', 'number'),
        ),
        truth: fc.oneof(
          some,
          fc.constantFrom('true', 'false'),
          ...['=', '!=', '<', '<=', '>', '>='].map((sign) => form(`# ${sign} #`, 'number', 'number')),
          form('# and #', 'truth', 'truth'),
          form('# or #', 'truth', 'truth'),
          form('not(#)', 'truth'),
          form('# in #', 'number', 'list'),
          form('some a in # satisfies #', 'list', 'truth'),
          form('every a in # satisfies #', 'list', 'truth'),
        ),
      };
    });
    const facts = { a: 2, b: { c: 5 }, l: [1, 2, 7] };
    fc.assert(
      fc.property(truth, (text) => feelHolds(text, facts, now, 'error') === evaluate(text, facts).value),
      { seed: 3, numRuns: 400 },
    );
  });

  test('"and" binds tighter than "or", and every comparison tighter than both', () => {
    const operands = [
      'yes',
      'false',
      'count = 1',
      'count in [2]',
      'count in [3..4]',
      'count in (1, 2)',
      'count in < 2',
      'count between 1 and 3',
    ];
    const term = fc.array(fc.constantFrom(...operands), { minLength: 1, maxLength: 3 });
    const holds = (text: string) => feelHolds(text, data, now, 'error');
    fc.assert(
      fc.property(fc.array(term, { minLength: 1, maxLength: 3 }), (terms) => {
        const text = terms.map((all) => all.join(' and ')).join(' or ');
        expect(holds(text)).toBe(terms.some((all) => all.every(holds)));
      }),
      { seed: 3, numRuns: 400 },
    );
  });

  test('any row of tokens gives a value or a clear error', () => {
    const tokens =
      'amount status items order none x 1 -2.5 "a" null true ( ) [ ] { } , : . .. + - * / ** = != < >= ? @"P1D" now() in and or not if then else for return some satisfies between instance of function count( date( `'.split(
        ' ',
      );
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 7 }), (row) => {
        expect(failure(() => evaluateFeel(row.join(' '), data, now))).not.toMatch(/it fails with/);
      }),
      { seed: 3, numRuns: 3_000 },
    );
  });
});
