import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flows, nodes } from '../support/diagram.ts';
import { ends, findingsIn, found, places } from './findings.ts';

const boundary = (interrupts: boolean) =>
  `<boundaryEvent id="t" attachedToRef="a" cancelActivity="${interrupts}"><messageEventDefinition/></boundaryEvent>`;
const parts = [
  ends,
  nodes('exclusiveGateway', 'x y'),
  nodes('parallelGateway', 'f j'),
  nodes('task', 'a b c'),
];

test.for([
  [
    'branches of one choice',
    [flows('s>x>a>j>e', 'x>b>j')],
    'a token at x reaches "a_j" or "b_j", never both',
  ],
  ['branches that merge first', [flows('s>x>a>c>j>e', 'x>y>c', 'y>b>j')], 'a token at x'],
  ['a choice in a loop', [flows('s>x>a>j>y>e', 'x>b>j', 'y>x')], 'a token at x'],
  ['a choice in one branch of a fork', [flows('s>f>x>a>j>e', 'x>b>j', 'f>c>j')], 'a token at x'],
  ['an interrupting boundary event', [boundary(true), flows('s>a>j>e', 't>j')], 'a token at a'],
  ['two start events', [nodes('startEvent', 's2'), flows('s>j>e', 's2>j')], 'one start event'],
  ['a loop back into the join', [flows('s>j>a>x>e', 'x>j')], 'none can come along "x_j"'],
  ['a branch that is cut off', [flows('s>j>e', 'a>j')], 'none can come along "a_j"'],
] as const)('finds %s', async ([, body, reason]) => {
  const findings = await found('dead-join', [...parts, ...body]);
  expect(places(findings)).toEqual(['error j']);
  expect(findings[0]).toContain(reason);
});

test.for([
  ['a task that forks', [flows('s>a>b>j>e', 'a>c>j')]],
  ['a boundary event that does not interrupt', [boundary(false), flows('s>a>j>e', 't>j')]],
  ['a choice between two forks', [flows('s>x>f>a>j>e', 'f>b>j', 'x>c>a', 'c>b')]],
] as const)('accepts %s', async ([, body]) => {
  expect(await found('dead-join', [...parts, ...body])).toEqual([]);
});

test.for([
  ['one flow', ['error q'], [flows('s>a>q>e')]],
  ['branches of one choice', ['error q'], [flows('s>x>a>q>e', 'x>b>q')]],
  ['a fork', [], [flows('s>f>a>q>e', 'f>b>q')]],
  ['a completion quantity', [], ['<task id="twice" completionQuantity="2"/>', flows('s>twice>q>e')]],
] as const)('a start quantity after %s', async ([, expected, body]) => {
  const findings = await found('dead-join', [...parts, '<task id="q" startQuantity="2"/>', ...body]);
  expect(places(findings)).toEqual(expected);
});

test('of the cases of the semantics, only the one that gets stuck has an error or a step out of reach', async () => {
  const folder = fileURLToPath(new URL('../semantics/cases/', import.meta.url));
  const faults = [];
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.bpmn'))) {
    for (const { rule, severity } of await findingsIn({ diagrams: [folder + name] })) {
      if (severity === 'error' || rule === 'unreachable-step') faults.push(`${name} ${rule}`);
    }
  }
  expect(faults).toEqual(['join-fed-by-xor.bpmn dead-join']);
});

type Block = 'task' | { kind: 'sequence' | 'loop' | 'exclusive' | 'parallel' | 'inclusive'; parts: Block[] };

const { block } = fc.letrec<{ block: Block }>((tie) => ({
  block: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.constant('task' as const),
    fc.record({
      kind: fc.constantFrom('sequence', 'loop', 'exclusive', 'parallel', 'inclusive'),
      parts: fc.array(tie('block'), { minLength: 2, maxLength: 3 }),
    }),
  ),
}));

/** Nested blocks are sound, until the choice numbered `spoil` is closed by a parallel join. */
function draw(root: Block, spoil: number) {
  const body = [ends];
  const spoiled: string[] = [];
  let choices = 0;
  const add = (tag: string) => `n${body.push(nodes(tag, `n${body.length + 1}`))}`;
  const link = (...ids: string[]) => body.push(flows(ids.join('>')));
  const after = (from: string, each: Block): string => {
    const first = add(
      each === 'task' || each.kind === 'sequence'
        ? 'task'
        : `${each.kind.replace('loop', 'exclusive')}Gateway`,
    );
    link(from, first);
    if (each === 'task') return first;
    if (each.kind === 'sequence') return each.parts.reduce(after, first);
    if (each.kind === 'loop') {
      const [last, test] = [each.parts.reduce(after, first), add('exclusiveGateway')];
      link(last, test, first);
      return test;
    }
    const isSpoiled = each.kind === 'exclusive' && choices++ === spoil;
    const join = add(`${isSpoiled ? 'parallel' : each.kind}Gateway`);
    if (isSpoiled) spoiled.push(`error ${join}`);
    for (const part of each.parts) link(after(first, part), join);
    return join;
  };
  link(after('s', root), 'e');
  return { body, spoiled };
}

test('in random nested diagrams it finds the one spoiled join, and nothing else', async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(block, fc.integer({ min: -1, max: 2 }), async (root, spoil) => {
      const { body, spoiled } = draw(root, spoil);
      outcomes.add(spoiled.length);
      expect(places(await found('dead-join', body))).toEqual(spoiled);
    }),
    { seed: 3, numRuns: 100 },
  );
  expect(outcomes).toEqual(new Set([0, 1]));
});

test('a join at the end of a very long branch', async () => {
  const ids = Array.from({ length: 10_000 }, (_, index) => `t${index}`);
  const body = [...parts, nodes('task', ids.join(' ')), flows(`s>x>${ids.join('>')}>j>e`, 'x>j')];
  expect(places(await found('dead-join', body))).toEqual(['error j']);
});
