// No output option overwrites what its command reads, or the store.
import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { line } from '../next-action/resolve.ts';
import { command, shell } from '../support/command.ts';
import { folderWith, oneTask, question } from './samples.ts';

async function project() {
  const { cwd } = folderWith({
    'flows/a.bpmn': oneTask,
    'q.json': question,
    'moves.json': [{ complete: 'a' }],
    'h.mjs': 'export const handlers = {};',
    'in/task.json': { task_id: 'a', ledger: 'ledger.jsonl' },
    'in/ledger.jsonl': line('a', 'COMPLETED'),
    'atlas/one.json': { title: 'One' },
    'recordings/.keep': '',
  });
  await command(['run', 'flows', '--moves', 'moves.json', '--journal', 'recordings/run.jsonl'], { cwd });
  const { id } = JSON.parse((await command(['start', 'flows', '--json'], { cwd })).stdout);
  symlinkSync('recordings/run.jsonl', join(cwd, 'link.html'));
  symlinkSync('recordings', join(cwd, 'linked'));
  symlinkSync('new.json', join(cwd, 'to-new.json'));
  linkSync(join(cwd, 'recordings/run.jsonl'), join(cwd, 'hard.html'));
  const contents = () =>
    readdirSync(cwd, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(cwd, name), { throwIfNoEntry: false })?.isFile())
      .map((name) => [name, readFileSync(join(cwd, name), 'base64')]);
  return { cwd, id, contents };
}

test.for([
  'report recordings/run.jsonl --out recordings/run.jsonl',
  'report recordings --out ./flows/../linked/run.jsonl',
  'report recordings/run.jsonl --out link.html',
  'report recordings/run.jsonl --out hard.html',
  'report recordings/run.jsonl --out flows/a.bpmn',
  'report --run RUN --out .parley/runs.db',
  'report flows --out .parley/runs.db-wal',
  'types flows --out flows/a.bpmn',
  'ask q.json --replies ["sqlite"] --out q.json',
  'ask q.json --replies ["sqlite"] --store new.json --journal to-new.json',
  'run flows --moves moves.json --journal moves.json',
  'run flows --out flows/a.bpmn',
  'run flows --handlers h.mjs --out h.mjs',
  'watch in/task.json --out in/ledger.jsonl',
  'start flows --input q.json --out q.json',
  'complete RUN a --output q.json --out q.json',
  'complete RUN a --out .parley/runs.db',
  'fork recordings/run.jsonl a --output {} --out link.html',
  'run decision-entry --input atlas/one.json --journal atlas/one.json',
  'complete RUN a --diagrams flows --out flows/a.bpmn',
  'entries atlas --page atlas/one.json',
])('%s is refused, and changes nothing', async (words) => {
  const { cwd, id, contents } = await project();
  const before = contents();
  const { status, stderr } = await command(words.replace('RUN', id).split(' '), { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/--(out|journal|page) would overwrite /)]);
  expect(contents()).toEqual(before);
});

test('standard input counts as an input, and two outputs have to differ', async () => {
  const { cwd } = await project();
  const piped = await shell(`parley ask - --replies '["sqlite"]' --out q.json < q.json`, { cwd });
  expect(piped.stderr).toContain('--out would overwrite standard input');
  const twice = await command(['ask', 'q.json', '--out', 'new.json', '--journal', 'to-new.json'], { cwd });
  expect(twice.stderr).toContain('expected --out and --journal to be different files');
});

test('an earlier output is replaced, even in a folder that the command reads', async () => {
  const { cwd } = await project();
  const args = [
    'run',
    'flows',
    '--moves',
    'moves.json',
    '--out',
    'flows/record.json',
    '--journal',
    'link.html',
  ];
  for (const _ of [1, 2]) expect((await command(args, { cwd })).status).toBe(0);
});

test('an output that is replaced keeps its permissions, also those that the umask takes from a new file', async () => {
  const { cwd } = folderWith({ 'a.bpmn': oneTask, 'types.ts': '' });
  const file = join(cwd, 'types.ts');
  chmodSync(file, 0o666);
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  expect((await command(['types', 'a.bpmn', '--out', 'types.ts'], { cwd })).status).toBe(0);
  expect(statSync(file).size).toBeGreaterThan(0);
  expect(statSync(file).mode & 0o777).toBe(0o666);
});
