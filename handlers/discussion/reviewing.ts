import type { Context, Guard } from '../../engine/index.ts';
import { findBranch } from '../../engine/values/branch.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { dataOf, type DiscussionData, type Output } from './data.ts';

/** A judge's ruling that names a branch. */
interface Judged {
  readonly choice: string;
  readonly output: unknown;
  readonly is: (name: string) => boolean;
}

/** What a guard rules. With no `choice`, the judge's stands. Only this `output` reaches the data. */
export interface Verdict {
  readonly choice?: string;
  readonly reason?: string;
  /** Why the judge's output was changed, where its choice stands. */
  readonly correction?: string;
  readonly output?: Output;
}

export function reviewing(
  rule: (judged: Judged, data: DiscussionData) => Verdict,
): Guard<DiscussionData>['review'] {
  return (result: unknown, context: Context<DiscussionData>): unknown => {
    const { branches = [] } = context.request;
    const ruling = isObject(result) ? result : { choice: result };
    const choice = isList(ruling.choice) && ruling.choice.length === 1 ? ruling.choice[0] : ruling.choice;
    const branch = typeof choice === 'string' ? findBranch(branches, choice) : undefined;
    if (typeof choice !== 'string' || !branch) return result;
    const is = (name: string): boolean => findBranch(branches, name) === branch;
    const verdict = rule({ choice, output: 'output' in ruling && ruling.output, is }, dataOf(context));
    if (verdict.choice !== undefined && !is(verdict.choice)) return verdict;
    const reason = verdict.correction ?? ('reason' in ruling ? ruling.reason : undefined);
    return { choice, output: verdict.output, reason };
  };
}
