import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { definitions, flows, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { askedIn, group, person, ship } from './group.ts';

/** As a user of 0.1.0 might have drawn it. Its end has an id that the bundled process has too. */
const own = definitions(
  process(
    group,
    '<startEvent id="start"/><endEvent id="End_Agreed"/>',
    '<callActivity id="ask" calledElement="Process_HumanAgentDiscussion"/>',
    flows('start>ask>End_Agreed'),
  ),
);
const question = { ...ship, askedOf: person('ana') };
const settled = { ask: { output: { answer: 'ship' } } };

test("a process of the user's own with that id gets none of the bundled schemas and handlers", async () => {
  const parley = await parleyOn(own);
  const info = parley.processes().find(({ id }) => id === group);
  expect(info).toMatchObject({ supplied: true, entry: true });
  expect(info).not.toHaveProperty('bundledAs');
  const { id } = await parley.start(group, { input: question });
  expect(await parley.answer(id, 'ship')).toMatchObject({ status: 'ended', output: settled });
});

test('its stored run takes an answer, which is no vote, from a command that lacks the diagram', async () => {
  const store = join(scratch(), 'runs.db');
  const { id } = await (await parleyOn(own, { store })).start(group, { input: question });
  const { status, stdout, stderr } = await command(['answer', id, 'ship', '--store', store]);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject(settled);
});

test('a program that has such a process carries on a stored run of the bundled one', async () => {
  const store = join(scratch(), 'runs.db');
  const { id } = await (await parleyWith({ store })).start(group, { input: { ...ship, needs: 3 } });
  const parley = await parleyOn(own, { store });
  for (const by of ship.askedOf) await parley.answer(id, 'ship', { by });
  expect(await parley.get(id)).toMatchObject({ status: 'ended', output: { answer: 'ship' } });
});

test('an edited copy of the bundled diagram keeps the bundled handlers', async () => {
  const diagram = readFileSync(join(import.meta.dirname, '../../processes/group-decision.bpmn'), 'utf8');
  const parley = await parleyOn(diagram.replace(/(id="A_StateRules" name=")[^"]*/, '$1Edited'));
  expect(askedIn(await parley.start(group, { input: ship }))).toEqual(['ana', 'ben', 'cy']);
});

test.for([['run'], ['check', '--json'], ['types'], ['report', '--out', 'page.html']])(
  'parley %s takes group-decision for a folder, where there is one',
  async ([name, ...options]) => {
    const lunch = process('Lunch', '<startEvent id="start"/><userTask id="Order"/>', flows('start>Order'));
    const cwd = scratch({ 'group-decision/lunch.bpmn': definitions(lunch) });
    const { stdout, stderr } = await command([name!, 'group-decision', ...options], { cwd });
    const shown = name === 'report' ? readFileSync(join(cwd, 'page.html'), 'utf8') : stdout + stderr;
    expect(shown).toContain('Order');
  },
);

test("parley runs takes group-decision for the id of a user's process that has runs", async () => {
  const cwd = scratch({ 'own.bpmn': definitions(process('group-decision', '<startEvent id="s"/>')) });
  const listed = async () => {
    const { stdout } = await command(['runs', '--process', 'group-decision', '--json'], { cwd });
    return JSON.parse(stdout).runs.map((run) => run.process);
  };
  await command(['start', 'group-decision', '--input', JSON.stringify(ship)], { cwd });
  expect(await listed()).toEqual([group]);
  await command(['run', 'own.bpmn', '--store', '.parley/runs.db'], { cwd });
  expect(await listed()).toEqual(['group-decision']);
});
