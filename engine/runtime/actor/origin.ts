import type { Entry, Move } from '../../api/entry.ts';
import { subjectOf } from '../../journal/subject.ts';
import { keyOfParty } from '../../values/audience.ts';
import type { JsonObject } from '../../values/json.ts';

/** What a run's journal says of where it and its data came from. A snapshot keeps this beside the state. */
export interface Origin {
  readonly subject?: string;
  readonly traceparent?: string;
  /** What it was started with for its hooks. */
  readonly metadata?: JsonObject;
  /** The key of the party that started it, if that has an id. */
  readonly starter?: string;
  /** It is a fork, in which anybody may have spoken for anybody. */
  readonly isFork?: true;
  /** A remote caller has given it data, so its paths are checked: see confinement.ts. */
  readonly isConfined?: true;
}

export function originAfter(origin: Origin, move: Move | Entry): Origin {
  const known =
    move.type === 'started'
      ? {
          subject: subjectOf(move),
          traceparent: move.traceparent,
          metadata: move.metadata,
          starter: move.by?.id && keyOfParty(move.by),
          isFork: move.forkedFrom && (true as const),
        }
      : origin;
  return !origin.isConfined && confines(move) ? { ...known, isConfined: true } : known;
}

/** A remote caller who sends no data, as when picking a branch, has chosen no path. */
export function confines(move: Move | Entry): boolean {
  if (
    !('remote' in move) ||
    !move.remote ||
    move.type === 'retried' ||
    move.type === 'passed' ||
    move.type === 'stopped'
  )
    return false;
  return move.type !== 'resolved' || (move.output ?? move.error ?? move.facts) !== undefined;
}
