import { expect, test } from 'vitest';
import { command } from '../../../test/support/command.ts';

const here = import.meta.dirname;
const followUp = (input: string, replies: string) =>
  command(['run', here, '--handlers', `${here}/handlers.ts`, '--input', input, '--replies', replies]);

test('a proposal is acted on once the person approves', async () => {
  const { stdout, stderr } = await followUp(`${here}/task.json`, `${here}/replies.json`);
  expect(JSON.parse(stdout)).toEqual({ verdict: 'NEXT_ACTION_READY', acted: true });
  expect(stderr).toContain(
    'Acting on: Go on with what follows "build-42", and cancel the fallback "cron-313".',
  );
});

test('silence is not approval', async () => {
  const { stdout, stderr } = await followUp(`${here}/task.json`, '[null]');
  expect(JSON.parse(stdout)).toEqual({ verdict: 'NEXT_ACTION_READY', acted: false });
  expect(stderr).not.toContain('Acting on');
});

test('nobody is asked about a task that failed', async () => {
  const { stdout } = await followUp(
    JSON.stringify({ task_id: 'audit-42', ledger: `${here}/ledger.jsonl` }),
    '[]',
  );
  expect(JSON.parse(stdout)).toEqual({ verdict: 'NEXT_ACTION_BLOCKED', acted: false });
});
