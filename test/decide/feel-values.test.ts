import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluateFeel } from '../../engine/model/feel/feel.ts';

const now = Date.parse('2030-01-31T23:30:00Z');
const valueOf = (text: string) => evaluateFeel(text, { yes: true, third: 1 / 3 }, now);

function gives(rows: readonly (readonly [string, unknown])[]): void {
  test.each(rows)('%s', (text, value) => expect(valueOf(text)).toEqual(value));
}

function stops(rows: readonly (readonly [string, string])[]): void {
  test.each(rows)('%s stops', (text, why) => {
    expect(() => valueOf(text)).toThrow(
      expect.objectContaining({ code: 'EXPRESSION_FAILED', message: expect.stringContaining(why) }),
    );
  });
}

const refuses = (...calls: string[]): void =>
  stops(calls.map((call) => [call, `${call.slice(0, call.indexOf('('))}(…) cannot take`]));

describe('arithmetic with times', () => {
  gives([
    ['@"2030-05-10" + @"PT47H"', '2030-05-11'],
    ['@"PT30H" + @"2030-05-10"', '2030-05-11'],
    ['@"2030-05-10" - @"PT0.001S"', '2030-05-09'],
    ['@"2030-01-31" + @"P1M"', '2030-02-28'],
    ['@"23:30:00+02:00" + @"P2DT1H"', '00:30:00+02:00'],
    ['@"2030-05-10T00:00:00.000000003Z" - @"2030-05-10"', 'PT0.000000003S'],
    ['@"2030-05-10T08:00:00" - @"2030-05-08T09:00:00"', 'P1DT23H'],
    ['@"09:00:00+02:00" - @"09:00:00@Etc/UTC"', '-PT2H'],
    ['[@"PT0.0001S" + @"P400D", @"PT0.001S" / 4, @"PT1.1S" * 3]', ['P400DT0.0001S', 'PT0.00025S', 'PT3.3S']],
    ['[-@"P0M", @"P1Y" - @"P12M", abs(@"-P14M")]', ['P0M', 'P0M', 'P1Y2M']],
    // The clocks in Berlin go forward on 31 March 2030, and back on 27 October.
    ['@"2030-03-30T12:00:00@Europe/Berlin" + @"P1D"', '2030-03-31T13:00:00+02:00'],
    ['@"2030-03-15T12:00:00@Europe/Berlin" + @"P1M"', '2030-04-15T12:00:00+02:00'],
    ['@"2030-10-27T01:30:00@Europe/Berlin" + @"PT2H"', '2030-10-27T02:30:00+01:00'],
    ['@"2030-01-15T12:00:00+01:00[Europe/Berlin]" + @"P6M"', '2030-07-15T12:00:00+02:00'],
  ]);
  stops([
    ['@"08:00:00" + @"P2M"', '+ does not apply to the time 08:00:00 and the years and months duration P2M'],
    ['@"P0Y" + @"08:00:00"', '+ does not apply'],
    ['@"08:00:00" - @"P1Y"', '- does not apply'],
    ['now() - @"2030-01-01T00:00:00"', '2030-01-01T00:00:00 has no zone and 2030-01-31T23:30:00Z has one'],
    ['@"2030-01-01T00:00:00" - today()', 'the date 2030-01-31 is in UTC'],
    ['@"08:00:00" - @"07:00:00Z"', 'Give both a zone'],
    ['@"08:00:00@Europe/Berlin" < @"07:30:00Z"', 'depends on the day'],
    ['@"08:00:00@Europe/Berlin".time offset', 'has no "time offset"'],
    ['@"P1Y".days', 'has no "days"'],
  ]);

  test('what is added to a date and time is the difference from it, in any zone', () => {
    const zone = fc.constantFrom('', 'Z', '-03:30', '+05:45:10', '@Europe/Berlin', '@Australia/Lord_Howe');
    const day = fc.constantFrom('2030-03-30', '2030-04-06', '2030-10-05', '2030-10-26');
    fc.assert(
      fc.property(day, zone, fc.integer({ min: -96, max: 192 }), (date, suffix, quarters) => {
        const [start, span] = [`@"${date}T12:00:00${suffix}"`, `(@"PT15M" * ${quarters})`];
        expect(valueOf(`${start} + ${span} - ${start}`)).toBe(valueOf(span));
      }),
      { seed: 3, numRuns: 150 },
    );
  });
});

describe('reading and writing times', () => {
  gives([
    ['time(8, 5, 2.25, @"-PT3H30M")', '08:05:02.25-03:30'],
    ['[@"08:05:02.25".second, @"-PT2.5S".seconds]', [2.25, -2.5]],
    ['[@"08:00:00.001" > @"08:00:00", @"08:00:00.0009" = @"08:00:00"]', [true, true]],
    ['[date(-44, 3, 15), string(@"-0044-03-15T12:00:00Z")]', ['-0044-03-15', '-0044-03-15T12:00:00Z']],
    ['[date("-0044-03-15").year, date("12030-01-01") + @"P1D"]', [-44, '12030-01-02']],
    ['[@"2030-12-31T24:00:00", time("24:00:00Z")]', ['2031-01-01T00:00:00', '00:00:00Z']],
    ['[time("08:00-18:00"), time(8, 0, 0, @"PT1H2M3S")]', ['08:00:00-18:00', '08:00:00+01:02:03']],
    ['@"2030-07-01T09:00:00[Europe/Berlin]"', '2030-07-01T09:00:00+02:00'],
    ['[week of year(@"2027-01-01"), day of year(now()), month of year(now())]', [53, 31, 'January']],
    ['[is(@"P0Y", @"PT0S"), is(@"P1Y", @"P365D"), is(@"P1Y", @"P12M")]', [false, false, true]],
    [
      '[is(@"PT1.2S", @"PT1.7S"), is(@"P200D", @"P201D"), is([1], 1), is(1, "1")]',
      [false, false, false, false],
    ],
    ['[is(@"08:00:00Z", @"08:00:00+00:00"), is(@"08:00:00Z", @"09:00:00+01:00")]', [true, false]],
  ]);
  refuses(
    'time("08:00:00+18:01")',
    'time("08:00:00+01:00@Europe/Berlin")',
    'time("2030-01-01T08:00:00")',
    'time(8, 0, 0, @"PT20H")',
    'time(8, 0, 0, @"P1M")',
    'time(8.5, 0, 0)',
    'time(8, 0, 60)',
    'date and time("2030-01-01T08:00:00-2300")',
    'date and time("2030-01-01T08:00:00Z@Europe/Berlin")',
    'date and time("2030-01-01T08:00:00+05:00[Europe/Berlin]")',
    'date and time("2030-06-30T23:59:60Z")',
    'date and time("2030-01-01", @"08:00:00")',
    'date("2030-01-01T23:00:00-05:00")',
    'date("+002030-01-01")',
    'date(2030, 1.5, 1)',
    'duration("P1M40D")',
    'is(1)',
  );
});

describe('numbers', () => {
  gives([
    ['[decimal(2 / 3, 1.9), floor(15.55, 1.5), round up(151, -1.5)]', [0.7, 15.5, 160]],
    ['[decimal(0.125, 2), decimal(0.135, 2), decimal(-2.5, 0), decimal(1.5, 6176)]', [0.12, 0.14, -2, 1.5]],
    ['[round half up(-2.5), round half down(-2.5), round down(-2.9), round up(-2.1)]', [-3, -2, -2, -3]],
    ['[modulo(0.3, 0.1), modulo(-7, 2), modulo(7.5, -2), modulo(3e-10, 2e-10)]', [0, 1, -0.5, 1e-10]],
    ['[mode(3, -1, 3, -1, 0.5, 0.5, 9), mode([]), stddev(1, 3, 5)]', [[-1, 0.5, 3], [], 2]],
    ['[string(1e21), string(-1.5e-7), string(null)]', ['1000000000000000000000', '-0.00000015', null]],
    ['[max(third, 0) = third, -(-third) = third]', [true, true]],
  ]);
  refuses(
    'decimal(1.5, 6177)',
    'decimal(1.5)',
    'floor(1.5, null)',
    'even(2.5)',
    'sum()',
    'sum([[1], [2]])',
    'modulo(1, 0)',
    'number("1,5", ",", ",")',
    'number("1:5", null, ":")',
    'number("12345678901234567890")',
    'number("1.5", " ", ",")',
  );
});

describe('lists', () => {
  gives([
    ['list replace(["a", "b", "c"], -2, "x")', ['a', 'x', 'c']],
    ['list replace(["a", "b", "c"], 1.9, null)', [null, 'b', 'c']],
    ['list replace(newItem: 0, list: [-3, 4], match: function(item, newItem) item < newItem)', [0, 4]],
    ['insert before(["a", "b"], -1, "x")', ['a', 'x', 'b']],
    ['sublist(list: ["a", "b", "c"], start position: -2, length: 1)', ['b']],
    [
      'distinct values([1, [1], "1", [], null, @"P1Y", @"P365D", @"P12M"])',
      [1, [1], '1', [], null, 'P1Y', 'P365D'],
    ],
    ['union([{ a: 1, b: 2 }], [{ b: 2, a: 1 }, { a: 2, b: 1 }]).a', [1, 2]],
    [
      '[append([1], [2]), concatenate([[1]], 2), flatten([[1, [2]], 3])]',
      [
        [1, [2]],
        [[1], 2],
        [1, 2, 3],
      ],
    ],
    [
      'sort(["bb", "c", "aa", "d"], function(a, b) string length(a) < string length(b))',
      ['c', 'd', 'bb', 'aa'],
    ],
    ['[all([]), any([]), all(null, false), any([1, true])]', [true, false, false, true]],
  ]);
  refuses(
    'list replace([1, 2], 3, 0)',
    'list replace([1, 2], -3, 0)',
    'list replace([1, 2], 0.5, 0)',
    'list replace([1, 2], 1)',
    'insert before([1], 3, 0)',
    'insert before([1], 0, 0)',
    'sublist([1, 2], 0)',
    'sublist([1, 2], 2, 2)',
    'sublist([1, 2], 1, -1)',
    'concatenate([1], null)',
    'list contains([null])',
    'all([true, 1])',
    'max()',
  );
  stops([
    ['list replace([1], function(item) true, 0)', 'a function of two parameters'],
    ['list replace([1], function(item, newItem) "yes", 0)', 'gives the string "yes", not true or false'],
    ['sort([2, 1], function(a, b) a - b)', 'not true or false'],
  ]);
});

describe('contexts', () => {
  gives([
    ['context put({ a: { b: 1 } }, ["a", "c"], null)', { a: { b: 1, c: null } }],
    ['[context([]), context merge([]), get entries({ a: 1 })]', [{}, {}, [{ key: 'a', value: 1 }]]],
  ]);
  stops([
    ['{ size: 1, "size": 2 }', 'a context has the key "size" twice'],
    ['context([{ key: "k", value: 1 }, { key: "k", value: 1 }])', 'the key "k" twice'],
    ['abs(n: 1, n: -2)', 'is given a parameter twice'],
  ]);
  refuses(
    'context()',
    'context({ key: "a", value: 1 }, { key: "b", value: 2 })',
    'context merge()',
    'context merge(contexts: null)',
    'context merge([[{ a: 1 }]])',
    'context put({ a: "text" }, ["a", "b"], 1)',
    'context put({}, [], 1)',
  );
});

describe('strings', () => {
  gives([
    [String.raw`"caf\u00e9e \U01F600 \'\N"`, String.raw`cafée 😀 '\N`],
    ['[substring("parley", 2.9, 2.9), substring("parley", -2, 9)]', ['ar', 'ey']],
    [String.raw`replace("ab", "(a)", "$10\$\\\\")`, 'a0$\\b'],
    ['matches("a b", "^a [ ] b $", "x")', true],
    ['string([1, "a", { "b c": [1..2) }])', '[1, "a", {"b c": [1..2)}]'],
  ]);
  refuses(
    'substring("abc", 4)',
    'substring("abc", 1, -1)',
    'substring("abc", 1, null)',
    'replace("a", "a", "b", "y")',
  );
  stops([
    ['replace("abc", "x*", "-")', 'matches empty text'],
    ['replace("5 USD", "USD", "$")', 'Put a backslash before it'],
  ]);
});

describe('unary tests and types', () => {
  gives([
    [
      '[7 in (=7), 7 in (!=7), "a" in (!= "b"), 7 in ((= 8)), 7 in (=8, !=9)]',
      [true, false, true, false, true],
    ],
    ['[7 in (=7) and yes, [1] in (=[1]), today() in (=@"2030-01-31")]', [true, true, true]],
    ['[absent in (null), absent in (= null), absent in (!= null)]', [true, true, false]],
    ['[(function(n: number) n)([4]), (function(all: list<number>) all)(4)]', [4, [4]]],
  ]);
  stops([
    ['7 in (="7")', 'cannot be compared'],
    ['7 in yes', 'cannot be compared'],
    ['(function(n: number) n)("4")', 'the string "4" is not a number'],
    ['(function(a) a) instance of function<number, number> -> string', 'are not known'],
  ]);
});

test('the relations of ranges agree with the points that they hold', () => {
  const range = fc
    .tuple(fc.nat(3), fc.integer({ min: 1, max: 3 }), fc.constantFrom('[', '('), fc.constantFrom(']', ')'))
    .map(([start, length, open, close]) => `${open}${start}..${start + length}${close}`);
  const pointsOf = (text: string) => valueOf(`(for i in 0..24 return i / 4)[item in ${text}]`) as number[];
  fc.assert(
    fc.property(range, range, (first, second) => {
      const [a, b] = [pointsOf(first), pointsOf(second)];
      const shared = a.filter((point) => b.includes(point));
      const isInside = shared.length === a.length;
      const relations = [
        ['before', 'after', a.at(-1)! < b[0]!],
        ['meets', 'met by', a.at(-1) === b[0]],
        ['overlaps', 'overlaps', shared.length > 0],
        ['overlaps before', 'overlaps after', shared.length > 0 && a[0]! < b[0]! && a.at(-1)! <= b.at(-1)!],
        ['during', 'includes', isInside],
        ['starts', 'started by', isInside && a[0] === b[0]],
        ['finishes', 'finished by', isInside && a.at(-1) === b.at(-1)],
        ['coincides', 'coincides', isInside && a.length === b.length],
      ] as const;
      for (const [name, converse, holds] of relations) {
        const text = `[${name}(${first}, ${second}), ${converse}(${second}, ${first})]`;
        expect(valueOf(text), text).toEqual([holds, holds]);
      }
    }),
    { seed: 3, numRuns: 60 },
  );
  expect(valueOf('[before(1, < 5), includes(>= 2, 9), overlaps(< 1, > 0), starts(1, [1..2])]')).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

describe('a test for absence gives the standard value', () => {
  const users = '[{ name: "a" }, { name: "b", role: "admin", age: 30 }]';
  gives([
    [`is defined(${users}[role = "admin"][1])`, true],
    [`${users}[role = "owner"][1] = null`, true],
    [`get or else(${users}[age > 18].name, [])`, ['b']],
    [`get or else(${users}.role, [])`, [null, 'admin']],
    [`${users}.role instance of list`, true],
    ['get or else(if absent > 1 then 1 else 2, 3)', 2],
    ['[is defined({ a: absent }), get or else(absent = 1, true)]', [true, false]],
    ['[is defined([1, 2][absent]), absent.a + 1 = null, date(absent) = null]', [false, true, true]],
  ]);
  stops([
    ['is defined(absent) or absent = 1', 'the data has no "absent"'],
    ['is defined(1 + "a")', '+ does not apply'],
  ]);
});

describe('a position in a list is not read from its first item', () => {
  gives([
    ['{ index: 2, row: [{ index: 1, n: 5 }, { index: 7, n: 6 }][index].n }.row', 6],
    ['for item in [1, 3] return [2, 5, 9][item]', [2, 9]],
    ['[2, 5, 9][count([2, 5, 9][item > 2])]', 5],
  ]);
  stops([['[3, 2, 1][item]', 'the data has no "item"']]);
});

describe('`is` looks inside lists and contexts', () => {
  gives([['[is([@"09:00:00"], [@"09:00:00Z"]), is({ a: [@"P1D"] }, { a: [@"PT24H"] })]', [false, true]]]);
});

describe('a range from text', () => {
  gives([
    [
      '[range(" [18 .. 21) ") = [18..21), range("]-1.5..2]") = (-1.5..2], range("[2..)") = (>= 2)]',
      [true, true, true],
    ],
    [String.raw`"b" in range("[\"a..\"..\"c\"]")`, true],
    [String.raw`today() in range("[@\"2030-01-01\"..date(\"2030-01-31\"))")`, false],
  ]);
  refuses('range("")', 'range("(..)")', 'range("[1..]")', 'range("[3..1]")', 'range("[1..third]")');
});

describe("Camunda's functions", () => {
  gives([
    ['[fromAi(third, "A share", "number"), fromAi(value: toolCall.id, description: "An id")]', [1 / 3, null]],
    ['assert(4, yes)', 4],
    ['[get value({ a: { b: 0 } }, ["a", "b"]), get value({ a: 1 }, ["a", "b"])]', [0, null]],
    ['[is empty([]), is empty([null]), is blank(" "), trim(" a b ")]', [true, false, true, 'a b']],
    ['duplicate values([7, 8, 9, 8, 7, 7])', [7, 8]],
    ['partition([1, 2, 3], 2)', [[1, 2], [3]]],
    ['[extract("a1 b22", "[a-z]([0-9]+)"), extract("a", "b")]', [['a1', 'b22'], []]],
    ['string join(["a", null, "b"], ", ", "<", ">")', '<a, b>'],
    ['[to base64("é"), from base64("w6k=")]', ['w6k=', 'é']],
    ['date and time(now(), "Asia/Tokyo")', '2030-02-01T08:30:00+09:00'],
    ['last day of month(@"2032-02-03")', '2032-02-29'],
  ]);
  stops([['assert(4, false, "too small")', 'an assertion fails with "too small"']]);
  refuses('partition([1], 0)', 'from base64("a b")', 'date and time(now(), "Mars/Base")');
});
