// A decision is stored by the commit that has its record, and comes back through a request of the purpose `recall`.
// The journal so has what was found, and a run that is not stored, which finds nothing, needs no store.

import { createHash } from 'node:crypto';
import type { DecisionSubject } from '../../api/bundle.ts';
import type { RememberedDecision } from '../../api/decisions.ts';
import type { Resolved } from '../../api/entry.ts';
import type { DecisionRow, StoredDecision } from '../../store/contract/decisions.ts';
import { digest } from '../../values/digest.ts';
import { deepFreeze } from '../../values/json.ts';
import type { Origin } from './origin.ts';
import type { RunState } from './request-groups.ts';

export type DecisionBody = Omit<RememberedDecision, 'id' | 'status' | 'withdrawn'> & {
  /** The digest of `Memory.wordingOf`. */
  readonly wording: string;
  /** Its run had `Origin.authors`. */
  readonly hasAuthors: boolean;
};

/** What a move leaves to be remembered. Call it before the move is applied. */
export function decisionMadeBy(
  { deployment, state, origin }: RunState & { readonly origin: Origin },
  move: Resolved,
): DecisionRow | undefined {
  const request = state.requests.get(move.request);
  if (request?.purpose !== 'record' || move.output === undefined || origin.isFork) return undefined;
  const memory = deployment.memoryOf(request.node.process);
  const made = memory?.decisionIn(move.output, request.data);
  if (made === undefined) return undefined;
  const body: DecisionBody = {
    ...made,
    run: state.id,
    record: move.output,
    wording: digest(...memory!.wordingOf(move.output, request.data)),
    hasAuthors: origin.authors !== undefined,
  };
  return {
    // In hex, so that it never looks like a flag.
    id: createHash('sha256').update(`${state.id}/${request.id}`).digest('hex').slice(0, 16),
    subject: subjectKey(made),
    answerer: digest(made.answeredBy.id),
    at: Date.parse(made.at),
    body: JSON.stringify(body),
  };
}

export function subjectKey({ questionId, scope, answeredBy }: DecisionSubject): string {
  return digest(questionId, scope, answeredBy.kind);
}

export function viewDecision({ id, body, withdrawal, isReplaced }: StoredDecision): RememberedDecision {
  const { wording: _, hasAuthors: __, ...shown } = JSON.parse(body) as DecisionBody;
  return deepFreeze({
    id,
    status: withdrawal === null ? (isReplaced ? 'replaced' : 'standing') : 'withdrawn',
    ...shown,
    ...(withdrawal !== null && { withdrawn: JSON.parse(withdrawal) as RememberedDecision['withdrawn'] }),
  });
}
