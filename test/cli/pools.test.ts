import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const twoPools = definitions(
  `<collaboration id="c">
    <participant id="buyer" processRef="Buyer"/><participant id="supplier" processRef="Supplier"/>
    <messageFlow id="order" sourceRef="send" targetRef="receive"/>
  </collaboration>`,
  process(
    'Buyer',
    nodes('startEvent', 's'),
    '<intermediateThrowEvent id="send"><messageEventDefinition/></intermediateThrowEvent>',
    nodes('task', 'pay'),
    flows('s>send>pay'),
  ),
  process(
    'Supplier',
    '<startEvent id="receive"><messageEventDefinition/></startEvent><task id="ship" name="Ship the goods"/>',
    flows('receive>ship'),
  ),
);

test("the journal and the report name a second pool's steps, and show where it waits", async () => {
  const cwd = scratch();
  const store = join(cwd, 'runs.db');
  const run = await (await parleyOn(twoPools, { store })).start('Buyer');
  expect(run.open.map(({ id }) => id)).toContain('Supplier:1/ship:1');

  const { stdout } = await command(['journal', run.id, '--store', store]);
  expect(stdout).toContain('"Ship the goods" (Supplier:1/ship:1) is to be done');
  await command(['report', '--run', run.id, '--store', store, '--out', 'report.html'], { cwd });
  const page = readFileSync(join(cwd, 'report.html'), 'utf8');
  expect(page).toContain('“Ship the goods” is to be done');
  expect(page).toContain('{"process":"Supplier","path":"Supplier:1/","element":"ship","state":"waiting"}');
});
