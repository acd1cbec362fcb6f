import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { explore, matchers, type ExploreOptions } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { bundled } from '../../bundled.ts';
import { createEngine } from '../../engine/runtime/create-engine.ts';
import { pureBundles, pureOnly } from '../../engine/runtime/deployment/pure-only.ts';
import { playMoves } from '../../engine/tools/moves/play-moves.ts';
import { virtualClock } from '../../engine/runtime/offline/virtual-clock.ts';
import { condition } from '../engine/drawing.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared, shared } from '../support/shared.ts';

expect.extend(matchers);

/** Explores, and plays every way that is reported on a real Parley. */
async function explored(id: string, options: ExploreOptions) {
  const exploration = await explore(id, options);
  const { diagrams, handlers, judges, schemas, workspace } = options;
  const setup = { diagrams, handlers, judges, schemas, workspace, clock: virtualClock() };
  const parley = await parleyWith(options.live ? setup : pureOnly(setup));
  for (const { moves, end } of exploration.ends)
    expect((await playMoves(parley, moves, setup)).end).toBe(end);
  for (const { moves, kind, message } of exploration.findings) {
    const run = moves && (await playMoves(parley, moves, setup));
    if (['stuck', 'incident', 'record'].includes(kind)) expect(run!.error!.message).toBe(message);
  }
  return {
    ...exploration,
    reached: exploration.ends
      .map(({ end, error }) => end ?? error)
      .sort((one, other) => one!.localeCompare(other!)),
  };
}

const drawn = (body: string[], options: ExploreOptions = {}, ...others: string[]) =>
  explored('P', {
    diagrams: [scratch({ 'p.bpmn': definitions(process('P', '<startEvent id="s"/>', ...body), ...others) })],
    ...options,
  });
const timer = (time: string, form = 'timeDuration') =>
  `<timerEventDefinition><${form}>${time}</${form}></timerEventDefinition>`;
const clean = { isComplete: true, findings: [] };

describe('the discussion', () => {
  const id = 'Process_HumanAgentDiscussion';
  const diagram = readFileSync(new URL('../../processes/discussion.bpmn', import.meta.url), 'utf8');
  const rewired = (name: string, source: string, target: string) => ({
    diagrams: [
      scratch({
        'd.bpmn': diagram.replace(
          new RegExp(`(name="${name}" sourceRef="${source}" targetRef=)"\\w+"`),
          `$1"${target}"`,
        ),
      }),
    ],
  });

  test('keeps its rules on every path', async () => {
    expect(await explored(id, {})).toMatchObject({
      ...clean,
      reached: ['End_Answered', 'End_Defaulted', 'End_Unsettled'],
      coverage: { percent: 100 },
    });
  });

  test.for(['settles it', 'unclear', 'no answer', 'declined'])(
    'and does so with judges that always say "%s" and "yes"',
    async (choice) => {
      const always = (ruling: unknown) => ({ judge: () => ruling as string, pure: true });
      const judges = {
        [id]: {
          GW_WhatCameBack: always({ choice, output: { answer: 'red' } }),
          GW_DefaultAllowed: always('yes'),
          GW_Determined: always('yes'),
        },
      };
      await expect(id).toExplore({ judges });
    },
  );

  test('with "declined" wired to the default, is caught in two moves', async () => {
    const { findings } = await explored(id, rewired('declined', 'GW_WhatCameBack', 'A_ApplyDefault'));
    expect(findings).toContainEqual({
      kind: 'invariant',
      message: 'the invariant "a default is applied only after silence" does not hold.',
      moves: [
        expect.objectContaining({ start: id }),
        { request: 'A_Answer:1', output: { declined: true }, status: 'ended' },
      ],
    });
  });

  test('with silence wired to the follow-up, is caught asking a third time', async () => {
    const { findings } = await explore(id, {
      ...rewired('no answer', 'GW_WhatCameBack', 'A_FollowUp'),
      maxLoops: 3,
      maxStates: 200,
    });
    expect(findings.map(({ message }) => message)).toContain(
      'the invariant "a question has at most one follow-up" does not hold.',
    );
  });
});

test('the upstream Process_InitializeHarness is explored to the bottom, through the real discussion', async (context) => {
  needShared(context);
  const options = { diagrams: [shared('upstream/bootstrap')], workspace: shared('upstream') };
  const exploration = await explored('Process_InitializeHarness', options);
  expect(exploration).toMatchObject({
    ...clean,
    reached: ['End_Failed', 'End_Installed'],
    coverage: { percent: 100 },
  });
  expect(exploration.notes).toContain('The real handlers and judges ran in "Process_HumanAgentDiscussion".');
});

describe('findings', () => {
  test('a join that a choice starves', async () => {
    const { findings } = await drawn([
      nodes('task', 'a b'),
      '<exclusiveGateway id="x"/><parallelGateway id="j"/><endEvent id="e"/>',
      flows('s>x>a>j>e', 'x>b>j'),
    ]);
    expect(findings).toMatchObject([{ kind: 'stuck', element: 'j', moves: { length: 3 } }]);
  });

  test('a loop with no way out', async () => {
    const { findings } = await drawn([
      nodes('task', 'a b'),
      '<exclusiveGateway id="x"/><endEvent id="e"/>',
      flows('s>x>a>b>a', 'x>e'),
    ]);
    expect(findings).toMatchObject([{ kind: 'endless', element: 'a' }]);
  });

  test('a step behind conditions that exclude each other, and a value that falls between two', async () => {
    const gates = [
      '<exclusiveGateway id="x" default="x_e"/><exclusiveGateway id="y" default="y_e"/><task id="never"/><endEvent id="e"/>',
      flows('s>x>e', 'y>e', 'never>e'),
    ];
    expect(
      (await drawn([...gates, flow('x', 'y', { when: '=n > 10' }), flow('y', 'never', { when: '=n < 5' })]))
        .findings,
    ).toMatchObject([{ kind: 'unreached', element: 'never' }]);
    const { findings } = await drawn([
      '<exclusiveGateway id="x"/>',
      nodes('endEvent', 'lo hi'),
      flows('s>x'),
      flow('x', 'lo', { when: '=n < 5' }),
      flow('x', 'hi', { when: '=n > 5' }),
    ]);
    expect(findings).toMatchObject([{ kind: 'incident', moves: [{ input: { n: 5 } }] }]);
  });

  test('a record that does not conform on one path', async () => {
    const handlers = {
      P: { a: { handler: () => ({ total: 1 }), pure: true }, e: { handler: ({ data }) => data, pure: true } },
    };
    const schemas = { P: { records: { e: { type: 'object', required: ['total'] } } } };
    const { findings } = await drawn(
      ['<exclusiveGateway id="x"/><task id="a"/><endEvent id="e"/>', flows('s>x>a>e', 'x>e')],
      { handlers, schemas },
    );
    expect(findings).toMatchObject([{ kind: 'record', moves: [{}, { choice: 'x_e' }] }]);
  });

  const skippable = [
    '<exclusiveGateway id="x"/>',
    nodes('task', 'review note wrap ship'),
    flows('s>x>review>ship', 'x>note>wrap>ship'),
  ];
  test.for([
    ['passed', ({ passed, open }) => !open.includes('ship') || passed('review')],
    [
      'journal',
      (state) => !state.open.includes('ship') || JSON.stringify(state.journal).includes('review:1'),
    ],
  ] as const)('an invariant on the path, by %s, is not hidden where paths meet', async ([, check]) => {
    const { findings } = await drawn(skippable, { invariants: { reviewed: check } });
    expect(findings).toMatchObject([{ kind: 'invariant', moves: { length: 4 } }]);
  });

  test('a misspelt id in an invariant is an error, not a pass', async () => {
    await expect(
      drawn(skippable, { invariants: { never: ({ passed }) => !passed('reveiw') } }),
    ).rejects.toThrow('Did you mean "review"?');
  });
});

describe('what is tried', () => {
  test('error boundaries, and timers in either order', async () => {
    const body = [
      '<subProcess id="all"><startEvent id="i"/><task id="a"/>',
      `<intermediateCatchEvent id="rest">${timer('PT1H')}</intermediateCatchEvent>${flows('i>a>rest')}</subProcess>`,
      `<boundaryEvent id="late" attachedToRef="all">${timer('P1D')}</boundaryEvent>`,
      '<boundaryEvent id="broke" attachedToRef="all"><errorEventDefinition/></boundaryEvent>',
      nodes('endEvent', 'done failed tooLate'),
      flows('s>all>done', 'late>tooLate', 'broke>failed'),
    ];
    expect(await drawn(body)).toMatchObject({ ...clean, reached: ['done', 'failed', 'tooLate'] });
    const { findings } = await drawn(body, {
      invariants: { 'never late while resting': ({ passed }) => !(passed('rest') && passed('late')) },
    });
    expect(findings).toMatchObject([{ kind: 'invariant' }]);
  });

  const gate = (when: string) => [
    '<exclusiveGateway id="x" default="x_no"/>',
    nodes('endEvent', 'yes no'),
    flows('x>no'),
    flow('x', 'yes', { when: `=${when}` }),
  ];

  test.for([
    'ok',
    'not(ok)',
    'order.total >= 99.5 and order.kind = "rush"',
    'tier in ["a", "b"]',
    'count(items) > 2',
    'list contains(tags, "hot")',
    'a > b',
    'note != null',
    'date(due) < date("2030-01-01")',
    'n in [3..4]',
  ])('both sides of %s', async (when) => {
    expect(await drawn(['<task id="a"/>', flows('s>a>x'), ...gate(when)])).toMatchObject({
      ...clean,
      reached: ['no', 'yes'],
    });
  });

  test('a condition that made-up data cannot satisfy is said to be unexplored', async () => {
    const { isComplete, findings, gaps } = await drawn([
      flows('s>x'),
      ...gate('sum(lines.price) > date(start).year'),
    ]);
    expect({ isComplete, findings, gaps }).toEqual({
      isComplete: false,
      findings: [],
      gaps: [expect.stringContaining('It needs real data')],
    });
  });

  test('a condition on what a callee returns, and one behind a timer in a loop', async () => {
    const callee = process('Q', '<startEvent id="q"/><task id="t"/>', flows('q>t'));
    expect(
      await drawn(
        ['<callActivity id="c" calledElement="Q"/>', flows('s>c>x'), ...gate('c.output.ok')],
        {},
        callee,
      ),
    ).toMatchObject({ ...clean, reached: ['no', 'yes'] });
    const loop = [
      `<task id="a"/><intermediateCatchEvent id="t">${timer('PT1M')}</intermediateCatchEvent>`,
      '<exclusiveGateway id="x" default="x_a"/><endEvent id="e"/>',
      flows('s>a>t>x>a'),
      flow('x', 'e', { when: '=done' }),
    ];
    expect(await drawn(loop, { input: { done: false } })).toMatchObject({ ...clean, reached: ['e'] });
  });

  test("a field of an output's schema is chosen to suit the conditions", async () => {
    const schemas = {
      P: {
        outputs: {
          a: {
            type: 'object',
            required: ['n'],
            properties: { n: { type: 'integer' } },
            additionalProperties: false,
          },
        },
      },
    };
    expect(await drawn(['<task id="a"/>', flows('s>a>x'), ...gate('n > 500')], { schemas })).toMatchObject({
      ...clean,
      reached: ['no', 'yes'],
    });
  });

  test('an output is made up through allOf and references, and with null where that is allowed', async () => {
    const a = {
      $defs: { note: { anyOf: [{ type: 'string' }, { type: 'null' }] } },
      allOf: [
        { required: ['size'], properties: { size: { enum: ['S', 'L'] } } },
        { required: ['note'], properties: { note: { $ref: '#/$defs/note' } } },
      ],
    };
    const outputs = new Set();
    const invariants = { any: ({ output }) => output === undefined || outputs.add(output).size > 0 };
    const exploration = await drawn(['<task id="a"/><endEvent id="e"/>', flows('s>a>e')], {
      schemas: { P: { outputs: { a } } },
      invariants,
    });
    expect(exploration).toMatchObject({ ...clean, reached: ['e'] });
    expect(new Set([...outputs].map(({ size, note }: any) => `${size} ${note}`))).toEqual(
      new Set(['S example', 'L example', 'S null']),
    );
  });

  test('every result of a decision table', async () => {
    const diagrams = [fileURLToPath(new URL('../../docs/examples/review-rules', import.meta.url))];
    expect(await explored('Process_Review', { diagrams })).toMatchObject({
      ...clean,
      reached: ['End_Full', 'End_Quick'],
    });
  });

  test('a handler that may touch the world runs only when asked to', async () => {
    let calls = 0;
    const handlers = { P: { a: async () => ({ ok: ++calls > 0 }) } };
    const body = ['<task id="a"/>', flows('s>a>x'), ...gate('ok')];
    expect([(await drawn(body, { handlers })).reached, calls]).toEqual([['no', 'yes'], 0]);
    expect((await drawn(body, { handlers, live: true })).reached).toEqual(['yes']);
  });

  test.for(['Process_NextAction', 'Process_DecisionEntry'])(
    '%s is explored in full, with no file read',
    async (id) => {
      const exploration = await explore(id);
      expect(exploration).toMatchObject({ ...clean, leavesOut: true });
      expect(exploration.coverage.processes[0]).toMatchObject({
        steps: { missed: [] },
        flows: { missed: [] },
      });
      expect(exploration.notes.join()).not.toContain('Steps with no code');
      const clock = virtualClock();
      const { parley } = await createEngine({ clock }, pureBundles(bundled));
      for (const { moves, end } of exploration.ends)
        expect((await playMoves(parley, moves, { clock })).end).toBe(end);
      await parley.close();
    },
  );

  test('a caller gets every end of a process whose optional input is tested for null', async () => {
    const call = '<callActivity id="a" calledElement="Process_NextAction"/>';
    const diagrams = [
      scratch({ 'p.bpmn': definitions(process('P', '<startEvent id="s"/>', call, flows('s>a'))) }),
    ];
    const exploration = await explore('P', { diagrams });
    expect(exploration).toMatchObject(clean);
    expect(exploration.coverage.percent).toBe(100);
  });

  test('a condition on an answer that an unsettled record lacks does not cut the search short', async () => {
    const input = () => ({
      question: 'Go?',
      askedOf: { kind: 'person' },
      options: [{ id: 'go' }, { id: 'stay' }],
    });
    const call = '<callActivity id="a" calledElement="Process_HumanAgentDiscussion"/>';
    const handlers = { P: { a: { input, pure: true } } };
    expect(
      await drawn([call, flows('s>a>x'), ...gate('a.output.answer = "go"')], { handlers }),
    ).toMatchObject({
      ...clean,
      reached: ['no', 'yes'],
    });
  });

  test('pure code that lacks the result of a step that was left out is a gap, not a finding', async () => {
    const handlers = {
      P: {
        a: async () => ({ list: [] }),
        b: { handler: ({ data }) => ({ size: data.list.length }), pure: true },
      },
    };
    expect(await drawn([nodes('task', 'a b'), flows('s>a>b')], { handlers })).toMatchObject({
      findings: [],
      gaps: [expect.stringContaining('real result of a')],
    });
  });

  test('each bound says where it cut the search short', async () => {
    const nagging = [
      nodes('task', 'a nag'),
      `<boundaryEvent id="b" attachedToRef="a" cancelActivity="false">${timer('R/PT1H', 'timeCycle')}</boundaryEvent>`,
      flows('s>a', 'b>nag'),
    ];
    expect(await drawn(nagging, { maxLoops: 2 })).toMatchObject({
      isComplete: false,
      findings: [],
      gaps: [expect.stringContaining('bound of 2 loops')],
    });
    expect((await drawn(nagging, { maxStates: 3 })).gaps).toEqual([
      'The search stopped at the bound of 3 states.',
    ]);
  });
});

test.for([
  [
    'a conditional event',
    `<intermediateCatchEvent id="x">${condition('1 +')}</intermediateCatchEvent>${flows('s>x')}`,
  ],
  [
    'a mapping',
    `<task id="x"><extensionElements xmlns:z="http://camunda.org/schema/zeebe/1.0"><z:ioMapping><z:input source="=1 +" target="n"/></z:ioMapping></extensionElements></task>${flows('s>x')}`,
  ],
  ['a flow', nodes('task', 'x a') + flows('s>x') + flow('x', 'a', { when: '1 +' })],
  ['a timer', `<intermediateCatchEvent id="x">${timer('=1 +')}</intermediateCatchEvent>${flows('s>x')}`],
] as const)('FEEL that does not parse is a finding, at %s', async ([, body]) => {
  const { findings } = await drawn([body]);
  expect(findings[0]).toMatchObject({ kind: 'incident', element: 'x' });
  expect(findings[0]!.message).toContain('"1 +"');
});
