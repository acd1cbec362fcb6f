import { addTo } from '../values/collections.ts';
import { maxMessageRoutes } from '../values/limits.ts';
import { foldName, show } from '../values/wording.ts';
import type { Element } from './element.ts';
import { partsOf } from './event-parts.ts';
import type { Flow, Node, Scope } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { catchesMessage, isActivity, sendsMessage } from './traits.ts';

type Nodes = ReadonlyMap<Element, Node>;

/** Joins nodes that belong together without a sequence flow between them. */
export function connect(nodes: Nodes, parsed: ParsedFile): void {
  attachBoundaries(nodes, parsed);
  joinLinks(nodes, parsed);
  routeMessages(nodes, parsed);
}

function attachBoundaries(nodes: Nodes, parsed: ParsedFile): void {
  const associated = new Map<Element | undefined, Node>();
  for (const container of [...(parsed.root.rootElements ?? []), ...nodes.keys()]) {
    for (const { sourceRef, targetRef } of container.artifacts ?? []) {
      const target = targetRef && nodes.get(targetRef);
      if (target) associated.set(sourceRef, target);
    }
  }
  for (const [element, node] of nodes) {
    if (node.type !== 'boundary') continue;
    const host = element.attachedToRef && nodes.get(element.attachedToRef);
    if (host?.scope !== node.scope || !isActivity(host) || host.isEventSubProcess) {
      parsed.fault(
        element,
        'expected the boundary event to be attached to a task, call or sub-process beside it.',
      );
    } else if (node.event?.type !== 'compensate') {
      host.boundaries.push(node);
    } else if (associated.get(element)?.isForCompensation) {
      host.compensation = node.compensation = associated.get(element);
    } else {
      parsed.fault(
        element,
        'expected an association from this event to an activity that is marked for compensation.',
      );
    }
  }
}

function joinLinks(nodes: Nodes, parsed: ParsedFile): void {
  const linkName = ({ event }: Node): string | undefined =>
    event?.type === 'link' ? foldName(event.name) : undefined;
  const catches = [...nodes.values()].filter((node) => node.type === 'catch' && node.event?.type === 'link');
  const byScope = new Map<Scope, Map<string, Node[]>>();
  for (const node of catches) {
    if (!byScope.has(node.scope)) byScope.set(node.scope, new Map());
    addTo(byScope.get(node.scope)!, linkName(node)!, node);
  }
  for (const [element, source] of nodes) {
    if (source.type !== 'throw' || source.event?.type !== 'link') continue;
    const targets = byScope.get(source.scope)?.get(linkName(source)!) ?? [];
    const [target] = targets;
    if (target === undefined || targets.length > 1) {
      const hint = target
        ? ''
        : parsed.didYouMean(source.event.name, () => catches.map((node) => linkName(node)!));
      parsed.fault(
        element,
        `expected one link catch event named ${show(source.event.name)} beside it, but found ${targets.length}.${hint}`,
      );
      continue;
    }
    const id = `${source.id}>${target.id}`;
    const flow: Flow = {
      id,
      name: '',
      line: source.line,
      source,
      target,
      condition: undefined,
      isDefault: false,
      isLink: true,
    };
    source.outgoing.push(flow);
    target.incoming.push(flow);
  }
}

/** By message flow where one is drawn; otherwise to whatever in the file catches the same message. */
function routeMessages(nodes: Nodes, parsed: ParsedFile): void {
  const catchers = new Map<string, Node[]>();
  for (const node of [...nodes.values()].flatMap(partsOf)) {
    const message = catchesMessage(node) ? messageIdOf(node) : undefined;
    if (message !== undefined) addTo(catchers, message, node);
  }
  let routes = 0;
  const catchersOf = (message: string | undefined, sender: Element): Node[] => {
    if (routes > maxMessageRoutes) return [];
    const found = catchers.get(message ?? '') ?? [];
    if ((routes += found.length) > maxMessageRoutes) {
      const problem = `the file has more than the limit of ${maxMessageRoutes} pairs of a sender and a catch of its message.`;
      parsed.fault(sender, problem, 'LIMIT_EXCEEDED');
    }
    return found;
  };
  const drawn = new Set<Node>();
  for (const flow of (parsed.root.rootElements ?? []).flatMap(({ messageFlows }) => messageFlows ?? [])) {
    const [source, target] = [flow.sourceRef, flow.targetRef].map((end) => end && nodes.get(end));
    const pool = parsed.idOf(flow.targetRef?.processRef);
    const carried = parsed.idOf(flow.messageRef);
    const caught = target ? partsOf(target).map(messageIdOf) : [];
    for (const sender of source ? partsFor(source, carried === undefined ? caught : [carried]) : []) {
      drawn.add(sender);
      const message = carried ?? messageIdOf(sender);
      const targets = target
        ? partsFor(target, [message])
        : catchersOf(message, flow).filter(({ process }) => process.id === pool);
      for (const node of targets)
        if (catchesMessage(node) || node.type === 'start') sender.recipients.push(node);
    }
  }
  for (const [element, node] of nodes) {
    for (const sender of partsOf(node).filter((part) => sendsMessage(part) && !drawn.has(part))) {
      for (const other of catchersOf(messageIdOf(sender), element)) {
        // A process does not begin again because it sent the message that starts it.
        if (other.type !== 'start' || other.scope !== node.process.scope) sender.recipients.push(other);
      }
    }
  }
}

function messageIdOf({ event }: Node): string | undefined {
  return event?.type === 'message' ? event.id : undefined;
}

/** At an event with several definitions, a message flow is for those that name its message, or else for any message. */
function partsFor(node: Node, messages: readonly (string | undefined)[]): readonly Node[] {
  const parts = partsOf(node);
  const any = parts.filter(({ event }) => event?.type === 'message');
  const named = any.filter((part) => messageIdOf(part) !== undefined && messages.includes(messageIdOf(part)));
  return [named, any].find(({ length }) => length > 0) ?? parts.slice(0, 1);
}
