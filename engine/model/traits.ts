import { drawnNode, hasEvent, isThrowing, partsOf } from './event-parts.ts';
import type { Event, Expression, Node, Process, Scope } from './model.ts';

export function catchesMessage(node: Node): boolean {
  return (
    node.event?.type === 'message' && (node.type === 'task' ? node.tag === 'receiveTask' : !isThrowing(node))
  );
}

export function sendsMessage(node: Node): boolean {
  return node.event?.type === 'message' && !catchesMessage(node);
}

/** What a sender can call the message or signal that a node waits for; the best name first. */
export function namesOfEvent({ event, name, id }: Node): string[] {
  const isNamed = (event?.type === 'message' || event?.type === 'signal') && event.id !== undefined;
  return isNamed ? [event.name ?? event.id, event.id] : [name, id];
}

export function addressOf({ event }: Node): (Event & { type: 'message' | 'signal' })['address'] {
  return event?.type === 'message' ? event.address : undefined;
}

export function addressExpressionsOf(node: Node): Expression[] {
  return partsOf(node).flatMap((part) => Object.values(addressOf(part) ?? {}));
}

/** Whether a `choice` request opens before a token leaves it. */
export function choosesFlows({ type, outgoing }: Node): boolean {
  if (type === 'parallel' || type === 'eventBasedGateway') return false;
  return (isDecidingGateway(type) && outgoing.length > 1) || outgoing.some(({ condition }) => condition);
}

export function isActivity({ type }: Node): boolean {
  return type === 'task' || type === 'call' || type === 'subProcess';
}

export function isDecidingGateway(type: Node['type']): boolean {
  return type === 'exclusive' || type === 'inclusive';
}

/** Whether a token that arrives may have to wait for others. */
export function isJoin({ type, incoming, startQuantity }: Node): boolean {
  if (startQuantity > 1) return incoming.length > 0;
  return (type === 'parallel' || type === 'inclusive') && incoming.length > 1;
}

/** Whether it is an end of the process itself, and so writes the record. */
export function writesRecord(node: Node): boolean {
  const { type, parent } = node;
  if (type !== 'end' || hasEvent(drawnNode(node), 'error')) return false;
  return (
    parent === undefined ||
    (parent.isEventSubProcess &&
      !parent.parent &&
      !compensates(parent) &&
      parent.body!.starts[0]?.interrupting === true)
  );
}

/** Whether it is an event sub-process that undoes the scope around it, once that has completed. */
export function compensates({ isEventSubProcess, body }: Node): boolean {
  return isEventSubProcess && body?.starts[0]?.event?.type === 'compensate';
}

export function compensationIn({ eventSubProcesses }: Scope): Node | undefined {
  return eventSubProcesses.find(compensates);
}

/** Whether a token needs nothing to get past it, so that bpmn-engine takes it straight on. */
export function passesThrough(node: Node): boolean {
  if (node.preconditions.length > 0 || node.recipients.length > 0 || choosesFlows(node) || isJoin(node))
    return false;
  if (node.mappings) return false;
  if (node.type === 'throw' || node.type === 'catch')
    return node.event === undefined || node.event.type === 'link';
  return node.type === 'start' || node.type === 'parallel' || isDecidingGateway(node.type);
}

/** The start event at which a scope begins when none is named: its only one, or its only plain one. */
export function usualStart({ starts }: Scope): Node | undefined {
  const plain = starts.length === 1 ? starts : starts.filter(({ event }) => event === undefined);
  return plain.length === 1 ? plain[0] : undefined;
}

/** Where tokens are first put. Without start events, that is every node that nothing leads to. */
export function entriesOf(scope: Scope, start: Node | undefined = usualStart(scope)): readonly Node[] {
  if (start) return [start];
  return scope.nodes.filter(
    (node) =>
      node.incoming.length === 0 &&
      node.type !== 'boundary' &&
      node.event?.type !== 'link' &&
      !node.isEventSubProcess &&
      !node.isForCompensation,
  );
}

export function canBeCalled({ scope }: Process): boolean {
  return scope.starts.length === 0 || usualStart(scope) !== undefined;
}
