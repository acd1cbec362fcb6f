import type { Move } from '../api/entry.ts';
import type { State, Token } from './state.ts';
import { scopesOf, tokensAround, tokensOf } from './walk.ts';

/**
 * Keeps `state.mostInstances`, by which the limit on steps grows. An activity counts while it runs, and for the rest
 * of the stretch in which it ended, as its steps are among those counted. No move or consequence depends on it.
 */
export class MostInstances {
  readonly #state: State;
  /** The machine's steps when the run last waited. None if that is not known, or has been acted on. */
  #waitedAt: number | undefined;
  #endedSince = 0;

  constructor(state: State) {
    this.#state = state;
  }

  noteItems(token: Token): void {
    this.#state.mostInstances = Math.max(this.#state.mostInstances ?? 0, instancesAt(token));
  }

  noteEnd(token: Token): void {
    this.#endedSince = Math.max(this.#endedSince, instancesAt(token));
  }

  noteMove(move: Move, steps: number): void {
    if (!endsWait(move)) return;
    this.#waitedAt = steps;
    this.#endedSince = 0;
  }

  /**
   * Forgets the activities that ended before the last wait, but only once the plain limit is used up. Another worker
   * may still be counting their steps, and finding those that run takes a walk of all tokens.
   */
  lowerPast(limit: number, steps: number): void {
    const state = this.#state;
    if (!state.mostInstances || this.#waitedAt === undefined || steps - this.#waitedAt <= limit) return;
    this.#waitedAt = undefined;
    state.mostInstances = this.#endedSince;
    for (const token of scopesOf(state).flatMap(tokensOf)) this.noteItems(token);
  }
}

function endsWait(move: Move): boolean {
  if (move.type === 'resolved') return move.resolver === 'outside' || move.resolver === 'clock';
  return move.type === 'retried' || move.type === 'updated';
}

/** The instances of the multi-instance activity that a token is at. */
export function countOf({ loop }: Token): number {
  return typeof loop!.items === 'number' ? loop!.items : loop!.items.length;
}

/** Those of the token's own activity, times those of the ones around it. None if it is not multi-instance. */
function instancesAt(token: Token): number {
  const isMulti = ({ loop, node }: Token): boolean => loop !== undefined && node.loop?.type === 'multi';
  if (!isMulti(token)) return 0;
  const counts = [...tokensAround(token)].filter(isMulti).map(countOf);
  return Math.min(
    counts.reduce((product, count) => product * count),
    Number.MAX_SAFE_INTEGER,
  );
}
