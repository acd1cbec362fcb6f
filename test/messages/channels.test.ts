import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingsIn, found } from '../check/findings.ts';
import { event, message, signal, timer } from '../engine/drawing.ts';
import { command, paste } from '../support/command.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { manager, site } from '../web/site.ts';
import { begunBy, forEach, P, payment, receive, roots, scheduled } from './drawing.ts';

describe('the command', () => {
  test('publishes, and says what came of it', async () => {
    const cwd = scratch();
    const diagrams = join(import.meta.dirname, '../../docs/examples/order');
    const publish = (...args: string[]) => command(['publish', ...args], { cwd });
    expect((await publish('paid', '--correlation-key', 'A-17')).status).toBe(2);
    const ordered = await publish(
      'ordered',
      '--payload',
      '{"order": {"id": "A-17", "prices": [250]}}',
      '--diagrams',
      diagrams,
      '--json',
    );
    const [id] = JSON.parse(ordered.stdout).started;
    const paid = ['paid', '--correlation-key', 'A-17', '--payload', '{"reference": 1}', '--key', 'k'];
    expect(await publish(...paid)).toMatchObject({ status: 2, stderr: expect.stringContaining('give keep') });
    expect((await publish(...paid, '--keep', '1d')).stdout).toContain('It is kept until');
    expect((await command(['complete', id, 'A_Invoice'], { cwd })).stdout).toContain('A_Ship');
    expect(await publish(...paid)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`^Reached: .*${id}`),
    });
  });

  test("prints a line that sends each catch's message under its key", async () => {
    const cwd = scratch({ 'p.bpmn': P(receive('pay', 'paid', forEach('order', 'orders')), flows('s>pay')) });
    const { stdout } = await command(['start', 'p.bpmn', '--input', '{"orders": ["a", "-b; $(x)"]}'], {
      cwd,
    });
    const lines = stdout.match(/parley send .*/g)!;
    const statuses = [];
    for (const line of lines.toReversed()) statuses.push((await paste(line, { cwd })).status);
    expect(statuses).toEqual([3, 0]);
  });

  test('starts what is scheduled only with --schedules', async () => {
    const cwd = scratch({ 'p.bpmn': scheduled('Date', '2020-01-01T00:00:00Z') });
    const started = async (...flags: string[]) =>
      JSON.parse(
        (await command(['worker', '--once', '--json', '--diagrams', 'p.bpmn', ...flags], { cwd })).stdout,
      ).runs.length;
    expect([await started(), await started('--schedules', 'P'), await started('--schedules')]).toEqual([
      0, 1, 0,
    ]);
  });
});

describe('over HTTP', () => {
  test("a message is its caller's word, and is kept or refused as in the library", async () => {
    const { parley, api } = await site({ xml: payment });
    const paid = { message: 'paid', correlationKey: 7 };
    expect(await api('/publish', paid)).toMatchObject({
      status: 409,
      body: { error: { code: 'NOTHING_WAITS' } },
    });
    expect((await api('/publish', { ...paid, by: manager })).status).toBe(400);
    expect((await api('/publish', { ...paid, keep: 'PT1H' })).body.keptUntil).toBeDefined();
    const { id } = await parley.start('P', { input: { order: 7 } });
    expect(await parley.journal(id)).toContainEqual(
      expect.objectContaining({ request: 'pay:1', by: manager, remote: true }),
    );

    const other = await parley.start('P', { input: { order: 8 } });
    expect((await api(`/runs/${other.id}/send`, { ...paid, correlationKey: '8' })).body.status).toBe('ended');
  });

  test("a payload can hold no other person's record", async () => {
    const { parley, api } = await site({ xml: definitions(begunBy('P', message('ordered')), roots) });
    const payload = { approval: { answeredBy: { kind: 'person', id: 'somebody-else' } } };
    expect((await api('/publish', { message: 'ordered', payload })).body.error.code).toBe('WRONG_ANSWERER');
    expect((await parley.runs()).runs).toEqual([]);
  });

  test('a payload can name no path outside the workspace, at a start or at a catch, early or not', async () => {
    const folder = scratch({ 'work/in.txt': '', 'out.txt': '' });
    const body = [event('startEvent', 's', message('ordered')), nodes('task', 'a'), receive('pay', 'paid')];
    const hears = event('boundaryEvent', 'stop', signal, 'attachedToRef="pay"');
    const input = { properties: { file: { type: 'string', format: 'path' } } };
    const { parley, api } = await site({
      xml: definitions(process('P', ...body, hears, flows('s>a>pay')), roots),
      workspace: join(folder, 'work'),
      schemas: { P: { input } },
    });
    const payload = { order: 'a', file: join(folder, 'out.txt') };
    const refusal = async (call: object) => (await api('/publish', { ...call, payload })).body.error?.message;
    const paid = { message: 'paid', correlationKey: 'a' };
    expect(await refusal({ message: 'ordered' })).toContain('inside the workspace');
    const [id] = (await api('/publish', { message: 'ordered', payload: { order: 'a' } })).body.started;
    await api('/publish', { ...paid, payload, keep: 'PT1H' });
    await api(`/runs/${id}/send`, { ...paid, payload, keep: 'PT1H' });
    expect((await parley.complete(id, 'a', {})).status).toBe('waiting');
    for (const call of [paid, { signal: 'Stop' }])
      expect(await refusal(call)).toContain('inside the workspace');
    expect((await parley.journal(id)).filter(({ type }) => type === 'refused')).toHaveLength(4);
  });
});

test("check warns once of a signal's name in FEEL", async () => {
  const diagrams = [
    scratch({ 'p.bpmn': definitions(begunBy('P', signal), '<signal id="g" name="=kind"/>') }),
  ];
  const warnings = (await findingsIn({ diagrams })).filter(({ rule }) => rule === 'no-effect');
  expect(warnings.map(({ element, message }) => `${element}: ${message}`)).toEqual([
    expect.stringMatching(/^g: name "=kind": it is taken as it is written/),
  ]);
});

test('check says that a timer start is off, or why it cannot be on', async () => {
  const starts = [
    event('startEvent', 'a', timer('Cycle', '0 9 * * *')),
    event('startEvent', 'b', timer('Cycle', 'daily')),
  ];
  expect(await found('timer-start', starts)).toEqual([
    expect.stringMatching(/^note a: .*schedules are off.*--schedules/),
    expect.stringMatching(/^note b: .*cannot be turned on.*"daily"/),
  ]);
  expect(await found('timer-start', starts, { schedules: true })).toEqual([
    expect.stringMatching(/^error b: /),
  ]);
});
