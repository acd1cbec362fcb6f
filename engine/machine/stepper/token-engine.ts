// bpmn-engine is given only the bare graph, because it runs tasks its own way and refuses elements that it does not
// know. The changes to its flows and nodes, here and in engine-source.ts, go through its type resolver and lean on
// undocumented behaviour. So its version and that of bpmn-elements are pinned.

import * as elements from 'bpmn-elements';
import { Engine } from 'bpmn-engine';
import type { Flow, Node } from '../../model/model.ts';
import { passesThrough } from '../../model/traits.ts';
import { EngineSource } from './engine-source.ts';
import { mostNodesPassed } from './surroundings.ts';

/** What came of one token leaving a node. */
export interface Passage {
  /** The flows by which tokens came to rest, in order. */
  readonly arrivals: readonly Flow[];
  /** Every flow that a token went along. */
  readonly taken: readonly Flow[];
}

// The parts of bpmn-elements that are used here; its own types are too loose to say more.
interface EngineActivity {
  activate(): void;
  run(content?: object): void;
}
interface EngineContext {
  getActivityById(id: string): EngineActivity;
  clone(): EngineContext;
}
interface EngineFlow {
  readonly id: string;
  readonly targetId: string;
  take(content?: object): void;
  discard(): void;
}

const SequenceFlow = elements.SequenceFlow as unknown as new (
  definition: object,
  context: object,
) => EngineFlow;

const quiet = { debug(): void {}, error(): void {}, warn(): void {} };

/** A cache size. The engine builds a node, at about 100 KB with its flows, when a token first comes near. */
const mostNodesBuilt = 200;

/** An instance of bpmn-engine, which carries a token from one place of rest to the next. */
export class TokenEngine {
  readonly #source: EngineSource;
  readonly #underWay: { readonly flow: EngineFlow; readonly deliver: () => void }[] = [];
  readonly #built = new Set<string>();
  #context!: EngineContext;

  static async load(): Promise<TokenEngine> {
    const loaded = new TokenEngine();
    const engine = new Engine({ sourceContext: loaded.#source.context, Logger: () => quiet } as never);
    const [definition] = (await engine.getDefinitions()) as unknown as { context: EngineContext }[];
    loaded.#context = definition!.context;
    return loaded;
  }

  private constructor() {
    const underWay = this.#underWay;
    class QueuedFlow extends SequenceFlow {
      /** Queued, so that nearer steps open first. By itself the engine follows one flow to its end before the next. */
      override take(content?: object): void {
        underWay.push({ flow: this, deliver: () => super.take(content) });
      }
      /** A flow not taken carries nothing. By itself the engine sends a discard, which spreads exponentially. */
      override discard(): void {}
    }
    this.#source = new EngineSource({ ...elements, SequenceFlow: QueuedFlow });
  }

  /** Sends a token out of `node`, along `flows` or else wherever the engine takes it. */
  move(node: Node, flows: readonly Flow[] | undefined): Passage {
    const { departures } = this.#source;
    if (this.#built.size > mostNodesBuilt) {
      this.#context = this.#context.clone();
      this.#built.clear();
    }
    // Building the node has its flows described, so it comes first.
    const activity = this.#activity(this.#source.idOf(node));
    const chosen = new Set(flows);
    const outbound =
      flows &&
      node.outgoing.map((flow) => ({
        id: departures.get(flow),
        action: chosen.has(flow) ? 'take' : 'discard',
      }));
    activity.run({ outbound });

    const arrivals: Flow[] = [];
    const taken: Flow[] = [];
    const passed = new Set([node]);
    for (const { flow: engineFlow, deliver } of this.#underWay) {
      const carried = this.#source.arrivals.get(engineFlow.id);
      if (carried) {
        const { target } = carried[0]!;
        for (const flow of carried) taken.push(flow);
        // A second token at the same node rests there, so a move ends even in a circle of gateways.
        if (!passesThrough(target) || passed.has(target) || passed.size > mostNodesPassed) {
          for (const flow of carried) arrivals.push(flow);
          continue;
        }
        passed.add(target);
      }
      this.#activity(engineFlow.targetId).activate();
      deliver();
    }
    this.#underWay.length = 0;
    return { arrivals, taken };
  }

  #activity(id: string): EngineActivity {
    this.#built.add(id);
    return this.#context.getActivityById(id);
  }
}
