import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { matchers } from 'parley-bpmn/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { handlers } from './handlers.mjs';

expect.extend(matchers);
const here = (file: string) => fileURLToPath(new URL(file, import.meta.url));

function startAgent(cwd: string) {
  const child = spawn(process.execPath, [here('agent.mjs')], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  return {
    child,
    closed: once(child, 'close'),
    lines: () => output.trim().split('\n'),
    /** The arguments of the command that it prints when it has to ask. */
    asks: () => vi.waitUntil(() => /^parley (.*)\n/m.exec(output)?.[1]!.split(' '), 100_000),
  };
}

test('the agent asks, is killed, carries on, and is replayed with no model', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const parley = (...args: string[]) =>
    spawnSync(process.execPath, [here('../../../dist/cli.js'), ...args], { cwd, encoding: 'utf8' });
  const picks = (lines: string[]) => lines.filter((line) => line.startsWith('The model picks'));

  const first = startAgent(cwd);
  const answer = await first.asks();
  first.child.kill('SIGKILL');
  expect(await first.closed).toEqual([null, 'SIGKILL']);
  expect(picks(first.lines())).toHaveLength(3);
  expect(first.lines()).toContain('DROP TABLE import_tmp');

  const second = startAgent(cwd);
  expect(await second.asks()).toEqual(answer);
  expect(parley(...answer, '--by', 'person:on-call').stderr).toContain('Recorded as the answer');
  expect(await second.closed).toEqual([0, null]);
  expect(picks(second.lines())).toEqual(['The model picks: nothing more']);
  expect(JSON.parse(second.lines().at(-1)!)).toEqual({
    dropped: 'import_tmp',
    approvedBy: { kind: 'person', id: 'on-call' },
  });

  const journal = join(cwd, 'run.jsonl');
  writeFileSync(journal, parley('journal', answer[1]!, '--store', 'runs.db', '--json').stdout);
  const live = ['--handlers', here('handlers.mjs'), '--live', '--keep-recorded', 'Tools'];
  expect(parley('replay', journal, '--diagrams', here('tidy.bpmn'), ...live)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Tools, which is kept as recorded'),
  });
  await expect(journal).toReplay();
  await expect(journal).toReplay({ handlers, live: true, keepRecorded: ['Tools'] });

  const broken = { Process_Tidy: { ...handlers.Process_Tidy, A_Find: () => ({ unused: 'orders' }) } };
  await expect(journal).not.toReplay({ handlers: broken, live: true, keepRecorded: ['Tools'] });
});

test.for(['no', null])('after the reply %j the table is kept', async (reply) => {
  const picks = [['A_List'], ['A_Find'], ['A_Ask'], []];
  const judges = { Process_Tidy: { Tools: () => picks.shift()! } };
  const parley = await createParley({ diagrams: [here('tidy.bpmn')], handlers, judges });
  onTestFinished(() => parley.close());
  const { output } = await parley.answer((await parley.start('Process_Tidy')).id, reply);
  expect(output).toMatchObject({ kept: 'import_tmp' });
  expect(output).not.toHaveProperty('dropped');
});
