import { describe, expect, test } from 'vitest';
import { flow, flows, nodes } from '../support/diagram.ts';
import { ends, found, places } from './findings.ts';

const gateway = [ends, nodes('exclusiveGateway', 'x'), nodes('task', 'a b'), flows('s>x', 'a>e', 'b>e')];
const branches = (a: object, b: object) => [...gateway, flow('x', 'a', a), flow('x', 'b', b)];
const judged = { judges: { p: { x: () => 'a' } } };

describe('ambiguous-branches', () => {
  test.for([
    [{ name: 'It’s  OK' }, { name: "it's ok" }, 'are each named'],
    [{ when: 'n > 1' }, { when: '=n  > 1' }, 'the same condition'],
    [{}, {}, 'no name and no condition'],
    [{ name: 'b' }, { name: 'other' }, 'also stands for "x_b"'],
  ] as const)('%j and %j', async ([a, b, message]) => {
    expect(await found('ambiguous-branches', branches(a, b))).toEqual([expect.stringContaining(message)]);
  });

  test('names, conditions or a judge tell branches apart', async () => {
    expect(await found('ambiguous-branches', branches({ name: 'a' }, { name: 'b' }))).toEqual([]);
    expect(await found('ambiguous-branches', branches({ when: 'ok' }, {}))).toEqual([]);
    expect(await found('ambiguous-branches', branches({}, {}), judged)).toEqual([]);
  });
});

describe('feel-syntax', () => {
  test('in flows, timers, loops and conditional events', async () => {
    const body = [
      ...branches({ when: 'n >' }, { when: '${n >}' }),
      '<intermediateCatchEvent id="t"><timerEventDefinition><timeDuration>=(1</timeDuration></timerEventDefinition></intermediateCatchEvent>',
      '<task id="l"><standardLoopCharacteristics><loopCondition>a ==</loopCondition></standardLoopCharacteristics></task>',
      '<task id="m"><multiInstanceLoopCharacteristics><loopCardinality>[1,</loopCardinality></multiInstanceLoopCharacteristics></task>',
      '<intermediateCatchEvent id="c"><conditionalEventDefinition><condition>"open</condition></conditionalEventDefinition></intermediateCatchEvent>',
    ];
    expect(places(await found('feel-syntax', body))).toEqual(
      ['x_a', 't', 'l', 'm', 'c'].map((id) => `error ${id}`),
    );
  });

  test('a function that there is not, unless the expression defines it', async () => {
    const defined = '{ f: function(g) g(1), r: is defined(f(function(n) abs(n))) }.r';
    const findings = await found('feel-syntax', branches({ when: 'uuid() = id' }, { when: defined }));
    expect(findings).toEqual([expect.stringContaining('there is no function "uuid"')]);
  });

  test('a condition with a judge may be prose', async () => {
    expect(await found('feel-syntax', branches({ when: 'is it ok?!' }, {}), judged)).toEqual([]);
  });
});

test('unreachable-step: one finding for a stretch, and for a loop that is cut off', async () => {
  const body = [ends, nodes('task', 'b a c d'), flows('s>e', 'a>b>e', 'c>d>c')];
  expect(await found('unreachable-step', body)).toEqual([
    'warning a: no path from a start reaches it, or "b" after it. Draw a flow to it, or remove it.',
    expect.stringContaining('warning c: no path from a start reaches it, or "d"'),
  ]);
});

describe('unbound-step', () => {
  const body = [
    ends,
    nodes('task', 'a b'),
    nodes('serviceTask', 'v'),
    nodes('userTask', 'u'),
    nodes('exclusiveGateway', 'x y'),
    flows('s>a>b>x>v>u>y>e', 'x>e', 'y>a'),
  ];

  test('is one note without handlers', async () => {
    expect(await found('unbound-step', body)).toEqual([
      'note p: 6 steps are unbound, and will wait for somebody outside: "a", "b", "v", "u", "x" and "y".',
    ]);
  });

  test("is a warning beside bound steps, except for a person's steps", async () => {
    expect(await found('unbound-step', body, { handlers: { p: { a: () => {} } } })).toEqual([
      expect.stringMatching(/^note p: .*"u" and "y"/),
      expect.stringContaining('warning b: it has no handler'),
      expect.stringContaining('warning v: it has no handler'),
      expect.stringContaining('warning x: it has no judge'),
    ]);
  });

  test('FEEL needs no judge, and another language does', async () => {
    const handlers = { p: { a: () => {}, b: () => {} } };
    expect(await found('unbound-step', branches({ when: 'ok' }, {}), { handlers })).toEqual([]);
    expect(places(await found('unbound-step', branches({ when: '${ok}' }, {}), { handlers }))).toEqual([
      'warning x',
    ]);
  });
});

test('own-asking', async () => {
  const body = [
    '<task id="a" name="Ask the owner which region"/><userTask id="b" name="Answer the question"/>',
    '<userTask id="c" name="Approve the release"/><serviceTask id="d" name="Ask the registry"/><task id="f" name="Asking price"/>',
    '<callActivity id="g" name="Ask the owner" calledElement="Process_HumanAgentDiscussion"/>',
  ];
  expect(places(await found('own-asking', body))).toEqual(['warning a', 'warning b']);
});

describe('ignored-end', () => {
  const call = '<callActivity id="ask" calledElement="Process_HumanAgentDiscussion"/>';
  const steps = [ends, nodes('task', 'a'), nodes('exclusiveGateway', 'x')];
  const choice = (when: string) => flow('x', 'e', { when }) + flows('x>a>e');
  const inSubProcess = `<subProcess id="sub"><startEvent id="s2"/>${call}<endEvent id="e2"/>${flows('s2>ask>e2')}</subProcess>`;

  test.for([
    ['no choice', [call, flows('s>ask>a>e')], ['warning ask']],
    ['a choice only before', [call, flows('s>x>ask>e', 'x>a>e')], ['warning ask']],
    ['a condition on something else', [call, flows('s>ask>x'), choice('size > 1')], ['warning ask']],
    ['a condition on its end', [call, flows('s>ask>x'), choice('ask.end = "End_Unsettled"')], []],
    ['a judged choice', [call, flows('s>ask>x>e', 'x>a>e')], []],
    ['work before the choice', [call, flows('s>ask>a>x>e', 'x>s')], ['note ask']],
    ['a choice after its sub-process', [inSubProcess, flows('s>sub>x>e', 'x>a>e')], []],
  ] as const)('%s', async ([, body, expected]) => {
    expect(places(await found('ignored-end', [...steps, ...body]))).toEqual(expected);
  });
});

describe('bpmnlint', () => {
  const twin = '<sequenceFlow id="twin" sourceRef="x" targetRef="e"/>';

  test.for([
    ['no-implicit-end', [ends, nodes('task', 'größe'), flows('s>e', 's>größe')], ['warning größe']],
    ['end-event-required', [nodes('startEvent', 's'), nodes('subProcess', 'undrawn')], ['warning p']],
    ['start-event-required', [nodes('endEvent', 'e')], ['note p']],
    ['no-duplicate-sequence-flows', [ends, nodes('task', 'x'), flows('s>x>e'), twin], ['warning twin']],
    ['no-duplicate-sequence-flows', [ends, nodes('exclusiveGateway', 'x'), flows('s>x>e'), twin], []],
    [
      'event-based-gateway',
      [ends, nodes('eventBasedGateway', 'x'), nodes('receiveTask', 'r'), flows('s>x>r>e')],
      ['warning x'],
    ],
    ['conditional-flows', branches({ when: 'ok' }, {}), ['note x_b']],
    ['conditional-flows', [ends, '<exclusiveGateway id="x" default="twin"/>', flows('s>x>e'), twin], []],
    ['no-implicit-split', [ends, nodes('task', 'a'), flows('s>e', 's>a>e')], ['note s']],
    ['single-blank-start-event', [ends, nodes('startEvent', 't'), flows('s>e', 't>e')], ['note p']],
  ] as const)('%s (%#)', async ([rule, body, expected]) => {
    expect(places(await found(`bpmnlint/${rule}`, [...body]))).toEqual(expected);
  });
});
