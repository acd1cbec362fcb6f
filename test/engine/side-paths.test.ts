import type { Run } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { boundary, catching, event, message, P, refs } from './drawing.ts';

const terminate = (id: string) => event('endEvent', id, '<terminateEventDefinition/>');
const escalation = '<escalationEventDefinition/>';
const reminded = [
  nodes('task', 'a remind'),
  nodes('endEvent', 'done'),
  boundary('t', 'a', message(), false),
  flows('s>a', 't>remind'),
];
const handlers = { P: { done: () => ({ ok: true }) } };

/** Begins the side path at `remind`, and completes these steps in order. */
async function after(steps: string, ...body: string[]) {
  const parley = await parleyOn(P(...reminded, ...body), { handlers });
  let run: Run = await parley.start('P', { input: { secret: 's' } });
  for (const step of ['t', ...steps.split(' ')]) run = await parley.complete(run.id, step);
  expect((await replay(parley, { handlers, live: true })).results).toMatchObject([{ outcome: 'same' }]);
  return run;
}

const side = nodes('endEvent', 'side');

test.for([
  ['straight on', '', [side, flows('remind>side')]],
  [
    'through a fork and a join',
    '',
    [
      side,
      nodes('parallelGateway', 'f j'),
      flows('remind>f>j>side'),
      nodes('intermediateThrowEvent', 'x'),
      flows('f>x>j'),
    ],
  ],
  [
    'through a sub-process',
    ' in',
    [side, `<subProcess id="sub">${nodes('task', 'in')}</subProcess>`, flows('remind>sub>side')],
  ],
  [
    'through an event-based gateway',
    ' c',
    [side, nodes('eventBasedGateway', 'x'), catching('c', message('r')), flows('remind>x>c>side')],
  ],
  [
    'through an interrupting event',
    ' c',
    [side, nodes('task', 'b'), boundary('c', 'b', message('r')), flows('remind>b', 'c>side')],
  ],
  ['at a terminate end', '', [terminate('side'), flows('remind>side')]],
] as const)('a side path that ends last, %s, leaves the record alone', async ([, steps, body]) => {
  const run = await after(`a remind${steps}`, flows('a>done'), ...body);
  expect([run.status, run.end, run.output]).toEqual(['ended', 'done', { ok: true }]);
});

test('the main path displaces a side path that ended first', async () => {
  expect(await after('remind a', side, flows('a>done', 'remind>side'))).toMatchObject({ end: 'done' });
});

test('a side path gives the end if the main path reaches none', async () => {
  expect(await after('a remind', side, flows('remind>side'))).toMatchObject({ end: 'side' });
});

test('a token that is joined with the main path is on the main path', async () => {
  const body = [nodes('parallelGateway', 'j'), side, flows('a>side', 'a>j>done', 'remind>j')];
  expect(await after('a remind', ...body)).toMatchObject({ end: 'done' });
});

test('a side path that terminates what is left of the main path gives the end', async () => {
  const body = [nodes('task', 'b'), terminate('side'), flows('a>done', 'a>b', 'remind>side')];
  expect(await after('a remind', ...body)).toMatchObject({ end: 'side' });
});

test('an error on a side path fails the run, or ends it in the event sub-process that catches it', async () => {
  const error = '<errorEventDefinition errorRef="err"/>';
  const body = [event('endEvent', 'side', error), flows('a>done', 'remind>side')];
  expect(await after('a remind', ...body)).toMatchObject({ status: 'failed', error: { code: 'E1' } });
  const catcher = `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'on', error)}<endEvent id="caught"/>${flows('on>caught')}</subProcess>`;
  expect(await after('a remind', ...body, catcher)).toMatchObject({ end: 'caught' });
});

test('an escalation that does not interrupt begins a side path, and a called process keeps its record', async () => {
  const callee = process(
    'Q',
    `<subProcess id="sub">${event('intermediateThrowEvent', 'up', escalation)}</subProcess>`,
    boundary('t', 'sub', escalation, false),
    nodes('task', 'remind'),
    nodes('endEvent', 'done side'),
    flows('sub>done', 't>remind>side'),
  );
  const xml = definitions(process('P', '<callActivity id="call" calledElement="Q"/>'), callee, refs);
  const parley = await parleyOn(xml, { handlers: { Q: handlers.P } });
  const run = await parley.complete((await parley.start('P')).id, 'remind');
  expect(run.output).toEqual({ call: { end: 'done', output: { ok: true } } });
});

test('in a run of format 1 the last end counts, whichever path it is on', async () => {
  const parley = await parleyOn(P(...reminded, side, flows('a>done', 'remind>side')));
  let run = await startInFirstFormat(parley, 'a');
  for (const step of ['t', 'a', 'remind']) run = await parley.complete(run.id, step);
  expect(run.end).toBe('side');
  expect((await replay([await parley.journal(run.id)])).results).toMatchObject([{ outcome: 'same' }]);
});
