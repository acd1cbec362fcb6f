import type { Entry, Move } from '../../api/entry.ts';

/** What a run's journal says of where it and its data came from. A snapshot keeps this beside the state. */
export interface Origin {
  readonly traceparent?: string;
  /** A remote caller has given it data, so its paths are checked: see confinement.ts. */
  readonly isConfined?: true;
}

export function originAfter(origin: Origin, move: Move | Entry): Origin {
  const traced = move.type === 'started' && move.traceparent ? { traceparent: move.traceparent } : origin;
  return !traced.isConfined && confines(move) ? { ...traced, isConfined: true } : traced;
}

/** A remote caller who sends no data, as when picking a branch, has chosen no path. */
export function confines(move: Move | Entry): boolean {
  if (!('remote' in move) || !move.remote || move.type === 'retried' || move.type === 'stopped') return false;
  return move.type !== 'resolved' || (move.output ?? move.error ?? move.facts) !== undefined;
}
