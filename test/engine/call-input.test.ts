import { expect, test } from 'vitest';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

test("a call whose data does not fit the callee can be given the callee's input", async () => {
  const xml = definitions(
    process(
      'main',
      nodes('startEvent', 's'),
      '<callActivity id="call" calledElement="child"/>',
      nodes('endEvent', 'e'),
      flows('s>call>e'),
    ),
    process('child', nodes('startEvent', 's2'), nodes('endEvent', 'e2'), flows('s2>e2')),
  );
  const parley = await parleyOn(xml, {
    schemas: { child: { input: { type: 'object', required: ['ref'] } } },
  });
  const { id, error } = await parley.start('main');
  expect(error).toMatchObject({ code: 'INVALID_INPUT', element: 'call' });
  await expect(parley.complete(id, 'call', { output: {} })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  const { output } = await parley.complete(id, 'call', { output: { ref: 'v1' } });
  expect(output).toEqual({ call: { end: 'e2', output: { ref: 'v1' } } });
});
