import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Notice } from 'parley-bpmn';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { launch } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { id as discussion, pick } from '../discussion/discuss.ts';
import { scratch } from '../support/scratch.ts';
import { eventually } from './site.ts';
import { join } from 'node:path';

const diagram = definitions(process('P', nodes('startEvent', 'S'), nodes('task', 'A'), flows('S>A')));
const never = new Promise<void>(() => {});
const textOf = (notice: Notice) => (notice.type === 'note' ? notice.text : '');

/** A run for each list of notes. */
async function noting(...runs: string[][]) {
  const A = ({ data, notify }: Context) => (data.notes as string[]).forEach((note) => notify(note));
  const parley = await parleyOn(diagram, { handlers: { P: { A } }, logger: pino({ level: 'silent' }) });
  for (const notes of runs) await parley.start('P', { input: { notes } });
  return parley;
}

const many = (count: number, text: string) => Array.from({ length: count }, () => [text]);

test('several runs are told of at once, and each run in order', async () => {
  const parley = await noting(['a1', 'a2', 'a3'], ['b1', 'b2', 'b3']);
  const heard: string[] = [];
  void parley.work({
    async onNotice(notice) {
      heard.push(textOf(notice));
      if (textOf(notice).endsWith('1')) await eventually(() => heard.length).toBeGreaterThan(1);
      if (heard.filter((text) => text === 'a2').length === 1 && textOf(notice) === 'a2')
        throw new Error('429');
    },
  });
  await eventually(() => heard.length).toBe(7);
  expect(heard.filter((text) => text.startsWith('a'))).toEqual(['a1', 'a2', 'a2', 'a3']);
  expect(heard.indexOf('b3')).toBeLessThan(heard.lastIndexOf('a2'));
});

test('a hook that hangs is told to stop after 30 seconds, and then of the same notice again', async () => {
  const parley = await noting(['first', 'second']);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const calls: { text: string; signal: AbortSignal }[] = [];
  void parley.work({
    onNotice: (notice, { signal }) =>
      calls.push({ text: textOf(notice), signal }) === 1 ? never : undefined,
  });
  while (calls.length === 0) await sleep(5);
  vi.advanceTimersByTime(29_999);
  expect(calls[0]!.signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(calls[0]!.signal.reason).toMatchObject({ code: 'HANDLER_TIMED_OUT' });
  vi.useRealTimers();
  await eventually(() => calls.map(({ text }) => text)).toEqual(['first', 'first', 'second']);
});

test('a hook that is down is probed by one notice at a time, and then gets all', async () => {
  const parley = await noting(...many(50, 'old'));
  let [calls, isDown] = [0, true];
  const heard = new Set<string>();
  void parley.work({
    onNotice({ id }) {
      calls++;
      if (isDown) throw new Error('503');
      heard.add(id);
    },
  });
  await eventually(() => calls).toBeGreaterThan(50);
  expect(calls).toBeLessThan(55);
  isDown = false;
  await eventually(() => heard.size).toBe(50);
});

test('old notices that keep hanging leave room for a new one', async () => {
  const parley = await noting(...many(20, 'bad'));
  const failed = new Set<string>();
  let [hanging, isHeard] = [0, false];
  void parley.work({
    grace: 0,
    onNotice(notice) {
      if (textOf(notice) === 'good') return void (isHeard = true);
      if (failed.has(notice.id)) return (hanging++, never);
      failed.add(notice.id);
      throw new Error('500');
    },
  });
  await eventually(() => hanging).toBe(5);
  await parley.start('P', { input: { notes: ['good'] } });
  await eventually(() => isHeard).toBe(true);
  expect(hanging).toBe(5);
});

test('a worker whose hook hangs tells of the other runs, and stops at SIGTERM', async () => {
  const hook = `let calls = 0;
    export const onNotice = () => (console.log('call', ++calls), calls === 1 ? new Promise(() => {}) : undefined);`;
  const cwd = scratch({ 'hook.mjs': hook });
  const store = join(cwd, 'runs.db');
  const parley = await parleyWith({ store });
  for (let n = 0; n < 3; n++) await parley.start(discussion, { input: pick });
  const worker = launch(['worker', '--store', store, '--handlers', 'hook.mjs'], { cwd });
  await worker.prints('call 3');
  worker.child.kill('SIGTERM');
  expect(await worker.ended).toMatchObject({ status: 0 });

  const heard: Notice[] = [];
  void parley.work({ onNotice: (notice) => void heard.push(notice) });
  await eventually(() => heard).toHaveLength(1);
});
