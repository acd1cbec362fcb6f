import { deserialize, TypeResolver } from 'moddle-context-serializer';
import type { Flow, Node } from '../../model/model.ts';
import { passesThrough } from '../../model/traits.ts';
import { addTo } from '../../values/collections.ts';
import { engineType } from './surroundings.ts';

/**
 * The engine searches a node's flows for each that it takes, which makes a wide fork quadratic. So past this many,
 * neighbouring flows of a fork that lead to places of rest share one of the engine's.
 */
const mostFlowsApart = 100;

const parent = { id: 'process', type: 'bpmn:Process' };

/**
 * A process in bpmn-engine's form. Its ids are made up, so no text of the user's enters the engine. A node is
 * described when the engine first asks for it, which for most nodes of a large diagram is never.
 */
export class EngineSource {
  readonly context: object;
  /** The engine's flow that leaves the source, and the one that reaches the target; mostly the same. */
  readonly departures = new Map<Flow, string>();
  readonly arrivals = new Map<string, readonly Flow[]>();
  readonly #resolve: (definition: object) => void;
  readonly #ids = new Map<Node, string>();
  readonly #activities = new Map<string, { readonly definition: object; readonly node?: Node }>();
  readonly #inbound = new Map<string, object[]>();
  readonly #outbound = new Map<string, object[]>();
  #flowCount = 0;

  constructor(elements: object) {
    const resolve = TypeResolver(elements as never);
    const definition = { id: 'definitions', type: 'bpmn:Definitions' };
    const processes = [{ ...parent, parent: definition, behaviour: { isExecutable: true } }];
    const lists = { activities: [], sequenceFlows: [], associations: [], dataObjects: [], messageFlows: [] };
    this.#resolve = resolve as never;
    this.context = Object.assign(deserialize({ definition, processes, ...lists } as never, resolve), {
      getActivityById: (id: string) => this.#activities.get(id)?.definition,
      getInboundSequenceFlows: (id: string) => {
        const { node } = this.#activities.get(id)!;
        // The engine builds a node's inbound flows with it, but no token is ever handed to a place of rest.
        if (node && !passesThrough(node)) return [];
        for (const { source } of node?.incoming ?? []) this.#addFlowsFrom(source);
        return this.#inbound.get(id);
      },
      getOutboundSequenceFlows: (id: string) => {
        const { node } = this.#activities.get(id)!;
        if (node) this.#addFlowsFrom(node);
        return this.#outbound.get(id);
      },
    });
  }

  idOf(node: Node): string {
    if (!this.#ids.has(node)) this.#ids.set(node, this.#addActivity(engineType(node), node));
    return this.#ids.get(node)!;
  }

  #addFlowsFrom(node: Node): void {
    const sourceId = this.idOf(node);
    if (this.#outbound.has(sourceId)) return;
    const targets = new Set<Node>();
    let shared: Flow[] | undefined;
    for (const flow of node.outgoing) {
      const { target } = flow;
      const isTwin = targets.has(target);
      targets.add(target);
      const mayShare =
        node.type === 'parallel' && targets.size > mostFlowsApart && !isTwin && !passesThrough(target);
      if (mayShare && shared) {
        shared.push(flow);
        continue;
      }
      // bpmn-engine gives one token for two flows to the same target, so the twin goes by a node of its own.
      const via = isTwin ? this.#addActivity('bpmn:ExclusiveGateway') : undefined;
      const departure = this.#addFlow(sourceId, via ?? this.idOf(target));
      const carried = [flow];
      this.departures.set(flow, departure);
      this.arrivals.set(via ? this.#addFlow(via, this.idOf(target)) : departure, carried);
      shared = mayShare ? carried : undefined;
    }
  }

  #addActivity(type: string, node?: Node): string {
    const definition = { id: `n${this.#activities.size}`, type, parent, behaviour: {} };
    this.#resolve(definition);
    this.#activities.set(definition.id, { definition, node });
    return definition.id;
  }

  #addFlow(sourceId: string, targetId: string): string {
    const id = `f${this.#flowCount++}`;
    const definition = { id, type: 'bpmn:SequenceFlow', parent, sourceId, targetId, behaviour: {} };
    this.#resolve(definition);
    addTo(this.#outbound, sourceId, definition);
    addTo(this.#inbound, targetId, definition);
    return id;
  }
}
