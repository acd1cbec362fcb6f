import type { Flow, Node, Process } from '../../model/model.ts';
import { lookingUp, moveTables } from './move-table.ts';
import { surroundingsOf } from './surroundings.ts';
import type { Passage, TokenEngine } from './token-engine.ts';

export type { Passage };

/** An inclusive gateway has as many moves as its flows have subsets. */
const mostMovesPerNode = 256;
const mostShapes = 1_000;

/** A passage, with each flow as its place in the surroundings. */
type Pattern = Readonly<Record<keyof Passage, readonly number[]>>;

/**
 * Moves tokens through one process. Tokens rest at every node that depends on data, on time or on other
 * tokens, so a move depends only on the node left and the flows chosen. bpmn-engine computes each such
 * move once, and it is remembered for every run, and for every node whose surroundings have the same shape.
 */
export class Stepper {
  readonly #engine: Pick<TokenEngine, 'move'>;
  readonly #remembered: Map<Node, Map<Flow | string | undefined, Passage>> | undefined;
  readonly #patterns = new Map<string, Pattern>();

  static async load(process: Process, remember: boolean): Promise<Stepper> {
    const table = remember && moveTables.get(process);
    if (table) return new Stepper(lookingUp(table), remember);
    const { TokenEngine } = await import('./token-engine.ts');
    return new Stepper(await TokenEngine.load(), remember);
  }

  private constructor(engine: Pick<TokenEngine, 'move'>, remember: boolean) {
    this.#engine = engine;
    this.#remembered = remember ? new Map() : undefined;
  }

  move(node: Node, flows?: readonly Flow[]): Passage {
    if (this.#remembered === undefined) return this.#engine.move(node, flows);
    let moves = this.#remembered.get(node);
    if (moves === undefined) this.#remembered.set(node, (moves = new Map()));
    const key = flows?.length === 1 ? flows[0] : flows && JSON.stringify(flows.map(({ id }) => id));
    let passage = moves.get(key);
    if (passage === undefined) {
      passage = this.#moveByShape(node, flows);
      if (moves.size < mostMovesPerNode) moves.set(key, passage);
    }
    return passage;
  }

  #moveByShape(node: Node, chosen: readonly Flow[] | undefined): Passage {
    const surroundings = surroundingsOf(node, chosen);
    if (surroundings === undefined) return this.#engine.move(node, chosen);
    const { shape, flows } = surroundings;
    const pattern = this.#patterns.get(shape);
    if (pattern)
      return {
        arrivals: pattern.arrivals.map((at) => flows[at]!),
        taken: pattern.taken.map((at) => flows[at]!),
      };
    const passage = this.#engine.move(node, chosen);
    const placesOf = (some: readonly Flow[]): number[] => some.map((flow) => flows.indexOf(flow));
    if (this.#patterns.size < mostShapes)
      this.#patterns.set(shape, { arrivals: placesOf(passage.arrivals), taken: placesOf(passage.taken) });
    return passage;
  }
}
