import type { Context } from 'parley-bpmn';
import { explore, replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { found, places } from '../check/findings.ts';
import { flows, nodes, parleyOn } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { boundary, event, P, throwing } from './drawing.ts';

const compensate = '<compensateEventDefinition/>';
const undoneBy = (host: string, handler: string) =>
  `${boundary(`${host}_b`, host, compensate)}<association sourceRef="${host}_b" targetRef="${handler}"/>`;
const undoing = (id = 'undoing') =>
  `<subProcess id="${id}" triggeredByEvent="true">${event('startEvent', `${id}_s`, compensate)}<task id="${id}_do"/>${flows(`${id}_s>${id}_do`)}</subProcess>`;
const booking = (loop = '', more = '') =>
  `<subProcess id="sub">${loop}<task id="book"/>${undoing()}${more}</subProcess>`;
const thenUndo = [event('endEvent', 'undo', compensate), flows('s>sub>undo')];

test.for([
  [
    'a standard loop',
    '<standardLoopCharacteristics><loopCondition>seat != "s2"</loopCondition></standardLoopCharacteristics>',
    ['s2 undefined', 's1 undefined', 's0 undefined'],
  ],
  [
    'a multi-instance one',
    '<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>["a", "b"]</loopCardinality></multiInstanceLoopCharacteristics>',
    ['s1 b', 's0 a'],
  ],
] as const)('the event sub-process sees the data of its own pass through %s', async ([, loop, expected]) => {
  const undone: string[] = [];
  let seats = 0;
  const handlers = {
    book: () => ({ seat: `s${seats++}` }),
    undoing_do: ({ data, item }: Context<any>) => void undone.push(`${data.seat} ${item as string}`),
  };
  const parley = await parleyOn(P(booking(loop), ...thenUndo), { handlers: { P: handlers } });
  expect(await parley.start('P')).toMatchObject({ status: 'ended', end: 'undo' });
  expect(undone).toEqual(expected);
});

test.for([
  ['a second event sub-process', [booking('', undoing('again'))], 'but undoing compensates it too'],
  [
    'a boundary event',
    [booking(), undoneBy('sub', 'h'), '<task id="h" isForCompensation="true"/>'],
    'but h compensates it too',
  ],
] as const)('a sub-process that is also compensated by %s is refused', async ([, body, problem]) => {
  await expect(parleyOn(P(...body, ...thenUndo))).rejects.toThrow(problem);
});

test('check names a compensation event sub-process of a process that nothing calls', async () => {
  expect(places(await found('unreachable-step', ['<task id="a"/>', undoing()]))).toEqual(['warning undoing']);
  expect(await found('unreachable-step', [booking()])).toEqual([]);
});

const undoneTwice = P(
  nodes('task', 'a b'),
  undoneBy('a', 'h'),
  `<subProcess id="h" isForCompensation="true"><task id="refund"/>${undoneBy('refund', 'charge')}<task id="charge" isForCompensation="true"/></subProcess>`,
  throwing('first', compensate),
  throwing('second', compensate),
  flows('s>a>first>second>b'),
);

test.for([
  ['is not undone by a second throw', 'b'],
  ['of a run of format 1 still is', 'charge'],
] as const)('what a handler has done %s', async ([, next]) => {
  const parley = await parleyOn(undoneTwice);
  let run = await (next === 'b' ? parley.start('P') : startInFirstFormat(parley, 'a'));
  for (const step of ['a', 'refund']) run = await parley.complete(run.id, step);
  expect(run.open).toMatchObject([{ element: next }]);
  expect((await replay([await parley.journal(run.id)])).results).toMatchObject([{ outcome: 'same' }]);
});

test('explore reaches a compensation boundary event, and a compensation event sub-process', async () => {
  const body = [booking(), '<task id="a"/>', undoneBy('a', 'h'), '<task id="h" isForCompensation="true"/>'];
  const xml = P(...body, event('endEvent', 'undo', compensate), flows('s>a>sub>undo'));
  const { findings, coverage } = await explore('P', { diagrams: [scratch({ 'p.bpmn': xml })] });
  expect([findings, coverage.percent]).toEqual([[], 100]);
});

test('a run that is stuck at a start quantity says how many tokens it lacks', async () => {
  const parley = await parleyOn(P('<task id="a" startQuantity="3"/>', flows('s>a')));
  expect((await parley.start('P')).error!.message).toContain('2 more of the 3 tokens');
});
