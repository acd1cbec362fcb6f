import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ParleyOptions } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { asRemote } from '../../engine/values/party.ts';
import { boundary, catching, condition, message, timer } from '../engine/drawing.ts';
import { elementsAt, P, receive } from '../messages/drawing.ts';
import { flows, nodes, parleyWith } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';

/** Opens Parleys on one store, each with its version of the diagram. */
function versions(options: ParleyOptions = {}) {
  const folder = scratch();
  return (xml: string) => {
    writeFileSync(join(folder, 'p.bpmn'), xml);
    return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db'), ...options });
  };
}

const tasks = nodes('task', 'A B');

describe.each([false, true])('with byPosition: %s', (byPosition) => {
  test('publish finds a run of the first format at once', async () => {
    const on = versions();
    const parley = await on(P(nodes('task', 'A'), receive('pay', 'paid'), flows('s>A>pay')));
    const { id } = await startInFirstFormat(parley, 'A');
    await parley.complete(id, 'A', { output: { order: 'a' } });
    await parley.migrate({ runs: [id], byPosition });
    expect(await parley.publish({ message: 'paid', correlationKey: 'a' })).toMatchObject({ reached: [id] });
  });

  test('a new catch gets the message that the run has kept', async () => {
    const on = versions();
    const old = await on(P(nodes('task', 'A'), catching('c', message('plain')), flows('s>A>c')));
    const { id } = await old.start('P');
    await old.send(id, { message: 'plain', keep: 'PT1H' });
    await (
      await on(P(tasks, boundary('b', 'A', message('plain')), flows('s>A', 'b>B')))
    ).migrate({ byPosition });
    expect(elementsAt(await old.get(id))).toEqual(['B']);
  });

  test('a conditional event sees what transform gave', async () => {
    const on = versions();
    const body = tasks + boundary('b', 'A', condition('=stop')) + flows('s>A', 'b>B');
    const old = await on(P(body));
    const { id } = await old.start('P', { input: { stop: false } });
    await (await on(P(body, '<!-- edited -->'))).migrate({ byPosition, transform: () => ({ stop: true }) });
    expect(elementsAt(await old.get(id))).toEqual(['B']);
  });

  test("transform does not make a remote caller's path a local one", async () => {
    const input = { properties: { file: { type: 'string', format: 'path' } } };
    const handlers = { P: { B: () => ({}) } };
    const on = versions({ workspace: scratch(), schemas: { P: { input } }, handlers });
    const { id } = await (
      await on(P(tasks, flows('s>A>B')))
    ).start('P', {
      input: { note: join(scratch(), 'out.txt') },
      by: asRemote({ kind: 'agent' }),
    });
    const today = await on(P(tasks, flows('s>A>B'), '<!-- edited -->'));
    await today.migrate({ byPosition, transform: ({ note }) => ({ file: note }) });
    expect((await today.complete(id, 'A')).status).toBe('incident');
    expect(JSON.stringify(await today.journal(id))).toContain('inside the workspace');
  });
});

test('an update is not lost with the request that it named', async () => {
  const on = versions();
  const old = await on(P(tasks, boundary('b', 'A', timer('Duration', 'PT1H')), flows('s>A>B')));
  const { id } = await old.start('P', { input: { total: 1 } });
  await old.update(id, { data: { total: 50 }, request: 'b' });
  const today = await on(P(tasks, flows('s>A>B')));
  expect(await today.migrate()).toMatchObject([
    { reason: expect.stringContaining('the update would be lost') },
  ]);
  await today.migrate({ byPosition: true });
  await today.complete(id, 'A');
  expect((await today.complete(id, 'B')).output).toEqual({ total: 50 });
});
