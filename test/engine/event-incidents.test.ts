import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Parley } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { flows, nodes, parleyOn, parleyWith } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { boundary, catching, condition, day, event, message, P, timer } from './drawing.ts';

const main = [nodes('task', 'a'), nodes('endEvent', 'done'), flows('s>a>done')];
const onTask = (definition: string, interrupts = true) =>
  [boundary('c', 'a', definition, interrupts), nodes('endEvent', 'fired'), flows('c>fired')].join('');
const onScope = (definition: string) =>
  `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'c', definition)}<endEvent id="fired"/>${flows('c>fired')}</subProcess>`;
const typo = condition('=amount >> 3');

async function expectToReplay(parley: Parley, run: string) {
  const { results } = await replay([await parley.journal(run)]);
  expect(results.map(({ difference, outcome }) => difference?.message ?? outcome)).toEqual(['same']);
}

describe.for([
  ['a boundary event', onTask],
  ['an event sub-process', onScope],
] as const)('the incident of %s outlasts the work beside it', ([, draw]) => {
  test.for([typo, timer('Duration', '=missing')])('until somebody says no: %s', async (definition) => {
    const parley = await parleyOn(P(...main, draw(definition)));
    const { id } = await parley.start('P');
    await expect(parley.complete(id, 'c', { choice: 'no' })).rejects.toMatchObject({ code: 'NOT_OPEN' });
    const held = { status: 'incident', error: { code: 'EXPRESSION_FAILED', element: 'c' } };
    expect(await parley.complete(id, 'a', { output: { n: 1 } })).toMatchObject(held);
    expect(await parley.retry(id)).toMatchObject(held);
    for (const answer of [{}, { choice: 'yes' }])
      await expect(parley.complete(id, 'c', answer)).rejects.toMatchObject({ code: 'INVALID_CHOICE' });
    for (const _ of [1, 2]) {
      const run = await parley.complete(id, 'c', { choice: 'no', key: 'k' });
      expect([run.end, run.output]).toEqual(['done', { n: 1 }]);
    }
    await expectToReplay(parley, id);
  });

  test.for([
    [1, 'done'],
    [5, 'fired'],
  ] as const)('until its condition can be evaluated, with the amount %d', async ([amount, end]) => {
    const parley = await parleyOn(P(...main, draw(condition('=amount * 2 > 6'))));
    const { id, status } = await parley.start('P', { input: { amount: 'five' } });
    expect(status).toBe('incident');
    await parley.complete(id, 'a', { output: { amount } });
    expect((await parley.retry(id)).end).toBe(end);
    await expectToReplay(parley, id);
  });

  test.for([
    ['no', 'done'],
    ['yes', 'fired'],
  ])('until its judge says %s', async ([ruling, end]) => {
    let isDown = true;
    const c = async () => (isDown ? Promise.reject(new Error('down')) : ruling!);
    const parley = await parleyOn(P(...main, draw(condition('${late}'))), { judges: { P: { c } } });
    const { id } = await parley.start('P');
    expect((await parley.complete(id, 'a')).status).toBe('incident');
    await expect(parley.complete(id, 'c', { choice: 'no' })).rejects.toMatchObject({ code: 'NOT_OPEN' });
    isDown = false;
    expect((await parley.retry(id)).end).toBe(end);
    await expectToReplay(parley, id);
  });

  test('until the diagram is mended', async () => {
    const folder = scratch();
    const on = (definition: string) => {
      writeFileSync(join(folder, 'p.bpmn'), P(...main, draw(definition)));
      return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db') });
    };
    const broken = await on(typo);
    const { id } = await broken.complete((await broken.start('P', { input: { amount: 1 } })).id, 'a');
    const mended = await on(condition('=amount > 3'));
    expect(await mended.migrate()).toMatchObject([{ outcome: 'migrated' }]);
    expect((await mended.retry(id)).end).toBe('done');
  });

  test('except in a run of format 1', async () => {
    const parley = await parleyOn(P(...main, draw(typo)));
    const { id } = await startInFirstFormat(parley, 'a');
    expect((await parley.complete(id, 'a')).end).toBe('done');
  });
});

test('a task that was done in time does not time out while it waits for an incident', async () => {
  const clock = manualClock();
  const deadline = [boundary('t', 'a', timer('Duration', 'P1D')), nodes('endEvent', 'late'), flows('t>late')];
  const parley = await parleyOn(P(...main, onTask(typo, false), ...deadline), { clock });
  const { id } = await parley.complete((await parley.start('P')).id, 'a');
  clock.advance(2 * day);
  expect((await parley.complete(id, 'c', { choice: 'no' })).end).toBe('done');
});

test('an event that interrupts, or that wins at a gateway, takes the incident away', async () => {
  const interrupted = await parleyOn(P(...main, onTask(typo), boundary('stop', 'a', message())));
  const gateway = [nodes('eventBasedGateway', 'x'), flows('s>x>c', 'x>won')];
  const overtaken = await parleyOn(P(...gateway, catching('c', typo), catching('won', message())));
  for (const parley of [interrupted, overtaken]) {
    const { id, status } = await parley.start('P');
    expect([status, (await parley.send(id, { message: 'm' })).status]).toEqual(['incident', 'ended']);
  }
});
