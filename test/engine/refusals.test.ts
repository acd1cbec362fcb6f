import { describe, expect, test } from 'vitest';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

describe('an answer is refused and journalled, and the run stays as it was, if it', () => {
  const diagram = definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      nodes('parallelGateway', 'fork'),
      nodes('task', 'first task left right'),
      nodes('exclusiveGateway', 'gateway'),
      '<intermediateCatchEvent id="ready"><conditionalEventDefinition><condition>${ready}</condition></conditionalEventDefinition></intermediateCatchEvent>',
      flows('s>first>fork>task', 'fork>gateway>left', 'gateway>right', 'fork>ready'),
    ),
  );

  test.for([
    ['has the key of another answer', 'task', { key: 'once' }, 'KEY_REUSED'],
    ['chooses at a task', 'task', { choice: 'left' }, 'INVALID_CHOICE'],
    ['is an error with an output', 'task', { error: { code: 'X' }, output: {} }, 'INVALID_OUTPUT'],
    ['is an error at a gateway', 'gateway', { error: { code: 'X' } }, 'INVALID_OUTPUT'],
    ['says that a condition does not hold', 'ready', { choice: 'no' }, 'INVALID_CHOICE'],
  ] as const)('%s', async ([, request, answer, code]) => {
    const parley = await parleyOn(diagram);
    const { id, open } = await parley.complete((await parley.start('P')).id, 'first', { key: 'once' });
    await expect(parley.complete(id, request, answer)).rejects.toMatchObject({ code });
    expect((await parley.journal(id)).at(-1)).toMatchObject({ type: 'refused', code });
    expect((await parley.get(id)).open).toEqual(open);
  });
});

const onError = (id: string, host: string) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}"><errorEventDefinition/></boundaryEvent>`;

test.for([
  ['no flow out of an end event', `<endEvent id="e"/>${flows('a>e>b')}`],
  ['no flow into a boundary event', `${onError('x', 'a')}${flows('b>x')}`],
  ['the default to be one of its own flows', `<exclusiveGateway id="g" default="s_a"/>${flows('a>g>b')}`],
  [
    'no flows to or from a compensation activity',
    `<task id="undo" isForCompensation="true"/>${flows('a>undo')}`,
  ],
  [
    'an event sub-process to have one start event',
    '<subProcess id="sub" triggeredByEvent="true"><task id="in"/></subProcess>',
  ],
  [
    'the sub-process to have one plain start event',
    `<subProcess id="sub"><startEvent id="in"><signalEventDefinition/></startEvent></subProcess>${flows('a>sub')}`,
  ],
  [
    'activityRef to name an activity beside this event',
    `<subProcess id="sub"><task id="in"/></subProcess><endEvent id="e"><compensateEventDefinition activityRef="in"/></endEvent>${flows('a>sub>e')}`,
  ],
])('a diagram is refused where %s is expected', async ([expected, body]) => {
  const diagram = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', 'a b'), flows('s>a'), body),
  );
  await expect(parleyOn(diagram)).rejects.toThrow(`expected ${expected}`);
});
