// Each cure in the stepper has a test here that fails without it. If it saves only time, calls are counted.
import { Activity, SequenceFlow } from 'bpmn-elements';
import { deserialize } from 'moddle-context-serializer';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSteps } from '../semantics/suite.ts';
import { launch } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const ids = (count: number, prefix: string) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

const diagram = (...body: string[]) => definitions(process('P', nodes('startEvent', 's'), ...body));

/** From the start, through so many gateways, to the task `a`. */
function chainOf(count: number) {
  const chain = ids(count, 'g');
  return [nodes('exclusiveGateway', chain.join(' ')), nodes('task', 'a'), flows(`s>${chain.join('>')}>a`)];
}

function spyOn(prototype: any, method: string) {
  const spy = vi.spyOn(prototype, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe('where bpmn-engine needs a cure', () => {
  const start = async (...body: string[]) => (await parleyOn(diagram(...body))).start('P');

  test('tokens move in turns, so the nearer task opens first', async () => {
    const { open } = await start(
      nodes('parallelGateway', 'f'),
      nodes('exclusiveGateway', 'g'),
      nodes('task', 'far near'),
      flows('s>f>g>far', 'f>near'),
    );
    expect(open.map(({ element }) => element)).toEqual(['near', 'far']);
  });

  const twins = ids(2, 'f').map((id) => `<sequenceFlow id="${id}" sourceRef="s" targetRef="a"/>`);

  test('two flows to one target give two tokens', async () => {
    expect(openSteps(await start(nodes('task', 'a'), ...twins))).toEqual(['a', 'a']);
  });

  test('no id of the diagram is taken for a node that the stepper added', async () => {
    const run = await start(
      nodes('task', 'a'),
      ...twins,
      nodes('exclusiveGateway', 't4'),
      nodes('task', 'b'),
      flows('s>t4>b'),
    );
    expect(openSteps(run)).toEqual(['a', 'a', 'b']);
  });

  test('nodes and flows are found without searching the lists', async () => {
    const empty = {
      definition: {},
      processes: [],
      activities: [],
      sequenceFlows: [],
      dataObjects: [],
      messageFlows: [],
      associations: [],
    };
    const lists = Object.getPrototypeOf(deserialize(empty as never, () => {}));
    const searches = ['getActivityById', 'getInboundSequenceFlows', 'getOutboundSequenceFlows'].map(
      (method) => spyOn(lists, method),
    );
    expect(openSteps(await start(...chainOf(3)))).toEqual(['a']);
    for (const search of searches) expect(search).not.toHaveBeenCalled();
  });

  test('a route is computed once for all steps whose surroundings have its shape', async () => {
    const runs = spyOn(Activity.prototype, 'run');
    const chain = ids(50, 't');
    const handlers = { P: Object.fromEntries(chain.map((id) => [id, () => ({})])) };
    const xml = diagram(nodes('task', `${chain.join(' ')} last`), flows(`s>${chain.join('>')}>last`));
    expect(openSteps(await (await parleyOn(xml, { handlers })).start('P'))).toEqual(['last']);
    expect(runs).toHaveBeenCalledTimes(2);
  });

  test('a wide fork shares flows, and its steps open in the order of a narrow one', async () => {
    const takes = spyOn(Activity.prototype, '_getOutboundSequenceFlowById');
    const [first, second, third] = [ids(150, 'a'), ids(50, 'b'), ids(50, 'c')];
    const to = (targets: string[]) => flows(...targets.map((id) => `f>${id}`));
    const { open } = await start(
      nodes('parallelGateway', 'f'),
      nodes('exclusiveGateway', 'g'),
      nodes('task', [...first, ...second, ...third, 'far'].join(' ')),
      flows('s>f', 'g>far'),
      to([...first, 'g', ...second]),
      '<sequenceFlow id="twin" sourceRef="f" targetRef="b7"/>',
      to(third),
    );
    expect(open.map(({ element }) => element)).toEqual([...first, ...second, ...third, 'far', 'b7']);
    expect(takes.mock.calls.length).toBeLessThan(120);
  });

  test('a chain of 2,000 gateways fits in a heap of 100 MB', async () => {
    const env = { NODE_OPTIONS: '--max-old-space-size=100' };
    const { stdout, status } = await launch(['start', '-', '--json'], {
      env,
      input: diagram(...chainOf(2000)),
    }).ended;
    expect(status).toBe(3);
    expect(openSteps(JSON.parse(stdout))).toEqual(['a']);
  });

  test('a token leaves any kind of step, and its text is not evaluated', async () => {
    const kinds = [
      'task',
      'userTask',
      'serviceTask',
      'scriptTask',
      'businessRuleTask',
      'sendTask',
      'manualTask',
    ];
    const steps = kinds.map((kind) => `<${kind} id="${kind}" name="\${environment.fail()}"/>`);
    const handlers = { P: Object.fromEntries(kinds.map((kind) => [kind, () => ({ [kind]: '${true}' })])) };
    const parley = await parleyOn(
      diagram(...steps, nodes('endEvent', 'e'), flows(`s>${kinds.join('>')}>e`)),
      { handlers },
    );
    expect(await parley.start('P')).toMatchObject({ end: 'e', output: { scriptTask: '${true}' } });
  });
});

describe.each([true, false])('with remembered moves: %s', (rememberMoves) => {
  const start = async (...body: string[]) => {
    const parley = await parleyOn(diagram(...body), { rememberMoves });
    return { parley, run: await parley.start('P') };
  };

  test('a long chain of gateways does not overflow the stack', async () => {
    expect(openSteps((await start(...chainOf(1200))).run)).toEqual(['a']);
  });

  // A discard doubles at each fork that merges again, so without the cure 40 of those hang the program.
  test('a flow that is not taken sends nothing along', async () => {
    const discard = spyOn(SequenceFlow.prototype, 'discard');
    const { parley, run } = await start(
      nodes('exclusiveGateway', 'x m'),
      nodes('task', 'a b'),
      flows('s>x>a', 'x>m>b'),
    );
    expect(openSteps(await parley.complete(run.id, 'x', { choice: 'a' }))).toEqual(['a']);
    expect(discard).not.toHaveBeenCalled();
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
