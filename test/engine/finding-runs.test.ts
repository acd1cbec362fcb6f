import { join } from 'node:path';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const both = definitions(
  process('P', nodes('startEvent', 's'), nodes('task', 'pay ship'), flows('s>pay', 's>ship')),
);
const fail = (message: string) => () => Promise.reject(new Error(message));
const failing = { P: { pay: fail('the bank is closed'), ship: fail('no van') } };

test.for([
  [{ input: { subject: ' Two\nlines ', title: 'Other' }, key: 'k' }, 'Two lines'],
  [{ input: { question: 'When?' }, key: 'k' }, 'When?'],
  [{ input: { subject: { not: 'text' }, order: 7 }, key: 'k' }, 'k'],
  [{ input: { iban: 'x', pin: 1234, taxId: 'y', sessionId: 'z' } }, undefined],
  [
    { input: { issue: [1], orderId: 1, customer_name: 'two', version: 3, ref: 4 } },
    'orderId: 1, customer_name: two, version: 3',
  ],
  [{ input: { title: 'x'.repeat(500) } }, `${'x'.repeat(159)}…`],
  [{}, undefined],
] as const)('the subject of %j', async ([options, subject]) => {
  expect((await (await parleyOn(both)).start('P', options)).subject).toBe(subject);
});

test('a search reads 1,000 runs at most, and its pages miss and repeat none', async () => {
  const clock = manualClock();
  const parley = await parleyOn(both, { clock });
  // A search also looks in the runs' random ids, so the word must not be one that hex digits can spell.
  for (let number = 0; number < 1_005; number++) {
    await parley.start('P', { input: { title: number < 3 || number > 1_001 ? `Crème ${number}` : 'Other' } });
    clock.advance(1);
  }
  const pages = [];
  for (let after: string | undefined, isFirst = true; isFirst || after; isFirst = false) {
    const page = await parley.runs({ search: ' ship  CRÈME ', limit: 4, after });
    pages.push(page.runs.map(({ subject }) => subject!.slice(6)));
    after = page.next;
  }
  expect(pages).toEqual([
    ['1004', '1003', '1002'],
    ['2', '1', '0'],
  ]);
  const { next } = await parley.runs({ search: 'crème', limit: 2 });
  expect((await parley.runs({ search: 'crème', limit: 1, after: next })).runs[0]!.subject).toBe('Crème 1002');
  await expect(parley.runs({ search: 'x'.repeat(201) })).rejects.toThrow(
    'search: expected text of at most 200',
  );
});

test('each incident is told, and a retry that no program takes up still needs attention', async () => {
  const store = join(scratch(), 'runs.db');
  const { id, pending } = await (await parleyOn(both, { store, handlers: failing })).start('P');
  expect(pending!.map(({ error }) => error!.message.split(': ').at(-1))).toEqual([
    'the bank is closed',
    'no van',
  ]);
  const run = async (...args: string[]) => {
    const { stdout, stderr } = await command([...args, '--store', store]);
    return stdout + stderr;
  };
  for (const name of ['status', 'next']) expect(await run(name, id)).toMatch(/bank is closed[^]*no van/);
  expect(await run('retry', id)).toMatch(/no program has taken it up[^]*bank is closed[^]*no van/);
  expect(await run('status', id)).toMatch(/running, needs attention[^]*Last error.*no van/);
  expect(await run('runs', '--needs-attention', '--search', 'van')).toContain(id);
  expect(await run('runs', '--needs-attention', '--status', 'ended')).toContain('No runs.');
});

test('a step that no program has begun needs attention after a minute', async () => {
  const [store, clock] = [join(scratch(), 'runs.db'), manualClock()];
  const xml = definitions(process('P', nodes('task', 'a b'), flows('a>b')));
  const { id } = await (await parleyOn(xml, { store, clock, handlers: { P: { b: () => {} } } })).start('P');
  const other = await parleyWith({ store, clock });
  await other.complete(id, 'a');
  clock.advance(59_999);
  expect((await other.runs({ needsAttention: true })).runs).toEqual([]);
  clock.advance(1);
  expect((await other.runs({ needsAttention: true })).runs).toMatchObject([{ id }]);
});

test('a trace and coverage tell passed from reached, for steps that leave by no flow too', async () => {
  const xml = definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      nodes('eventBasedGateway', 'race'),
      '<intermediateCatchEvent id="Go"><messageEventDefinition/></intermediateCatchEvent>',
      '<intermediateCatchEvent id="Never"><messageEventDefinition/></intermediateCatchEvent>',
      nodes('exclusiveGateway', 'merge'),
      '<subProcess id="sub"><endEvent id="raise"><errorEventDefinition/></endEvent></subProcess>',
      '<boundaryEvent id="caught" attachedToRef="sub"><errorEventDefinition/></boundaryEvent>',
      '<endEvent id="stop"><terminateEventDefinition/></endEvent>',
      nodes('task', 'idle'),
      flows('s>race>Go>merge>sub', 'race>Never', 'caught>stop', 's>idle'),
    ),
  );
  const diagrams = [scratch({ 'p.bpmn': xml })];
  const parley = await parleyWith({ diagrams });
  const { id } = await parley.send((await parley.start('P')).id, { message: 'Go' });
  const { elements, unfinished, instances } = (await parley.trace(id))[0]!;
  expect(unfinished!.toSorted()).toEqual(['idle', 'sub']);
  expect(elements).toHaveLength(9);
  expect(instances).toMatchObject([{ path: '', elements, unfinished }]);
  const { steps } = (await replay(parley, { diagrams })).coverage.processes[0]!;
  expect([steps.missed.toSorted(), steps.reached]).toEqual([['Never', 'idle', 'sub'], unfinished]);
});
