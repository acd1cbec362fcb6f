import type { Flow, Node, Process, Scope } from '../../model/model.ts';

type Part = Process | Scope | Node | Flow;

/** How the diagrams that a run is on relate to the edited ones. */
export interface Edit {
  readonly before: readonly Process[];
  readonly after: readonly Process[];
  /** What an element or flow is called in a process of `after`. */
  renamed(process: Process, id: string): string;
  /** What a request is called there. */
  requestId(id: string): string;
  /** What a call activity of `after` calls, if that is fixed and no handler stands in for it. */
  callee(call: Node): Process | undefined;
}

/** For each part of the old model, the part with its id in the edited one. */
export class Counterparts {
  readonly #parts = new Map<unknown, Part | undefined>();

  constructor(edit: Edit) {
    for (const process of edit.before) {
      const edited = edit.after.find(({ id }) => id === process.id);
      this.#parts.set(process, edited).set(process.scope, edited?.scope);
      for (const node of process.nodes.values()) {
        const counterpart = edited?.nodes.get(edit.renamed(edited, node.id));
        this.#parts.set(node, counterpart);
        partsOf(node).forEach((part, index) =>
          this.#parts.set(part, counterpart && partsOf(counterpart)[index]),
        );
        if (node.body) this.#parts.set(node.body, counterpart?.body);
        if (node.body?.chooser) this.#parts.set(node.body.chooser, counterpart?.body?.chooser);
        for (const flow of node.outgoing)
          this.#parts.set(flow, edited?.flows.get(edit.renamed(edited, flow.id)));
      }
    }
  }

  isPart(value: unknown): value is Part {
    return this.#parts.has(value);
  }

  /** None if the edit has removed it. */
  of<Kind extends Part>(part: Kind): Kind | undefined {
    return this.#parts.get(part) as Kind | undefined;
  }
}

function partsOf({ event }: Node): readonly Node[] {
  return event?.type === 'multiple' ? event.parts : [];
}

/** Why a run cannot be moved by position. */
export class Obstacle extends Error {}
