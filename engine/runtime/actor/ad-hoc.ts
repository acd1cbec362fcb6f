// The choice that an ad-hoc sub-process opens: how it is shown, who makes it, and what may resolve it.

import type { Resolution } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { activitiesAt } from '../../model/activities.ts';
import { branchIds } from '../../model/branches.ts';
import type { Branch } from '../../values/branch.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, type Json } from '../../values/json.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** Whether it is the choice that `activeElementsCollection` makes. */
export function isListing({ flowScope }: Request): boolean {
  return flowScope.adHoc!.stage === 'listing';
}

/** A judge is asked afresh each time, so it is told what has been chosen before. */
export function offeredActivities({ node, flowScope }: Request): readonly Branch[] {
  return activitiesAt(node).map((branch) => {
    const timesChosen = flowScope.adHoc!.timesChosen.get(branch.id);
    return timesChosen === undefined ? branch : { ...branch, timesChosen };
  });
}

/** In the order given. As in Camunda, FEEL can list a step twice to run it twice; naming it twice does not. */
export function chosenActivities(request: Request, choice: unknown, source: string): string[] {
  const ids = branchIds(activitiesAt(request.node), choice, source);
  return isListing(request) ? ids : [...new Set(ids)];
}

/** `listed` is the value of `activeElementsCollection`, which names steps only by their ids. */
export function acceptListed({ settings }: Deployment, { node }: Request, listed: Json): Resolution {
  const ids = new Set(activitiesAt(node).map(({ id }) => id));
  const expression = show(node.adHoc!.firstChoice!.text);
  const unknown = isList(listed) ? listed.find((id) => typeof id !== 'string' || !ids.has(id)) : listed;
  if (unknown !== undefined) {
    const hint = isList(listed) && typeof unknown === 'string' ? didYouMean(unknown, ids) : '';
    const message = `expected ${expression} to give a list of ids from ${listOf([...ids], 'and')}, but found ${show(unknown)}.${hint}`;
    throw new ParleyError('EXPRESSION_FAILED', message);
  }
  const choice = listed as readonly string[];
  const { instances } = settings.limits;
  if (choice.length <= instances) return { choice };
  const message = `expected ${expression} to list at most ${instances} steps, but found ${choice.length}.`;
  throw new ParleyError('LIMIT_EXCEEDED', message);
}
