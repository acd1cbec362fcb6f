import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';

test('one signal reaches all who wait for it before any goes on, in a replay as in the run', async () => {
  const hears = (id: string) =>
    `<intermediateCatchEvent id="${id}"><signalEventDefinition signalRef="go"/></intermediateCatchEvent>`;
  const parley = await parleyOn(
    definitions(
      '<signal id="go" name="go"/>',
      process(
        'P',
        nodes('startEvent', 's'),
        nodes('parallelGateway', 'fork'),
        nodes('exclusiveGateway', 'computed'),
        nodes('task', 'a b c'),
        hears('one'),
        hears('other'),
        flows('s>fork>one>computed', 'fork>other>b'),
        flow('computed', 'a', { when: '=true' }),
        flow('computed', 'c', { when: '=false' }),
      ),
    ),
  );
  const { open } = await parley.send((await parley.start('P')).id, { signal: 'go' });
  expect(open.map(({ element }) => element)).toEqual(['b', 'a']);
  expect((await replay(parley)).results).toMatchObject([{ outcome: 'same' }]);
});
