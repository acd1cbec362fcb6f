import type { Context } from 'parley-bpmn';
import { explore } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { found, places } from '../check/findings.ts';
import { keyed } from '../messages/drawing.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import {
  boundary,
  catching,
  condition,
  event,
  message,
  P,
  refs,
  signal,
  throwing,
  timer,
} from './drawing.ts';

const [error, terminate] = ['<errorEventDefinition errorRef="err"/>', '<terminateEventDefinition/>'];
const parallel = 'parallelMultiple="true"';
const both = (triggers: string) => event('intermediateCatchEvent', 'c', triggers, parallel);
const mapping = (source: string, target: string) =>
  `<extensionElements xmlns:z="http://camunda.org/schema/zeebe/1.0"><z:ioMapping><z:output source="=${source}" target="${target}"/></z:ioMapping></extensionElements>`;

test('each trigger is a request under the id of the event', async () => {
  const parley = await parleyOn(
    P(catching('c', message() + signal + timer('Duration', '="PT1H"')), flows('s>c')),
  );
  const { id, open } = await parley.start('P');
  expect(open).toMatchObject([
    { element: 'c', message: 'Order placed' },
    { element: 'c', signal: 'Stop' },
    { element: 'c', kind: 'timer' },
  ]);
  const sent = { signal: 'Stop', payload: { n: 1 }, key: 'once' };
  expect(await parley.send(id, sent)).toMatchObject({ status: 'ended', output: { n: 1 } });
  expect(await parley.send(id, sent)).toMatchObject({ status: 'ended' });
});

test('one signal fires an event once, though two of its definitions name it', async () => {
  const parley = await parleyOn(P(catching('c', signal + signal), nodes('task', 'a'), flows('s>c>a')));
  const run = await parley.send((await parley.start('P')).id, { signal: 'Stop' });
  expect(run.open).toMatchObject([{ element: 'a' }]);
});

test('the mappings of a parallel multiple event see all its payloads', async () => {
  const parley = await parleyOn(P(both(mapping('a + b', 'sum') + message() + message('r')), flows('s>c')));
  const { id } = await parley.start('P');
  await parley.send(id, { message: 'r', payload: { a: 1 } });
  expect((await parley.send(id, { message: 'm', payload: { b: 2 } })).output).toEqual({ sum: 3 });
});

test('a parallel multiple event that never fires writes nothing', async () => {
  const waiting = event('boundaryEvent', 'b', message() + signal, `attachedToRef="a" ${parallel}`);
  const parley = await parleyOn(P(nodes('task', 'a'), waiting, flows('s>a')));
  const { id } = await parley.start('P');
  await parley.send(id, { message: 'm', payload: { cancelled: true } });
  expect((await parley.complete(id, 'a')).output).toEqual({});
});

test('a judge decides the condition among its triggers', async () => {
  const judges = { P: { c: () => 'yes' } };
  const parley = await parleyOn(P(both(condition('${ready}') + message()), flows('s>c')), { judges });
  const { id, open } = await parley.start('P');
  expect(open).toMatchObject([{ kind: 'message' }]);
  expect((await parley.send(id, { message: 'm' })).status).toBe('ended');
});

test('an event sub-process is started by any of its triggers, an error too', async () => {
  const sub = `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'on', message() + error)}<endEvent id="e"/>${flows('on>e')}</subProcess>`;
  const xml = P(nodes('task', 'a'), sub, flows('s>a'));
  const parley = await parleyOn(xml);
  const run = await parley.complete((await parley.start('P')).id, 'a', { error: { code: 'E1' } });
  expect(run).toMatchObject({ end: 'e', output: { on: { code: 'E1' } } });
  expect((await parley.send((await parley.start('P')).id, { message: 'm' })).end).toBe('e');
});

test('start stands for all the triggers of a start event', async () => {
  const start = event('startEvent', 's', message() + signal, parallel);
  const parley = await parleyOn(definitions(process('P', start, nodes('task', 'a'), flows('s>a')), refs));
  expect((await parley.start('P')).open).toMatchObject([{ element: 'a' }]);
});

test('publish starts a run by any trigger of its start event, and check says if that needs them all', async () => {
  const starting = (attributes: string) =>
    event('startEvent', 's', '<messageEventDefinition/><signalEventDefinition/>', attributes);
  const parley = await parleyOn(
    definitions(process('P', event('startEvent', 's', message() + signal)), refs),
  );
  await parley.publish({ message: 'Order placed' });
  await parley.publish({ signal: 'Stop' });
  expect((await parley.runs()).runs).toHaveLength(2);
  expect(places(await found('parallel-start', [starting(parallel)]))).toEqual(['warning s']);
  expect(await found('parallel-start', [starting('')])).toEqual([]);
});

test('each message of an event waits for its own correlation key', async () => {
  const waiting = process('P', both(message('paid') + message('packed')));
  const parley = await parleyOn(definitions(waiting, keyed('paid', '=order'), keyed('packed', '=parcel')));
  const { id } = await parley.start('P', { input: { order: 'o1', parcel: 'p1' } });
  await parley.publish({ message: 'packed', correlationKey: 'p1' });
  expect((await parley.get(id)).open).toMatchObject([{ message: 'paid', correlationKey: 'o1' }]);
  await parley.publish({ message: 'paid', correlationKey: 'o1' });
  expect((await parley.get(id)).status).toBe('ended');
});

test('the handler of a throw sends each message, and its outputs are mapped once', async () => {
  const sent: unknown[] = [];
  const handlers = { P: { t: ({ request }: Context) => void sent.push(request.message) } };
  const thrown = throwing('t', mapping('n + 1', 'n') + message() + signal + message('r'));
  const parley = await parleyOn(P(thrown, flows('s>t')), { handlers });
  expect((await parley.start('P', { input: { n: 0 } })).output).toEqual({ n: 1 });
  expect(sent).toEqual(['Order placed', 'Receipt']);
});

test('an end sends its message, writes one record, and terminates', async () => {
  const body = [nodes('task', 'a'), event('endEvent', 'e', terminate + message()), flows('s>a', 's>e')];
  const unbound = await parleyOn(P(...body));
  const { id, open } = await unbound.start('P');
  expect(open.map(({ element }) => element)).toEqual(['a', 'e']);
  expect(await unbound.complete(id, 'e')).toMatchObject({ status: 'ended', end: 'e' });

  let calls = 0;
  const bound = await parleyOn(P(...body), { handlers: { P: { e: () => ({ calls: ++calls }) } } });
  expect(await bound.start('P')).toMatchObject({ end: 'e', output: { calls: 1 } });
});

test('a message flow takes the message that its target waits for', async () => {
  const sender = process('P', throwing('t', message() + message('r')));
  const receiver = process('Q', event('startEvent', 'qs', message('r')), nodes('task', 'q'), flows('qs>q'));
  const drawn =
    '<collaboration id="pools"><messageFlow id="f" sourceRef="t" targetRef="qs"/></collaboration>';
  const parley = await parleyOn(definitions(drawn, sender, receiver, refs));
  const { id, open } = await parley.start('P');
  expect(open).toMatchObject([{ element: 't', message: 'Order placed' }]);
  expect((await parley.complete(id, 't')).open).toMatchObject([{ element: 'q' }]);
});

test.for([
  [throwing('x', `<linkEventDefinition name="L"/>${signal}`), 'a link definition to be'],
  [boundary('x', 'a', `<compensateEventDefinition/>${signal}`), 'a compensate definition to be'],
  [event('boundaryEvent', 'x', error + signal, `attachedToRef="a" ${parallel}`), 'wait for each other'],
  [catching('x', signal + error), 'error intermediateCatchEvent is not supported'],
  [catching('x', signal.repeat(101)), 'the limit of 100 definitions'],
  [
    `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'x', signal + error, 'isInterrupting="false"')}</subProcess>`,
    'that an error starts to interrupt',
  ],
] as const)('definitions that cannot go together are refused: %#', async ([drawn, problem]) => {
  await expect(parleyOn(P(nodes('task', 'a'), drawn))).rejects.toThrow(problem);
});

test('check reads each definition', async () => {
  expect(
    places(await found('feel-syntax', [catching('c', timer('Date', '=1 +') + condition('2 +'))])),
  ).toEqual(['error c', 'error c']);
});

test('explore makes a condition true and throws an error, among other triggers', async () => {
  const body = [nodes('task', 'a b'), nodes('endEvent', 'done caught'), both(condition('n = 3') + message())];
  const xml = P(
    ...body,
    boundary('x', 'b', error + timer('Duration', 'P1D')),
    flows('s>a>c>b>done', 'x>caught'),
  );
  const { ends } = await explore('P', { diagrams: [scratch({ 'p.bpmn': xml })] });
  expect(ends.map(({ end }) => end!).sort()).toEqual(['caught', 'done']);
  expect(ends.flatMap(({ moves }) => moves).some(({ error }) => error?.code === 'E1')).toBe(true);
});
