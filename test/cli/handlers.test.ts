// Commands that load a user's module, each in a real process.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { command, launch, shell } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { chain, folderWith, offered, oneTask, question, review, timerAfter } from './samples.ts';

const discussion = 'Process_HumanAgentDiscussion';

test('a TypeScript module loads where the package is not installed, and cannot corrupt the record or hold the command', async () => {
  const { cwd } = folderWith({
    'my flows/main.bpmn': definitions(
      process(
        'outer',
        nodes('startEvent', 's'),
        '<callActivity id="c" calledElement="inner"/>',
        nodes('endEvent', 'e'),
        flows('s>c>e'),
      ),
    ),
    'my flows/inner.bpmn': definitions(chain('inner', 'a b')),
    'in/input.json': { ledger: 'a ledger.jsonl', name: 'plain' },
    'my handlers.ts': `
      import { wait, type Context } from 'parley-bpmn';
      console.log('loading'); setInterval(() => {}, 1000);
      export const schemas = { outer: { input: { properties: { ledger: { type: 'string', format: 'path' } } } } };
      export const handlers = { inner: {
        a({ notify }: Context) { process.stdout.write('noise'); notify('Nearly there'); },
        b: () => wait({ prompt: 'Sure?' }),
      } };`,
  });
  const args = ['run', 'my flows', '--handlers', 'my handlers.ts', '--input', 'in/input.json'];
  const waiting = await command(args, { cwd });
  expect(waiting).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringMatching(/loading.*noise.*Nearly there.*Sure\?/s),
  });
  const { status, stdout } = await shell(offered(waiting.stderr, 'answer').replace('REPLY', 'yes'), { cwd });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    ledger: join(cwd, 'in/a ledger.jsonl'),
    name: 'plain',
    c: { output: { text: 'yes' } },
  });
});

test('where a handler may put a schema of its own, a key that looks misspelt is a warning', async () => {
  const { cwd } = folderWith({
    'a.bpmn': oneTask,
    'h.js': `import { wait } from 'parley-bpmn';
      export const handlers = { main: { a: () => wait({ prompt: 'When?', schema: { required: ['date'] } }) } };`,
  });
  const { stdout, stderr } = await command(
    ['run', 'a.bpmn', '--handlers', 'h.js', '--replies', '[{"date":"today"}]'],
    { cwd },
  );
  expect(stderr).toMatch(/^warning: --replies: reply 1: .*Did you mean "data"/);
  expect(JSON.parse(stdout)).toEqual({ date: 'today' });
});

test('back-offs are sat out, and the incident after them is kept for the printed retry', async () => {
  const { cwd } = folderWith({
    'a.bpmn': oneTask,
    'h.mjs': `export default { policy: { attempts: 2, backoff: 50 }, handlers: { main: { a({ attempt }) {
      if (!process.env.MENDED) throw new Error('down at attempt ' + attempt);
      return { done: true };
    } } } };`,
  });
  const env = { PARLEY_STORE: 'else where/runs.db' };
  const held = await command(['run', 'a.bpmn', '--handlers', 'h.mjs'], { cwd, env });
  expect(held).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('down at attempt 2') });
  const retried = await shell(offered(held.stderr, 'retry'), { cwd, env: { ...env, MENDED: '1' } });
  expect([retried.status, JSON.parse(retried.stdout)]).toEqual([0, { done: true }]);
  expect(existsSync(join(cwd, '.parley'))).toBe(false);
});

test('a run that is interrupted in a step is kept, and carries on from that step', async () => {
  const { cwd } = folderWith({
    'a.bpmn': definitions(chain('main', 'a b')),
    'h.mjs': `export const handlers = { main: {
      a: () => ({ first: process.env.TURN }),
      b: () => process.env.TURN === '2' ? { second: '2' } : new Promise(() => console.log('in flight')),
    } };`,
  });
  const first = launch(['run', 'a.bpmn', '--handlers', 'h.mjs'], { cwd, env: { TURN: '1' } });
  await first.prints('in flight');
  first.child.kill('SIGINT');
  const { status, stderr } = await first.ended;
  expect(status).toBe(3);
  const resumed = await shell(offered(stderr, 'next'), { cwd, env: { TURN: '2' } });
  expect(JSON.parse(resumed.stdout)).toEqual({ first: '1', second: '2' });
});

test("a handler's stray error ends the command, and the run is still kept", async () => {
  const { cwd, store } = folderWith({
    'a.bpmn': oneTask,
    'h.mjs': `export const handlers = { main: { a: () => new Promise(() => Promise.reject(new Error('stray'))) } };`,
  });
  expect(await command(['run', 'a.bpmn', '--handlers', 'h.mjs'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Error: stray'),
  });
  expect((await (await parleyWith({ store })).runs()).runs).toMatchObject([{ status: 'running' }]);
});

test('a worker fires timers, hands questions to onNotice, and stops cleanly', async () => {
  const { cwd, store } = folderWith({
    't.bpmn': timerAfter('PT1M'),
    'h.mjs': `export const onNotice = (notice) => console.log('told of', notice.run);`,
  });
  const parley = await parleyWith({ store, diagrams: [cwd], clock: manualClock('2020-01-01T00:00:00Z') });
  const first = await parley.start('main');
  const once = await command(['worker', '--once', '--json'], { cwd });
  expect(JSON.parse(once.stdout).runs).toMatchObject([{ id: first.id, status: 'ended' }]);

  const worker = launch(['worker', '--handlers', 'h.mjs', '--concurrency', '2'], { cwd });
  const second = await parley.start('main');
  await worker.prints(`told of ${(await parley.start(discussion, { input: question })).id}`);
  await expect.poll(async () => (await parley.get(second.id)).status, { timeout: 90_000 }).toBe('ended');
  worker.child.kill('SIGTERM');
  expect((await worker.ended).status).toBe(0);
});

test('without its CommonJS handlers or their diagrams, a command says what it lacks', async () => {
  const { cwd } = folderWith({
    'review.bpmn': review.replace(' name="no"', ''),
    'h.cjs': `require('parley-bpmn');
      module.exports = { handlers: { review: { check() { if (!process.env.MENDED) throw new Error('no'); } } } };`,
  });
  const failed = await command(['run', 'review.bpmn', '--handlers', 'h.cjs'], { cwd });
  const id = offered(failed.stderr, 'retry').split(' ')[2]!;
  const bare = await command(['retry', id], { cwd });
  expect(bare.stdout).toMatch(/Only a program with the --handlers.*\n\nA worker carries/);
  expect(offered(bare.stdout, 'next')).toContain(`parley next ${id} --handlers MODULE --diagrams DIAGRAMS`);
  const next = (...more: string[]) =>
    command(['next', id, '--handlers', 'h.cjs', ...more], { cwd, env: { MENDED: '1' } });
  expect(await next()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('load it with --diagrams'),
  });
  expect((await next('--diagrams', '.')).stdout).toContain('BRANCH is "yes" or "held"');
});

test('a module that is saved as UTF-16 is refused with that reason', async () => {
  const cwd = scratch({ 'handlers.ts': Buffer.from('\ufeffexport const handlers = {};', 'utf16le') });
  expect((await command(['runs', '--handlers', 'handlers.ts'], { cwd })).stderr).toContain('not in UTF-8');
});
