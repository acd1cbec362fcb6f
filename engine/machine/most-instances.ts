import type { Move } from '../api/entry.ts';
import type { Limits } from '../values/limits.ts';
import type { State, Token } from './state.ts';
import { scopesOf, tokensAround, tokensOf } from './walk.ts';

export type StepLimits = Pick<Limits, 'steps' | 'instances'>;

/** Many instances side by side take many steps, and are no loop. */
export function stepsAllowed(limits: StepLimits, instances = 0): number {
  return Math.floor((limits.steps * (1_000 + Math.min(instances, limits.instances))) / 1_000);
}

/**
 * Keeps `state.mostInstances`, by which the limit on steps grows. An activity counts while it runs, and then until
 * the run next waits, as its steps are among those counted. No move or consequence depends on it.
 */
export class MostInstances {
  readonly #state: State;
  /** The machine's steps when the run last waited. None if that is not known, or has been acted on. */
  #waitedAt: number | undefined;
  /** The most instances that are known to have run since then. */
  #mostSince = 0;

  constructor(state: State) {
    this.#state = state;
  }

  noteItems(token: Token): void {
    this.#state.mostInstances = Math.max(this.#state.mostInstances ?? 0, instancesAt(token));
  }

  noteSince(token: Token): void {
    this.#mostSince = Math.max(this.#mostSince, instancesAt(token));
  }

  noteMove(move: Move, steps: number): void {
    if (!endsWait(move)) return;
    this.#waitedAt = steps;
    this.#mostSince = 0;
  }

  /**
   * Forgets the activities that ended before the last wait, but only once the steps since then are too many by
   * themselves. The scheduler may still be counting the earlier ones, as after a timer that was due at once.
   */
  lowerPast(limits: StepLimits, steps: number): void {
    const [state, waitedAt] = [this.#state, this.#waitedAt];
    if (!state.mostInstances || waitedAt === undefined) return;
    const isOver = (): boolean => steps - waitedAt > stepsAllowed(limits, this.#mostSince);
    // Finding the activities that still run takes a walk of all tokens, so it is put off until it matters.
    if (!isOver()) return;
    for (const token of scopesOf(state).flatMap(tokensOf)) this.noteSince(token);
    if (!isOver()) return;
    this.#waitedAt = undefined;
    state.mostInstances = this.#mostSince;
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
