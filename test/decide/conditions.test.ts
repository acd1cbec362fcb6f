import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const diagram = (...body: string[]) => definitions(process('P', '<startEvent id="s"/>', ...body));
const formal = (tag: string, text: string) =>
  `<${tag} xsi:type="tFormalExpression"><![CDATA[${text}]]></${tag}>`;
const openAt = (run: { open: readonly { element: string }[] }) =>
  run.open
    .map(({ element }) => element)
    .sort()
    .join(' ');

/** `g` leads to the tasks `a`, `b` and, by default, `c`. */
const fork = (tag: string, a: string, b: string) =>
  diagram(
    `<${tag} id="g" default="g_c"/>`,
    nodes('task', 'a b c'),
    flows('s>g>c'),
    flow('g', 'a', { when: a }),
    flow('g', 'b', { when: b }),
  );

describe('flows', () => {
  test.each([
    ['exclusiveGateway', 200, 'a'],
    ['exclusiveGateway', 50, 'b'],
    ['exclusiveGateway', 5, 'c'],
    ['inclusiveGateway', 200, 'a b'],
    ['inclusiveGateway', 5, 'c'],
  ])('%s with %i', async (tag, amount, expected) => {
    const parley = await parleyOn(fork(tag, '= amount > 100', '\r\n  amount > 10\r\n'));
    expect(openAt(await parley.start('P', { input: { amount } }))).toBe(expected);
  });

  test.each([
    [200, 'a b d'],
    [5, 'c d'],
  ])('out of a task whose output is %i', async (amount, expected) => {
    const xml = fork('task', 'amount > 100', 'amount > 10').replace(
      '</process>',
      `<task id="d"/>${flows('g>d')}$&`,
    );
    const parley = await parleyOn(xml);
    const { id } = await parley.start('P', { input: { amount: 50 } });
    expect(openAt(await parley.complete(id, 'g', { output: { amount } }))).toBe(expected);
  });

  test.each([
    ['status = "ok"', 'EXPRESSION_FAILED', 'the data has no "status". Did you mean "staus"?'],
    ['amount > 100', 'EXPRESSION_FAILED', 'the string "200" cannot be compared with the number 100'],
    ['amount == "200"', 'EXPRESSION_FAILED', 'FEEL compares with = and !='],
    ['count(for i in 1..1e9 return amount + amount) > 0', 'LIMIT_EXCEEDED', 'limit'],
  ])('%s stops the run short of the default flow, and somebody can choose', async (when, code, why) => {
    const parley = await parleyOn(fork('exclusiveGateway', when, 'false'));
    const run = await parley.start('P', { input: { staus: 'ok', amount: '200' } });
    expect(run).toMatchObject({ status: 'incident', error: { code, element: 'g' } });
    expect(run.error!.message).toMatch(/test\.bpmn:\d+ g: expected "/);
    expect(run.error!.message).toContain(why);
    expect(openAt(await parley.complete(run.id, 'g', { choice: 'b' }))).toBe('b');
  });

  test('with no default flow, it is an incident when none holds', async () => {
    const xml = diagram(
      '<exclusiveGateway id="g"/>',
      nodes('task', 'a b'),
      flows('s>g'),
      flow('g', 'a', { when: 'n = 1' }),
      flow('g', 'b', { when: 'n = 2' }),
    );
    const run = await (await parleyOn(xml)).start('P', { input: { n: 3 } });
    expect(run.error?.message).toContain('Draw a default flow');
  });

  test('text in the data is never evaluated', async () => {
    const parley = await parleyOn(fork('exclusiveGateway', 'reply = "2"', 'reply = "=1+1"'));
    expect(openAt(await parley.start('P', { input: { reply: '=1+1' } }))).toBe('b');
  });

  test("today() is the clock's, in UTC", async () => {
    const xml = fork('exclusiveGateway', 'today() = date("2030-01-02")', 'today() = date("2030-01-01")');
    const parley = await parleyOn(xml, { clock: manualClock('2030-01-01T23:59:59Z') });
    expect(openAt(await parley.start('P'))).toBe('b');
  });
});

describe.each([
  ['a template', fork('exclusiveGateway', 'false', '${true}')],
  [
    'a script',
    fork('exclusiveGateway', 'true', 'false').replace('<conditionExpression', '$& language="javascript"'),
  ],
  [
    "the file's language",
    fork('exclusiveGateway', 'true', 'false').replace(
      'id="defs"',
      '$& expressionLanguage="http://www.w3.org/1999/XPath"',
    ),
  ],
])('a condition in another language: %s', (_, xml) => {
  test('waits', async () => {
    const run = await (await parleyOn(xml)).start('P');
    expect(run).toMatchObject({ status: 'waiting', open: [{ kind: 'choice', element: 'g' }] });
  });

  test('is left to a judge', async () => {
    const parley = await parleyOn(xml, { judges: { P: { g: () => 'c' } } });
    expect(openAt(await parley.start('P'))).toBe('c');
  });
});

test.each(['javascript', 'feel'])('a script task in %s is a task like any other', async (format) => {
  const xml = diagram(
    `<scriptTask id="t" scriptFormat="${format}"><script>globalThis.scriptRan = true</script></scriptTask><endEvent id="e"/>`,
    flows('s>t>e'),
  );
  expect((await (await parleyOn(xml)).start('P')).open).toMatchObject([{ kind: 'task', element: 't' }]);
  const bound = await parleyOn(xml, { handlers: { P: { t: () => ({ by: 'handler' }) } } });
  expect((await bound.start('P')).output).toEqual({ by: 'handler' });
  expect(globalThis).not.toHaveProperty('scriptRan');
});

describe('loops', () => {
  const looping = (loop: string) => diagram(`<task id="t">${loop}</task><endEvent id="e"/>`, flows('s>t>e'));
  const standard = (when: string, before = false) =>
    looping(
      `<standardLoopCharacteristics testBefore="${before}">${formal('loopCondition', when)}</standardLoopCharacteristics>`,
    );
  const handlers = { P: { t: ({ data }) => ({ n: data.n + 1 }) } };

  test.each([
    ['n < 3', false, 3],
    ['n < 0', false, 1],
    ['n < 0', true, 0],
    ['= loopCounter < 2', true, 2],
  ])('while %s, tested before: %s', async (when, before, n) => {
    const parley = await parleyOn(standard(when, before), { handlers });
    expect((await parley.start('P', { input: { n: 0 } })).output).toEqual({ n });
  });

  test('missing data does not end a loop', async () => {
    const parley = await parleyOn(standard('m < 3'), { handlers });
    expect((await parley.start('P', { input: { n: 0 } })).error?.code).toBe('EXPRESSION_FAILED');
  });

  test.each([
    ['numberOfCompletedInstances >= 2', 2],
    ['nrOfCompletedInstances / nrOfInstances > 0.5', 3],
    ['call = 1', 1],
    ['approved != false', 4],
  ])('instances come from FEEL, and go on until %s', async (until, turns) => {
    const loop = `<multiInstanceLoopCharacteristics isSequential="true">${formal('loopCardinality', '= count(names) * 2')}${formal('completionCondition', until)}</multiInstanceLoopCharacteristics>`;
    let calls = 0;
    const parley = await parleyOn(looping(loop), { handlers: { P: { t: () => ({ call: ++calls }) } } });
    const run = await parley.start('P', { input: { names: ['a', 'b'] } });
    expect([run.status, calls]).toEqual(['ended', turns]);
  });
});

describe('a conditional event', () => {
  const watching = (when: string) =>
    diagram(
      nodes('parallelGateway', 'g'),
      nodes('task', 'a b after'),
      `<intermediateCatchEvent id="c"><conditionalEventDefinition>${formal('condition', when)}</conditionalEventDefinition></intermediateCatchEvent>`,
      flows('s>g>a>b', 'g>c>after'),
    );

  test('takes missing data for "not yet"', async () => {
    const parley = await parleyOn(watching('level != 1'));
    const run = await parley.start('P');
    expect([run.status, openAt(run)]).toEqual(['waiting', 'a c']);
    expect(openAt(await parley.complete(run.id, 'a', { output: { level: 1 } }))).toBe('b c');
    expect(openAt(await parley.complete(run.id, 'b', { output: { level: 2 } }))).toBe('after');
  });

  test('reports data of the wrong type, and keeps the answer that brought it', async () => {
    const parley = await parleyOn(watching('level > 1'));
    const { id } = await parley.start('P');
    const run = await parley.complete(id, 'a', { output: { level: 'high' } });
    expect(run).toMatchObject({ status: 'incident', error: { code: 'EXPRESSION_FAILED', element: 'c' } });
    await parley.complete(id, 'b', { output: { level: 2 } });
    const mended = await parley.get(id);
    expect(openAt(mended.status === 'incident' ? await parley.retry(id) : mended)).toBe('after');
  });
});

describe('a timer given as FEEL', () => {
  const timed = async (tag: string, text: string) => {
    const xml = diagram(
      `<intermediateCatchEvent id="t"><timerEventDefinition>${formal(tag, text)}</timerEventDefinition></intermediateCatchEvent><endEvent id="e"/>`,
      flows('s>t>e'),
    );
    const parley = await parleyOn(xml, { clock: manualClock('2030-01-01T00:00:00Z') });
    return parley.start('P', { input: { hours: 3, wait: 'P2D', due: '2030-03-01T12:00:00+02:00' } });
  };

  test.each([
    ['timeDuration', '= wait', '2030-01-03T00:00:00.000Z'],
    ['timeDuration', '= hours * duration("PT1H")', '2030-01-01T03:00:00.000Z'],
    ['timeDate', '= date and time(due) - duration(wait)', '2030-02-27T10:00:00.000Z'],
    ['timeDate', '= today() + duration("P1M")', '2030-02-01T00:00:00.000Z'],
    ['timeDate', '= @"2030-07-01T09:00:00@Europe/Berlin"', '2030-07-01T07:00:00.000Z'],
    ['timeCycle', '= "R2/" + wait', '2030-01-03T00:00:00.000Z'],
  ])('%s %s', async (tag, text, due) => {
    expect((await timed(tag, text)).open).toMatchObject([{ kind: 'timer', due }]);
  });

  test.each([
    ['= hours', 'to give an ISO 8601 duration'],
    ['= wiat', 'Did you mean "wait"?'],
  ])('%s is an incident', async (text, why) => {
    expect((await timed('timeDuration', text)).error?.message).toContain(why);
  });
});
