import { deserialize, TypeResolver } from 'moddle-context-serializer';
import type { Flow, Node, Process } from '../../model/model.ts';
import { groupBy } from '../../values/collections.ts';
import { engineType } from './surroundings.ts';

/** A process in bpmn-engine's form. Its ids are made up, so no text of the user's enters the engine. */
export interface EngineSource {
  readonly context: object;
  readonly activityIds: ReadonlyMap<Node, string>;
  /** The engine's flow that leaves the source, and the one that reaches the target; mostly the same. */
  readonly departures: ReadonlyMap<Flow, string>;
  readonly arrivals: ReadonlyMap<string, Flow>;
}

interface FlowDefinition {
  readonly id: string;
  readonly sourceId: string;
  readonly targetId: string;
}

const parent = { id: 'process', type: 'bpmn:Process' };

export function engineSource(process: Process, elements: object): EngineSource {
  const nodes = [...process.nodes.values()];
  const activityIds = new Map(nodes.map((node, index) => [node, `n${index}`]));
  const activities = nodes.map((node) => ({
    id: activityIds.get(node)!,
    type: engineType(node),
    parent,
    behaviour: {},
  }));
  const sequenceFlows: FlowDefinition[] = [];
  const departures = new Map<Flow, string>();
  const arrivals = new Map<string, Flow>();
  const addFlow = (sourceId: string, targetId: string): string => {
    const flow = {
      id: `f${sequenceFlows.length}`,
      type: 'bpmn:SequenceFlow',
      parent,
      sourceId,
      targetId,
      behaviour: {},
    };
    sequenceFlows.push(flow);
    return flow.id;
  };

  for (const node of nodes) {
    const targets = new Set<Node>();
    for (const flow of node.outgoing) {
      const [sourceId, targetId] = [activityIds.get(node)!, activityIds.get(flow.target)!];
      // bpmn-engine gives one token for two flows to the same target, so the twin goes by a node of its own.
      const via = targets.has(flow.target) ? `t${activities.length}` : undefined;
      if (via) activities.push({ id: via, type: 'bpmn:ExclusiveGateway', parent, behaviour: {} });
      const departure = addFlow(sourceId, via ?? targetId);
      departures.set(flow, departure);
      arrivals.set(via ? addFlow(via, targetId) : departure, flow);
      targets.add(flow.target);
    }
  }

  const definition = { id: 'definitions', type: 'bpmn:Definitions' };
  const processes = [{ ...parent, parent: definition, behaviour: { isExecutable: true } }];
  const plain = {
    definition,
    processes,
    activities,
    sequenceFlows,
    associations: [],
    dataObjects: [],
    messageFlows: [],
  };
  const context = deserialize(plain as never, TypeResolver(elements as never));

  // The serializer searches its lists on every look-up, which makes a long diagram quadratic.
  const byId = new Map(activities.map((activity) => [activity.id, activity]));
  // The engine builds a node's inbound flows with it, but no token is ever handed to a place of rest.
  const delivered = sequenceFlows.filter(({ targetId }) => byId.get(targetId)!.type !== 'bpmn:Task');
  const inbound = groupBy(delivered, ({ targetId }) => targetId);
  const outbound = groupBy(sequenceFlows, ({ sourceId }) => sourceId);
  Object.assign(context, {
    getActivityById: (id: string) => byId.get(id),
    getInboundSequenceFlows: (id: string) => inbound.get(id),
    getOutboundSequenceFlows: (id: string) => outbound.get(id),
  });
  return { context, activityIds, departures, arrivals };
}
