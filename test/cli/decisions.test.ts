import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ask, decide, manager } from '../discussion/remember-suite.ts';
import { command, paste } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const example = join(import.meta.dirname, '../../docs/examples/remembering/question.json');

async function stored() {
  const cwd = scratch();
  const parley = await parleyWith({ store: join(cwd, '.parley/runs.db') });
  return { cwd, parley, decisions: (...args: string[]) => command(['decisions', ...args], { cwd }) };
}

test("the manual's question is asked once, and again after its answer is withdrawn", async () => {
  const { cwd, parley, decisions } = await stored();
  const input = JSON.parse(readFileSync(example, 'utf8'));
  await parley.answer((await ask(parley, input)).id, 'no');
  const askAgain = () => command(['ask', example, '--store', '.parley/runs.db'], { cwd, input: '' });
  const { stdout } = await decisions('friday');
  expect(stdout).toMatch(/^\w{16} {2}May we release on Fridays\?\n {2}"no", by the person "release-manager"/);
  const id = stdout.slice(0, 16);
  expect(JSON.parse((await askAgain()).stdout)).toMatchObject({ answer: 'no', recalled: { decision: id } });

  const withdrawal = await decisions(
    '--withdraw',
    id,
    '--by',
    'person:release-manager',
    '--reason',
    'New rota',
  );
  expect(withdrawal.stdout).toMatch(/Withdrawn by the person "release-manager", .*: New rota/);
  expect((await decisions()).stdout).toBe('No decisions.\n');
  expect((await ask(parley, input)).status).toBe('waiting');
});

test('it pages, and exports each decision whole on a line, with no text that steers a terminal', async () => {
  const { cwd, parley, decisions } = await stored();
  await decide(parley, 'ship', { question: 'Ship\n\x1b[2J\u009b now?' });
  await decide(parley, 'hold');
  const first = await decisions('ship', '--all', '--limit', '1');
  const second = await paste(/More: (.*)/.exec(first.stderr)![1]!, { cwd });
  expect(first.stdout).toContain('"hold"');
  expect(second.stdout).toMatch(/"Ship it"[^]*Replaced by a later answer/);
  const { stdout } = await decisions('--all', '--export');
  const lines = stdout.trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toEqual((await parley.decisions({ all: true })).decisions);
  for (const steering of ['\x1b', '\u009b']) expect(second.stdout + stdout).not.toContain(steering);
  expect((await decisions('--export', '--scope', 'blog')).stdout).toBe('');
});

test('it refuses what it cannot do, and withdraws nothing', async () => {
  const { parley, decisions } = await stored();
  await decide(parley, 'ship');
  const { id } = (await parley.decisions()).decisions[0]!;
  for (const [args, message] of [
    [['--withdraw', 'abc'], 'expected the id of a remembered decision'],
    [['--withdraw', id, '--by', 'agent:builder'], 'expected a person'],
    [['--withdraw', id, 'ship'], 'no search'],
    [['--reason', 'why'], 'only with --withdraw'],
    [['--export', '--limit', '1'], 'it prints all'],
  ] as const) {
    const { status, stderr } = await decisions(...args);
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
  }
  expect((await parley.decisions()).decisions).toMatchObject([{ status: 'standing', answeredBy: manager }]);
});
