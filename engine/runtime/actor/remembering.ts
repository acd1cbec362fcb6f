// A decision is stored by the commit that has its record, and comes back through a request of the purpose `recall`.
// The journal so has what was found, and a run that is not stored, which finds nothing, needs no store.

import { createHash } from 'node:crypto';
import type { DecisionSubject } from '../../api/bundle.ts';
import type { RememberedDecision } from '../../api/decisions.ts';
import type { Resolved } from '../../api/entry.ts';
import type { Request, State } from '../../machine/state.ts';
import type { DecisionRow, DecisionStore, StoredDecision } from '../../store/contract/decisions.ts';
import { deepFreeze } from '../../values/json.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { digest } from './subscriptions.ts';

type Body = Omit<RememberedDecision, 'id' | 'status' | 'withdrawn'>;

/** What a move leaves to be remembered. Call it before the move is applied. */
export function decisionMadeBy(
  deployment: Deployment,
  state: State,
  move: Resolved,
): DecisionRow | undefined {
  const request = state.requests.get(move.request);
  if (request?.purpose !== 'record' || move.output === undefined) return undefined;
  const made = deployment.memoryOf(request.node.process)?.decisionIn(move.output, request.data);
  if (made === undefined) return undefined;
  const body: Body = { ...made, run: state.id, record: move.output };
  return {
    // In hex, so that it never looks like a flag.
    id: createHash('sha256').update(`${state.id}/${request.id}`).digest('hex').slice(0, 16),
    subject: subjectKey(made),
    answerer: digest(made.answeredBy.id),
    at: Date.parse(made.at),
    body: JSON.stringify(body),
  };
}

/** The move that resolves a recall. `unsaved` are the run's own decisions that the store does not have yet. */
export async function recall(
  store: DecisionStore,
  deployment: Deployment,
  { id, node, data }: Request,
  unsaved: readonly DecisionRow[],
): Promise<Resolved> {
  const memory = deployment.memoryOf(node.process)!;
  const wanted = memory.subjectOf(data)!;
  const subject = subjectKey(wanted);
  const answerer = wanted.answeredBy.id === undefined ? undefined : digest(wanted.answeredBy.id);
  const own = unsaved.findLast(
    (row) => row.subject === subject && row.answerer === (answerer ?? row.answerer),
  );
  const stored = await store.latest(subject, answerer);
  const latest =
    own && own.at >= (stored?.at ?? own.at) ? { ...own, withdrawal: null, isReplaced: false } : stored;
  const found = latest?.withdrawal === null ? viewDecision(latest) : undefined;
  const output = memory.recall(found, data, deployment.settings.clock.now());
  return { type: 'resolved', request: id, resolver: 'engine', ...(output && { output }) };
}

function subjectKey({ questionId, scope, answeredBy }: DecisionSubject): string {
  return digest(questionId, scope, answeredBy.kind);
}

export function viewDecision({ id, body, withdrawal, isReplaced }: StoredDecision): RememberedDecision {
  return deepFreeze({
    id,
    status: withdrawal === null ? (isReplaced ? 'replaced' : 'standing') : 'withdrawn',
    ...(JSON.parse(body) as Body),
    ...(withdrawal !== null && { withdrawn: JSON.parse(withdrawal) as RememberedDecision['withdrawn'] }),
  });
}
