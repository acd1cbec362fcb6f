import { BpmnError } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { requestText } from '../../engine/present/request-text.ts';
import { connectHere } from '../mcp/client.ts';
import { command } from '../support/command.ts';
import { flows, parleyOn } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { site } from '../web/site.ts';
import { drawn, io, node, yesIf } from './drawing.ts';

const xml = drawn([
  node('task A', io({ sku: 'lamp' })),
  node('boundaryEvent B attachedToRef="A"', '<errorEventDefinition/>'),
  flows('S>A'),
  yesIf('B', 'B.data.missing = 4'),
]);
const error = { code: 'SHORT', data: { missing: 4 } };

const throwing = (data: object) =>
  parleyOn(xml, { handlers: { P: { A: () => Promise.reject(new BpmnError('SHORT', 'too few', data)) } } });

test("a handler's error carries data, and data that is no JSON object is an incident", async () => {
  expect((await (await throwing({ missing: 4 })).start('P')).output).toEqual({
    B: { ...error, message: 'too few' },
  });
  for (const data of [[4], { missing: Number.NaN }]) {
    expect((await (await throwing(data)).start('P')).error).toMatchObject({
      code: 'INVALID_OUTPUT',
      message: expect.stringContaining('the data of the error "SHORT"'),
    });
  }
});

test('so does the error of a fork', async () => {
  const parley = await throwing({ missing: 1 });
  expect((await parley.fork((await parley.start('P')).id, { at: 'A', error })).end).toBe('Yes');
});

test('the command shows the inputs, and takes the data of an error', async () => {
  const cwd = scratch({ 'test.bpmn': xml });
  const run = (...args: string[]) => command([...args, '--store', 'runs.db'], { cwd });
  const { id } = JSON.parse((await run('start', 'test.bpmn', '--json')).stdout);
  expect((await run('next', id)).stdout).toContain('Inputs: {"sku":"lamp"}');
  expect((await run('complete', id, 'A', '--data', '{}')).stderr).toContain(
    'expected --data only with --error.',
  );
  const { stdout } = await run('complete', id, 'A', '--error', 'SHORT', '--data', '{"missing":4}', '--json');
  expect(JSON.parse(stdout).end).toBe('Yes');
});

test('so do the route and the page', async () => {
  const { parley, api } = await site({ xml });
  const { id, open } = await parley.start('P');
  expect(requestText(open[0]!).briefing).toEqual([
    { type: 'value', label: 'Inputs', value: { sku: 'lamp' } },
  ]);
  expect((await api(`/runs/${id}/complete`, { request: 'A', error })).status).toBe(200);
  expect((await parley.get(id)).end).toBe('Yes');
  const { lines } = (await api(`/runs/${id}/story`)).body;
  expect(lines).toContainEqual(
    expect.objectContaining({ text: '“A” had its inputs mapped by Parley.', data: { sku: 'lamp' } }),
  );
  expect(lines).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining('the error SHORT'), data: error.data }),
  );
});

test('and the MCP tools', async () => {
  const { call } = await connectHere({ diagrams: [scratch({ 'test.bpmn': xml })] });
  const { instance, open } = await call('workflow_start', { process: 'P', subject: 'order-1' });
  expect(open[0].inputs).toEqual({ sku: 'lamp' });
  expect((await call('workflow_complete', { instance, node: 'A', error })).end).toBe('Yes');
});
