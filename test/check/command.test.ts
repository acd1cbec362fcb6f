import { expect, test } from 'vitest';
import { bundled } from '../../bundled.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared, shared } from '../support/shared.ts';
import { ends } from './findings.ts';

const sound = definitions(process('Sound', ends, nodes('task', 'A_Build'), flows('s>A_Build>e')));
const faulty = definitions(
  process(
    'Faulty',
    ends,
    '<callActivity id="call" calledElement="Suond"/>',
    '<task id="a" nmae="Build"/>',
    '<businessRuleTask id="rule"><extensionElements><h:decision ref="rules.dmn#R"/></extensionElements></businessRuleTask>',
    '<complexGateway id="g"/>',
    flows('s>call>a>rule>g>e'),
  ),
);

test('every fault at once, although other files cannot be read', async () => {
  const cwd = scratch({
    'flows/broken.bpmn': '<definitions><',
    'flows/faulty.bpmn': faulty,
    'flows/rules.dmn': 'not a table',
    'flows/sound.bpmn': sound,
    'handlers.ts': 'export const handlers = { Sound: { A_Biuld: () => ({}) } };',
  });
  const { status, stdout } = await command(['check', 'flows', '--handlers', 'handlers.ts', '--json'], {
    cwd,
  });
  const { ok, findings } = JSON.parse(stdout);
  expect([status, ok]).toEqual([1, false]);
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    {
      file: 'flows/broken.bpmn',
      line: 1,
      rule: 'invalid-diagram',
      message: expect.stringMatching(/^expected/),
    },
    {
      file: 'flows/faulty.bpmn',
      line: 5,
      element: 'call',
      message: expect.stringContaining('Did you mean "Sound"?'),
    },
    { line: 6, element: 'a', rule: 'no-effect', message: expect.stringContaining('Did you mean "name"?') },
    { line: 8, element: 'g', rule: 'unsupported-element' },
    { file: 'flows/rules.dmn', severity: 'error' },
    { rule: 'invalid-binding', message: expect.stringContaining('Did you mean "A_Build"?') },
    { file: 'flows/sound.bpmn', element: 'A_Build', rule: 'unbound-step', severity: 'warning' },
  ]);
});

test('notes leave the status 0', async () => {
  expect(await command(['check', '-'], { input: sound })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /:3 Sound: note: 1 step is unbound.* \[unbound-step\]\n\nChecked 1 diagram: no faults, 1 note\.\n$/,
    ),
  });
});

test('a missing file or a module that throws is bad input, and the rest is checked', async () => {
  const cwd = scratch({ 'faulty.bpmn': faulty, 'handlers.js': 'throw new Error("no token");' });
  const { status, stdout } = await command(
    ['check', 'gone.bpmn', 'faulty.bpmn', '--handlers', 'handlers.js'],
    { cwd },
  );
  expect(status).toBe(2);
  for (const line of [
    /^gone\.bpmn: error: /m,
    /^handlers\.js: error: .*no token/m,
    /^faulty\.bpmn:5 call: error/m,
  ]) {
    expect(stdout).toMatch(line);
  }
});

test('--ignore drops a warning, but nothing that stops loading', async () => {
  const input = sound.replace('id="A_Build"', 'id="A_Build" nmae="x"');
  const run = (...args: string[]) => command(['check', '-', ...args], { input });
  expect((await run()).status).toBe(1);
  expect((await run('--ignore', 'no-effect')).status).toBe(0);
  expect((await run('--ignore', 'missing-callee')).status).toBe(2);
});

test('the bundled diagrams have no faults', async () => {
  const names = bundled.bundles.map(({ name }) => name);
  const { ok, files } = JSON.parse((await command(['check', ...names, '--json'])).stdout);
  expect([ok, files.length]).toEqual([true, names.length]);
});

test('the upstream diagrams have only notes', async (context) => {
  needShared(context);
  const { status, stdout } = await command(['check', shared('upstream/bootstrap')]);
  expect(stdout).toContain('Checked 5 diagrams: no faults, 5 notes.');
  expect(status).toBe(0);
});
