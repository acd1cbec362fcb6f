// A `resolved` entry has what was made of a call, such as the ids of the flows that it named. To tell whether
// another call sends the same, that call is read in the same way, by the diagram that the first one met.

import type { Entry, Resolved } from '../../api/entry.ts';
import { historyOf, lastMigration } from '../../journal/migrations.ts';
import { isShortened } from '../../journal/outline.ts';
import { sidePurposeIn } from '../../journal/request-id.ts';
import { activitiesAt } from '../../model/activities.ts';
import { branchIds, chosenFlows, yesOrNo } from '../../model/branches.ts';
import { hasEvent } from '../../model/event-parts.ts';
import type { Node } from '../../model/model.ts';
import { isDecidingGateway } from '../../model/traits.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, noData, type Json, type JsonObject } from '../../values/json.ts';
import { headerOf, type LiveRun } from '../actor/live-run.ts';
import { isSameCode } from '../actor/outcomes.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';
import { isSame } from './refusal.ts';

/** An entry that resolved a request from outside, and that request's element. */
export interface EarlierCall {
  readonly entry: Resolved;
  readonly node: Node;
  /** The element has `adjudication codes`. */
  readonly hasOutcomes: boolean;
}

/** A call as it was journalled and, if the run has been migrated since, as it reads on today's diagram. */
export async function versionsOf(
  { deployments, runs }: Services,
  run: LiveRun,
  journal: readonly Entry[],
  outlined: Entry,
): Promise<EarlierCall[]> {
  const entry = isShortened(outlined) ? await runs.entry(run.state.id, outlined.seq) : outlined;
  if (entry?.type !== 'resolved' || entry.resolver !== 'outside') return [];
  if (!journal.some(({ type, seq }) => type === 'migrated' && seq > entry.seq))
    return readOn(run.deployment, entry);
  const then = await deployments.forRun(headerOf(journal.slice(0, entry.seq)));
  const hasHistory = entry.key !== undefined && !lastMigration(journal)!.byPosition;
  const renamed = hasHistory ? keyedIn(historyOf(journal), entry.key) : undefined;
  return [...readOn(then, entry), ...readOn(run.deployment, renamed ?? entry)];
}

function readOn(deployment: Deployment, entry: Resolved): EarlierCall[] {
  const { node } = locate(deployment, entry.request);
  if (node === undefined) return [];
  return [
    { entry, node, hasOutcomes: (node.outcomes ?? deployment.globalTask(node)?.outcomes) !== undefined },
  ];
}

export function keyedIn(entries: readonly Entry[], key: string): (Entry & Resolved) | undefined {
  return entries.filter((entry) => entry.type === 'resolved').find((entry) => entry.key === key);
}

/** A reason, or an error's message, may be worded otherwise. */
export function isSameAnswer(call: EarlierCall, { output, choice, error }: JsonObject): boolean {
  const code = isObject(error) ? error.code : error;
  const isSameError =
    call.entry.error?.code === code &&
    isSame(call.entry.error?.data, isObject(error) ? error.data : undefined);
  const isSameResult = isSameChoice(call, choice) && isSameOutput(call, output);
  return isSameError && (isSameResult || (call.hasOutcomes && isSameOutcome(call, output, choice)));
}

function isSameOutcome({ entry }: EarlierCall, output: Json | undefined, choice: Json | undefined): boolean {
  const { outcome: recorded, ...earlier } = isObject(entry.output) ? entry.output : noData;
  const { outcome = choice, ...others } = isObject(output) ? output : noData;
  return isSameCode(recorded, outcome) && isSameCode(recorded, choice ?? outcome) && isSame(earlier, others);
}

function isSameOutput({ entry, node }: EarlierCall, output: Json | undefined): boolean {
  if (entry.facts) return isSame(entry.facts, output ?? noData);
  if (sidePurposeIn(entry.request) === 'items')
    return isObject(output) && isSame(entry.output, { items: output.items });
  // A call that is given no input has an empty one.
  if (node.type === 'call') return isSame(entry.output ?? noData, output ?? noData);
  return isSame(entry.output, output);
}

function isSameChoice({ entry, node }: EarlierCall, choice: Json | undefined): boolean {
  // Given facts, a decision table made the choice.
  if (choice === undefined) return entry.choice === undefined || entry.facts !== undefined;
  const isOfFlows = isDecidingGateway(node.type) || sidePurposeIn(entry.request) === 'choice';
  const chooser = sidePurposeIn(entry.request) === undefined ? node.body?.chooser : undefined;
  // The journal has no `yes` for a conditional event: that it was completed says as much.
  const chosen = entry.choice ?? (hasEvent(node, 'conditional') ? ['yes'] : undefined);
  try {
    const ids = isOfFlows
      ? chosenFlows(node, choice, 'the choice was')
      : branchIds(chooser ? activitiesAt(chooser) : yesOrNo(node), choice, 'the choice was');
    return chosen !== undefined && isSame(new Set(ids), new Set(chosen));
  } catch (thrown) {
    if (thrown instanceof ParleyError) return false;
    throw thrown;
  }
}
