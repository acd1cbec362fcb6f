import { appendFileSync, closeSync, openSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { command, launch, paste } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { id, ledgerOf, line, verdictOn } from './resolve.ts';

async function watch(ledger: string, input = {}) {
  const parley = await parleyWith();
  const { id: run } = await parley.start(id, {
    input: { task_id: 'a', ledger, watch: true, ...input },
    wait: false,
  });
  const latestNote = async () =>
    (await parley.journal(run)).findLast((entry) => entry.type === 'notified')?.text;
  return {
    sees: (text: string) => vi.waitFor(async () => expect(await latestNote()).toContain(text), 30_000),
    rested: () => parley.next(run),
  };
}

const filler = line('b', 'RUNNING').repeat(500);

test('the command waits for the ledger and the line, and prints the verdict once', async () => {
  const cwd = scratch({ 'task.json': '{"task_id": "a", "ledger": "ledger.jsonl"}' });
  const { prints, ended } = launch(['watch', 'task.json'], { cwd });
  await prints('has no ledger yet');
  writeFileSync(`${cwd}/ledger.jsonl`, `${line('a', 'RUNNING')}{"task_id":"a",`);
  await prints('is RUNNING');
  appendFileSync(`${cwd}/ledger.jsonl`, '"status":"COMPLETED"}\n');
  const { status, stdout } = await ended;
  expect([status, JSON.parse(stdout).ready]).toEqual([0, true]);
  expect(stdout).toBe((await command(['run', 'next-action', '--input', 'task.json'], { cwd })).stdout);
});

test('a watch that was stopped is carried on by another program', async () => {
  const cwd = scratch({ 'ledger.jsonl': line('a', 'RUNNING') });
  const { child, prints, ended } = launch(['watch', '{"task_id": "a", "ledger": "ledger.jsonl"}'], { cwd });
  await prints('is RUNNING');
  child.kill('SIGINT');
  const { status, stdout, stderr } = await ended;
  expect([status, stdout]).toEqual([3, '']);
  appendFileSync(`${cwd}/ledger.jsonl`, line('a', 'COMPLETED'));
  const resumed = await paste(/parley next .*/.exec(stderr)![0], { cwd });
  expect(JSON.parse(resumed.stdout).reasons[0]).toContain('COMPLETED (line 2 ');
});

test.for([
  [line('a', 'COMPLETED', { role: 'x' }), 'NEXT_ACTION_READY'],
  [line('a', 'FAILED', { role: 'x' }), 'NEXT_ACTION_BLOCKED'],
  [line('a', 'RUNNING', { role: 'y' }), 'TRACK_MISMATCH'],
])('the line %j ends a watch with %s', async ([added, verdict]) => {
  const input = { expect: { role: 'x' }, summary_inputs: ['c'] };
  const content = line('c', 'COMPLETED') + line('a', 'RUNNING', { role: 'x' });
  const ledger = ledgerOf(content);
  const { sees, rested } = await watch(ledger, input);
  await sees('is RUNNING');
  appendFileSync(ledger, added!);
  const { output } = await rested();
  expect(output).toMatchObject({ verdict, summary_candidate: true });
  expect(output).toEqual(await verdictOn(content + added, input));
});

test('only new bytes are read', async () => {
  const ledger = ledgerOf(filler + line('a', 'RUNNING'));
  const { sees, rested } = await watch(ledger);
  await sees('is RUNNING');
  // Reading the middle again would now be an error.
  const file = openSync(ledger, 'r+');
  writeSync(file, '\n!\n', filler.length / 2);
  closeSync(file);
  appendFileSync(ledger, line('a', 'COMPLETED'));
  expect((await rested()).output).toMatchObject({ ready: true });
});

test.for(
  Object.entries<(ledger: string) => void>({
    truncated: (ledger) => writeFileSync(ledger, ''),
    removed: (ledger) => rmSync(ledger),
    'rewritten at greater length': (ledger) => writeFileSync(ledger, filler + filler),
    'rewritten at the same length': (ledger) => writeFileSync(ledger, line('c', 'RUNNING') + filler),
    replaced: (ledger) => {
      writeFileSync(`${ledger}.new`, line('c', 'RUNNING') + filler + filler);
      renameSync(`${ledger}.new`, ledger);
    },
  }),
)('a ledger that is %s is read from its start', async ([, change]) => {
  const ledger = ledgerOf(line('a', 'RUNNING') + filler);
  const { sees, rested } = await watch(ledger);
  await sees('is RUNNING');
  change(ledger);
  await sees('has no l');
  appendFileSync(ledger, line('a', 'COMPLETED'));
  expect((await rested()).output).toMatchObject({ ready: true });
});

test('a broken line that arrives is an error with its number', async () => {
  const ledger = ledgerOf(filler);
  const { sees, rested } = await watch(ledger);
  await sees('has no line yet');
  appendFileSync(ledger, 'oops\n');
  expect((await rested()).error?.message).toContain('ledger.jsonl:501: ');
});
