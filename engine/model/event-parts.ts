// An event with several definitions gets a node for each: a copy of the drawn one, with its id and its flows, and
// with that one definition. Requests are opened for these parts, so what handles one trigger need not know of others.

import type { Element } from './element.ts';
import type { Event, Node } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';

/** The nodes that have the element's event definitions: its parts, or else itself. */
export function partsOf(node: Node): readonly Node[] {
  return node.event?.type === 'multiple' ? node.event.parts : [node];
}

/** The node that the process lists. */
export function drawnNode(node: Node): Node {
  return node.partOf ?? node;
}

export function hasEvent(node: Node, type: Event['type']): boolean {
  return partsOf(node).some(({ event }) => event?.type === type);
}

export function isThrowing({ type }: Node): boolean {
  return type === 'throw' || type === 'end';
}

/** Whether it is one of several triggers that all have to come. */
export function isParallelPart({ partOf }: Node): boolean {
  return partOf?.event?.type === 'multiple' && partOf.event.isParallel;
}

/** The parts of a start event of which each begins a run by itself. */
export function triggersOf(start: Node): Node[] {
  return partsOf(start).filter((part) => !isParallelPart(part));
}

/** Of a throw or end event: what is thrown after this part. */
export function nextPartOf(node: Node): Node | undefined {
  if (node.partOf === undefined || !isThrowing(node)) return undefined;
  const parts = partsOf(node.partOf);
  return parts[parts.indexOf(node) + 1];
}

/** Whatever may take the token away comes last, so that the rest has been thrown by then. */
const throwingOrder: readonly Event['type'][] = [
  'message',
  'signal',
  'compensate',
  'escalation',
  'error',
  'terminate',
];

/** Gives an event with several definitions its parts. */
export function addParts(node: Node): void {
  if (node.event?.type !== 'multiple') return;
  const { definitions, parts } = node.event;
  const rank = ({ type }: Event): number => throwingOrder.indexOf(type);
  const events = isThrowing(node)
    ? definitions.toSorted((one, other) => rank(one) - rank(other))
    : definitions;
  // A throw maps its outputs once, when its messages have been sent.
  const mapping = events.findLast(({ type }) => type === 'message') ?? events[0];
  for (const event of events) {
    const mappings = !isThrowing(node) || event === mapping ? node.mappings : undefined;
    const interrupting = node.interrupting || event.type === 'error';
    parts.push({ ...node, event, partOf: node, recipients: [], mappings, interrupting });
  }
}

/** Refuses definitions that cannot go together. */
export function checkParts(element: Element, node: Node, parsed: ParsedFile): void {
  if (node.event?.type !== 'multiple') return;
  const types = node.event.definitions.map(({ type }) => type);
  const alone: readonly Event['type'][] = isThrowing(node) ? ['link'] : ['link', 'compensate'];
  const loner = types.find((type) => alone.includes(type));
  const unwaited = types.find((type) => type === 'error' || type === 'escalation');
  const endings = types.filter((type) => type === 'error' || type === 'terminate');
  const fault = (problem: string): void => parsed.fault(element, `${problem} Draw one event for each.`);
  if (loner) {
    fault(`expected a ${loner} definition to be the event's only one, but it has ${types.length}.`);
  } else if (isThrowing(node) && endings.length > 1) {
    fault('expected at most one error or terminate definition, as the first ends the path.');
  } else if (node.event.isParallel && unwaited) {
    fault(
      `expected only triggers that can wait for each other in a parallelMultiple event, but found an ${unwaited}.`,
    );
  } else if (node.type === 'start' && !node.interrupting && types.includes('error')) {
    fault('expected an event sub-process that an error starts to interrupt, but isInterrupting is "false".');
  }
}
