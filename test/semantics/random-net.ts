import { definitions, process } from '../support/diagram.ts';
import type { Edge, Kind, Net, Vertex } from './token-game.ts';

/** A whole number below `bound`, from a seed. */
export function dice(seed: number) {
  let state = seed * 2654435761 + 1;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/**
 * Unstructured: any node may lead to any other, backwards too. Only a task leads to a terminate or
 * error end, and to nothing else, since the standard leaves open who wins when they race.
 */
export function randomNet(roll: (bound: number) => number, prefix = 'n', depth = 0): Net {
  const kinds: Kind[] = [
    'task',
    'task',
    'task',
    'task',
    'xor',
    'xor',
    'and',
    'and',
    'or',
    'or',
    depth < 2 ? 'sub' : 'task',
  ];
  const steps = Array.from({ length: 2 + roll(depth ? 4 : 9) }, (_, index): Vertex => {
    const kind = kinds[roll(kinds.length)]!;
    const id = `${prefix}${index}`;
    return { id, kind, inner: kind === 'sub' ? randomNet(roll, `${id}_`, depth + 1) : undefined };
  });
  const start: Vertex = { id: `${prefix}start`, kind: 'start' };
  const end: Vertex = { id: `${prefix}end`, kind: 'end' };
  const vertices = [start, ...steps, end];
  const edges: Edge[] = [];
  const join = (from: Vertex, to: Vertex) =>
    edges.push({ id: `${prefix}f${edges.length}`, from: from.id, to: to.id });
  const ahead = (index: number) => steps[index + 1 + roll(3)] ?? end;

  join(start, steps[0]!);
  steps.forEach((step, index) => {
    if (step.kind === 'task' && roll(10) === 0) {
      const stop: Vertex = { id: `${step.id}stop`, kind: roll(2) ? 'terminate' : 'error' };
      vertices.push(stop);
      join(step, stop);
    } else {
      join(step, steps[index + 1] ?? end);
      const extra = step.kind === 'task' || step.kind === 'sub' ? Number(roll(6) === 0) : roll(3);
      for (let count = 0; count < extra; count++)
        join(step, step.kind !== 'and' && roll(4) === 0 ? steps[roll(index + 1)]! : ahead(index));
    }
    for (const catches of step.kind === 'task' || step.kind === 'sub'
      ? (['message', 'error'] as const)
      : []) {
      if (roll(4) > 0) continue;
      const boundary: Vertex = {
        id: `${step.id}${catches}`,
        kind: 'boundary',
        host: step.id,
        catches,
        interrupts: catches === 'error' || roll(2) === 0,
      };
      vertices.push(boundary);
      join(boundary, ahead(index));
    }
  });
  return { vertices, edges };
}

const tags = {
  start: 'startEvent',
  task: 'task',
  xor: 'exclusiveGateway',
  and: 'parallelGateway',
  or: 'inclusiveGateway',
  end: 'endEvent',
};

/** With `asCalls`, each sub-process is drawn as a call, which has to behave the same. */
export function netToXml(net: Net, asCalls: boolean) {
  const roots: string[] = [];
  const draw = ({ id, kind, inner, host, catches, interrupts }: Vertex): string => {
    if (kind === 'terminate' || kind === 'error')
      return `<endEvent id="${id}"><${kind}EventDefinition/></endEvent>`;
    if (kind === 'boundary') {
      if (catches === 'message') roots.push(`<message id="m_${id}" name="${id}"/>`);
      const definition =
        catches === 'error' ? '<errorEventDefinition/>' : `<messageEventDefinition messageRef="m_${id}"/>`;
      return `<boundaryEvent id="${id}" attachedToRef="${host}" cancelActivity="${interrupts}">${definition}</boundaryEvent>`;
    }
    if (kind !== 'sub') return `<${tags[kind]} id="${id}"/>`;
    if (!asCalls) return `<subProcess id="${id}">${body(inner!)}</subProcess>`;
    roots.push(process(`p_${id}`, body(inner!)));
    return `<callActivity id="${id}" calledElement="p_${id}"/>`;
  };
  const body = ({ vertices, edges }: Net): string =>
    [
      ...vertices.map(draw),
      ...edges.map(({ id, from, to }) => `<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}"/>`),
    ].join('\n');
  const main = process('main', body(net));
  return definitions(main, ...roots);
}
