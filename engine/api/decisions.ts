import type { Json } from '../values/json.ts';
import type { Party } from '../values/party.ts';

/** An answer to a question that was asked with `remember`. */
export type RememberedDecision = {
  readonly id: string;
  /** `replaced`: the same answerer has answered it again since. */
  readonly status: 'standing' | 'replaced' | 'withdrawn';
  readonly scope: string;
  /** The `id` in the question's input. */
  readonly questionId: string;
  readonly question: string;
  /** In words. The record has the value. */
  readonly answer: string;
  readonly answeredBy: Party;
  readonly at: string;
  /** The run in which it was answered, which may have been pruned since. */
  readonly run: string;
  readonly record: Json;
  readonly withdrawn?: { readonly at: string; readonly by?: Party; readonly reason?: string };
};

export interface DecisionFilter {
  /** Words that all have to be in the question, its id, the scope, the answer, a name or a withdrawal's reason. */
  readonly search?: string;
  readonly scope?: string;
  /** Also those that were replaced or withdrawn. */
  readonly all?: boolean;
  /** 50 by default, 1,000 at most. */
  readonly limit?: number;
  /** The `next` of the page before. */
  readonly after?: string;
}

export interface DecisionPage {
  /** Latest first. */
  readonly decisions: readonly RememberedDecision[];
  readonly next?: string;
}
