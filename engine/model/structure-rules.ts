import { show } from '../values/wording.ts';
import type { Element } from './element.ts';
import { checkParts, isThrowing, partsOf } from './event-parts.ts';
import { codeExpressionOf, hasInputs } from './mappings.ts';
import type { Node } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { checkAdHoc } from './read-ad-hoc.ts';
import { compensates, compensationIn, isDecidingGateway, usualStart } from './traits.ts';

/** Refuses shapes to which the standard gives no meaning, since any way to run them would be a guess. */
export function checkStructure(element: Element, node: Node, parsed: ParsedFile): void {
  const fault = (message: string): void => parsed.fault(element, message);
  const { type, body, incoming, outgoing } = node;

  if (type === 'end' && outgoing.length > 0) fault('expected no flow out of an end event.');
  if (type === 'boundary' && incoming.length > 0) fault('expected no flow into a boundary event.');
  if (element.default && !parsed.hasFault(element.default) && !outgoing.some(({ isDefault }) => isDefault)) {
    fault(
      `expected the default to be one of its own flows, but found ${show(parsed.idOf(element.default))}.`,
    );
  }
  if ((type === 'parallel' || type === 'eventBasedGateway') && outgoing.some(({ condition }) => condition)) {
    fault(`expected no conditions on the flows of a ${node.tag}. Use an exclusive or inclusive gateway.`);
  }
  if ((node.isEventSubProcess || node.isForCompensation) && incoming.length + outgoing.length > 0) {
    fault(
      `expected no flows to or from ${node.isEventSubProcess ? 'an event sub-process' : 'a compensation activity'}.`,
    );
  }
  if (node.isForCompensation && node.boundaries.length > 0) {
    parsed.unsupported(
      element,
      'a boundary event on a compensation activity',
      'Put it inside a sub-process.',
    );
  }
  if (body && node.isEventSubProcess && (body.starts.length !== 1 || node.loop)) {
    fault(`expected an event sub-process to have one start event and no loop; it has ${body.starts.length}.`);
  }
  if (compensates(node)) {
    const first = node.parent?.compensation ?? compensationIn(node.scope)!;
    const owner = (node.parent ?? node.process).id;
    if (first !== node)
      fault(
        `expected one way to compensate ${owner}, but ${first.id} compensates it too. Remove one of them.`,
      );
  }
  if (body && !node.isEventSubProcess && body.starts.length > 0) {
    const start = usualStart(body);
    if (start === undefined || start.event) fault('expected the sub-process to have one plain start event.');
  }
  if (node.decision && !isDecidingGateway(type) && type !== 'task') {
    fault('expected a decision only on a task, an exclusive gateway or an inclusive gateway.');
  }
  checkAdHoc(element, node, parsed);
  checkParts(element, node, parsed);
  for (const part of partsOf(node)) checkEvent(part, fault);
  if (hasInputs(node) && incoming.some(({ source }) => source.type === 'eventBasedGateway'))
    parsed.remark(
      element,
      'behind an event-based gateway, its input mappings are ignored. Put them on an earlier step.',
    );
  for (const { target } of type === 'eventBasedGateway' ? outgoing : []) {
    const waits =
      target.type === 'catch' ? target.event && target.event.type !== 'link' : target.tag === 'receiveTask';
    if (
      !waits ||
      target.loop ||
      target.startQuantity > 1 ||
      target.boundaries.length > 0 ||
      target.preconditions.some(({ file }) => file)
    ) {
      fault(
        `expected each flow to lead to a catch event or a plain receive task, but one leads to ${target.id}.`,
      );
    }
  }
}

function checkEvent(node: Node, fault: (message: string) => void): void {
  const { type, event } = node;
  const code = codeExpressionOf(node);
  if (code && !isThrowing(node)) {
    fault(
      `expected an event that catches to have a fixed code, or none to catch all, but found the expression ${show(code.text)}.`,
    );
  }
  if (
    event?.type === 'compensate' &&
    event.activity !== undefined &&
    type !== 'boundary' &&
    type !== 'start'
  ) {
    const activity = node.process.nodes.get(event.activity);
    const outer = node.parent?.isEventSubProcess ? node.parent.scope : undefined;
    if (activity === undefined || (activity.scope !== node.scope && activity.scope !== outer)) {
      fault(`expected activityRef to name an activity beside this event, but found ${show(event.activity)}.`);
    }
  }
}
