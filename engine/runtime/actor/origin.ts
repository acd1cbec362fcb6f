import type { Entry, Move } from '../../api/entry.ts';
import { subjectOf } from '../../journal/subject.ts';
import type { State } from '../../machine/state.ts';
import { keyOfParty } from '../../values/audience.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';
import { isSameParty } from '../../values/same-party.ts';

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
  /** Those who have given it data, and so may have chosen what its questions say: see recall.ts. */
  readonly authors?: readonly Party[];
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

/** Call it before the move is applied. A reply that goes under a name of its own is not the run's input. */
export function withAuthorOf(origin: Origin, move: Move, { requests }: State): Origin {
  const by = 'by' in move ? move.by : undefined;
  if (by === undefined || !bringsData(move)) return origin;
  if (move.type === 'resolved' && requests.get(move.request)?.question?.replyAs !== undefined) return origin;
  const { authors = [] } = origin;
  const isKnown = authors.some((author) => isSameParty(author, by));
  return isKnown ? origin : { ...origin, authors: [...authors, by] };
}

/** A remote caller who sends no data, as when picking a branch, has chosen no path. */
export function confines(move: Move | Entry): boolean {
  return 'remote' in move && move.remote === true && bringsData(move);
}

function bringsData(move: Move | Entry): boolean {
  if (move.type === 'resolved') return (move.output ?? move.error ?? move.facts) !== undefined;
  return move.type === 'started' || move.type === 'kept' || move.type === 'updated';
}
