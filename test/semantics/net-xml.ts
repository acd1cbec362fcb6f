import { definitions, process } from '../support/diagram.ts';
import type { Loop, Net, Vertex } from './net.ts';

const tags = {
  start: 'startEvent',
  task: 'task',
  xor: 'exclusiveGateway',
  and: 'parallelGateway',
  or: 'inclusiveGateway',
  end: 'endEvent',
  terminate: 'endEvent',
  error: 'endEvent',
  escalate: 'intermediateThrowEvent',
  compensate: 'intermediateThrowEvent',
  sub: 'subProcess',
  eventSub: 'subProcess',
  call: 'callActivity',
  boundary: 'boundaryEvent',
};

function element(
  tag: string,
  attributes: Record<string, string | number | boolean | undefined>,
  content = '',
) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${tag}${given.map(([name, value]) => ` ${name}="${value}"`).join('')}>${content}</${tag}>`;
}

function loopXml(loop: Loop) {
  if (loop.type === 'standard')
    return element('standardLoopCharacteristics', { testBefore: loop.testBefore, loopMaximum: loop.maximum });
  const condition = loop.hasCondition ? '<completionCondition>${enough}</completionCondition>' : '';
  const content = `<loopCardinality>${loop.count}</loopCardinality>${condition}`;
  return element('multiInstanceLoopCharacteristics', { isSequential: loop.sequential }, content);
}

function definitionOf({ kind, catches, activity, waits }: Vertex) {
  if (kind === 'compensate')
    return element('compensateEventDefinition', { activityRef: activity, waitForCompletion: waits });
  const type = kind === 'escalate' ? 'escalation' : kind === 'terminate' || kind === 'error' ? kind : catches;
  return type ? `<${type}EventDefinition/>` : '';
}

export function netToXml(net: Net) {
  const callees: string[] = [];

  function draw(vertex: Vertex, owner: Vertex | undefined, isForCompensation?: true): string {
    const { id, kind, inner, loop, handler, host, interrupts, startQuantity, completionQuantity } = vertex;
    if (kind === 'start' && owner?.kind === 'eventSub')
      return element(tags.start, { id, isInterrupting: owner.interrupts }, definitionOf(owner));
    if (kind === 'eventSub')
      return element(tags.eventSub, { id, triggeredByEvent: true }, body(inner!, vertex));
    if (kind === 'boundary')
      return element(
        tags.boundary,
        { id, attachedToRef: host, cancelActivity: interrupts },
        definitionOf(vertex),
      );
    if (kind === 'call') callees.push(process(`p_${id}`, body(inner!)));
    const calledElement = kind === 'call' ? `p_${id}` : undefined;
    const content = (loop ? loopXml(loop) : '') + (kind === 'sub' ? body(inner!) : definitionOf(vertex));
    const drawn = element(
      tags[kind],
      { id, calledElement, isForCompensation, startQuantity, completionQuantity },
      content,
    );
    if (handler === undefined) return drawn;
    return [
      drawn,
      element(tags.boundary, { id: `${id}undo`, attachedToRef: id }, '<compensateEventDefinition/>'),
      draw(handler, undefined, true),
      element('association', { sourceRef: `${id}undo`, targetRef: handler.id }),
    ].join('\n');
  }

  const body = ({ vertices, edges }: Net, owner?: Vertex): string =>
    [
      ...vertices.map((vertex) => draw(vertex, owner)),
      ...edges.map(({ id, from, to }) => `<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}"/>`),
    ].join('\n');

  const main = process('main', body(net));
  return definitions(main, ...callees);
}
