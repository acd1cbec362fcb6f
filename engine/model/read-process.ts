import { show } from '../values/wording.ts';
import { documentationOf, isChoreography, nameOf, tagOf, type Element } from './element.ts';
import { addParts } from './event-parts.ts';
import { remarkOnExtensions } from './extension-remarks.ts';
import { whyLoose } from './loose-flow.ts';
import type { Expression, Flow, Node, NodeType, Process, Scope } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { addChooser } from './read-ad-hoc.ts';
import { readEvent } from './read-event.ts';
import { flowConditions } from './read-expression.ts';
import { decisionOf, isAdvisory, outcomesOf, preconditionsOf, roleOf, skillsOf } from './read-extensions.ts';
import { readLoop } from './read-loop.ts';
import { readCall, readMappings, readScript } from './read-mappings.ts';
import { readPerformers } from './read-performers.ts';
import { readQuantity } from './read-quantity.ts';
import { shownExtensions } from './shown-extensions.ts';

/** The tag that is read as each type of node. Every kind of task, such as `userTask`, is a `task` too. */
const tags: Readonly<Record<Exclude<NodeType, 'chooser'>, string>> = {
  task: 'task',
  call: 'callActivity',
  subProcess: 'subProcess',
  start: 'startEvent',
  end: 'endEvent',
  catch: 'intermediateCatchEvent',
  throw: 'intermediateThrowEvent',
  boundary: 'boundaryEvent',
  exclusive: 'exclusiveGateway',
  inclusive: 'inclusiveGateway',
  parallel: 'parallelGateway',
  eventBasedGateway: 'eventBasedGateway',
};
const nodeTypes = new Map(Object.entries(tags).map(([type, tag]) => [tag, type as NodeType]));
nodeTypes.set('adHocSubProcess', 'subProcess');

/** The table of settings refuses these. Each is read as what is most like it, so that no other fault follows. */
const refusedAs: Readonly<Record<string, string>> = {
  complexGateway: tags.inclusive,
  transaction: tags.subProcess,
};

/** Reads processes into the model. `nodes` gains each element that became a node. */
export class ProcessReader {
  readonly nodes = new Map<Element, Node>();
  readonly #lanes = new Map<Element, Element>();
  readonly #parsed: ParsedFile;

  constructor(parsed: ParsedFile) {
    this.#parsed = parsed;
  }

  read(element: Element): Process {
    const parsed = this.#parsed;
    const id = parsed.idOf(element);
    if (id === '') parsed.fault(element, 'expected the process to have an id.');
    const process: Process = {
      id,
      name: nameOf(element) ?? id,
      file: parsed.file,
      line: parsed.lineOf(element),
      documentation: documentationOf(element),
      preconditions: [],
      scope: emptyScope(),
      nodes: new Map(),
      flows: new Map(),
      renewsFacts: false,
    };
    remarkOnExtensions(element, parsed);
    this.#readScope(element, process, undefined);
    for (const { check, before } of preconditionsOf(element, parsed)) {
      const holder = before === undefined ? process : process.nodes.get(before);
      if (holder) holder.preconditions.push(check);
      else {
        const hint = parsed.didYouMean(before!, () => process.nodes.keys());
        parsed.fault(
          element,
          `expected precondition ${show(check.id)} to come before a step of this process, but found ${show(before)}.${hint}`,
        );
      }
    }
    return process;
  }

  #readScope(container: Element, process: Process, parent: Node | undefined): void {
    for (const laneSet of container.laneSets ?? []) this.#readLanes(laneSet);
    const elements = container.flowElements ?? [];
    for (const element of elements) {
      if (element.$instanceOf('bpmn:FlowNode')) this.#readNode(element, process, parent);
    }
    const flows = elements.filter(({ $type }) => $type === 'bpmn:SequenceFlow');
    const conditionOf = flowConditions(flows, this.#parsed);
    for (const flow of flows) this.#readFlow(flow, process, parent?.body ?? process.scope, conditionOf(flow));
  }

  /** The innermost lane wins. */
  #readLanes(laneSet: Element): void {
    for (const lane of laneSet.lanes ?? []) {
      remarkOnExtensions(lane, this.#parsed);
      for (const element of lane.flowNodeRef ?? []) this.#lanes.set(element, lane);
      if (lane.childLaneSet) this.#readLanes(lane.childLaneSet);
    }
  }

  #readNode(element: Element, process: Process, parent: Node | undefined): void {
    const parsed = this.#parsed;
    const tag = tagOf(element);
    const type = this.#typeOf(element, refusedAs[tag] ?? tag);
    const id = parsed.idOf(element);
    if (id === '') return parsed.fault(element, `expected every ${tag} to have an id.`);
    // These separate the parts of a request's id, and XML allows none of them in an id.
    if (/[/:~]/.test(id)) parsed.fault(element, 'expected an id without "/", ":" or "~".');
    const scope = parent?.body ?? process.scope;
    const lane =
      this.#lanes.get(element) ?? (element.attachedToRef && this.#lanes.get(element.attachedToRef));
    const position = type === 'start' && parent?.isEventSubProcess ? 'eventStart' : type;
    const event = readEvent(element, position, parsed);
    const { callee, call } = (type === 'call' ? readCall(element, parsed) : undefined) ?? {};
    const node: Node = {
      id,
      name: nameOf(element) ?? id,
      type,
      tag,
      line: parsed.lineOf(element),
      process,
      scope,
      parent,
      documentation: documentationOf(element),
      lane: lane ? (nameOf(lane) ?? parsed.idOf(lane)) : parent?.lane,
      role:
        roleOf(element).ref ??
        (lane ? (roleOf(lane).ref ?? parsed.idOf(lane.partitionElementRef)) : parent?.role),
      hasCallersRole: lane ? roleOf(lane).variable === 'true' : parent?.hasCallersRole === true,
      skills: skillsOf(element),
      extensions: shownExtensions(element),
      outcomes: outcomesOf(element, parsed),
      performers: readPerformers(element, parsed),
      isAdvisory: isAdvisory(element),
      preconditions: preconditionsOf(element, parsed).map(({ check }) => check),
      incoming: [],
      outgoing: [],
      boundaries: [],
      recipients: [],
      event,
      partOf: undefined,
      interrupting: event?.type === 'error' || (element.cancelActivity ?? element.isInterrupting) !== false,
      loop: readLoop(element, parsed),
      startQuantity: readQuantity(element, 'startQuantity', parsed),
      completionQuantity: readQuantity(element, 'completionQuantity', parsed),
      callee,
      call,
      mappings: readMappings(element, parsed),
      script: readScript(element, parsed),
      decision: decisionOf(element, parsed),
      body: type === 'subProcess' ? emptyScope() : undefined,
      adHoc: undefined,
      isEventSubProcess: element.triggeredByEvent === true,
      isForCompensation: element.isForCompensation === true,
      compensation: undefined,
    };
    remarkOnExtensions(element, parsed);
    addParts(node);
    this.nodes.set(element, node);
    process.nodes.set(id, node);
    scope.nodes.push(node);
    if (node.decision && type !== 'task') process.renewsFacts = parsed.rules.renewsFacts;
    if (type === 'start') scope.starts.push(node);
    if (node.isEventSubProcess) scope.eventSubProcesses.push(node);
    if (node.body) this.#readScope(element, process, node);
    if (node.body && tag === 'adHocSubProcess') addChooser(element, node, parsed);
  }

  #typeOf(element: Element, tag: string): NodeType {
    const parsed = this.#parsed;
    // A collapsed sub-process with nothing in it is a step whose detail was not drawn.
    const isUndrawn =
      nodeTypes.get(tag) === 'subProcess' &&
      !element.triggeredByEvent &&
      !element.flowElements?.some((inner) => inner.$instanceOf('bpmn:FlowNode'));
    const type =
      element.$instanceOf('bpmn:Task') || isUndrawn || isChoreography(element) ? 'task' : nodeTypes.get(tag);
    if (type === undefined) parsed.unsupported(element, tag, 'Draw it as a task.');
    return type ?? 'task';
  }

  #readFlow(element: Element, process: Process, scope: Scope, condition: Expression | undefined): void {
    const parsed = this.#parsed;
    const [source, target] = [element.sourceRef, element.targetRef].map((end) => end && this.nodes.get(end));
    if (source?.scope !== scope || target?.scope !== scope) {
      // A reference to an id that the file lacks has its fault already.
      if (!parsed.hasFault(element)) parsed.fault(element, whyLoose(element, this.nodes, scope, parsed));
      return;
    }
    const flow: Flow = {
      id: parsed.idOf(element) || `${source.id}>${target.id}>${source.outgoing.length}`,
      name: nameOf(element) ?? '',
      line: parsed.lineOf(element),
      source,
      target,
      condition,
      isDefault: element.sourceRef!.default === element,
      isLink: false,
    };
    remarkOnExtensions(element, parsed);
    source.outgoing.push(flow);
    target.incoming.push(flow);
    process.flows.set(flow.id, flow);
  }
}

function emptyScope(): Scope {
  return { nodes: [], starts: [], eventSubProcesses: [], chooser: undefined };
}
