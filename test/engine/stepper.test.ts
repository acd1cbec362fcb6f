// Each of these goes wrong with bpmn-engine as it ships, and fails without the stepper's cure for it.
import { describe, expect, test } from 'vitest';
import { openSteps } from '../semantics/suite.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const ids = (count: number, prefix: string) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

describe.each([true, false])('with remembered moves: %s', (rememberMoves) => {
  const start = async (...body: string[]) => {
    const parley = await parleyOn(definitions(process('P', nodes('startEvent', 's'), ...body)), {
      rememberMoves,
    });
    return { parley, run: await parley.start('P') };
  };

  test('a long chain of gateways does not overflow the stack', async () => {
    const chain = ids(1200, 'g');
    const { run } = await start(
      nodes('exclusiveGateway', chain.join(' ')),
      nodes('task', 'a'),
      flows(`s>${chain.join('>')}>a`),
    );
    expect(openSteps(run)).toEqual(['a']);
  });

  test('a flow that is not taken sends nothing along', async () => {
    const { parley, run } = await start(
      nodes('exclusiveGateway', 'x m'),
      nodes('task', 'a b'),
      flows('s>x>a', 'x>m>b'),
    );
    expect(openSteps(await parley.complete(run.id, 'x', { choice: 'a' }))).toEqual(['a']);
  });

  test('a gateway that a token has passed takes the next one too', async () => {
    const { run } = await start(
      nodes('parallelGateway', 'f'),
      nodes('exclusiveGateway', 'p q m'),
      nodes('task', 'a'),
      flows('s>f>p>m>a', 'f>q>m'),
    );
    expect(openSteps(run)).toEqual(['a', 'a']);
  });

  test('1,100 tokens queued at one task all complete', async () => {
    const twins = ids(1100, 'f').map((id) => `<sequenceFlow id="${id}" sourceRef="s" targetRef="a"/>`);
    const { parley, run } = await start(nodes('task', 'a'), ...twins);
    expect(run.open).toHaveLength(1100);
    await Promise.all(run.open.map(({ id }) => parley.complete(run.id, id, { wait: false })));
    expect((await parley.get(run.id)).status).toBe('ended');
  });
});
