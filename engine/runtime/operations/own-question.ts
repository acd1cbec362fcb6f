import { currentId } from '../../machine/state.ts';
import type { Party } from '../../values/party.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { excerptForHolder, isHanding, isHandingTo } from './journal-excerpt.ts';

/**
 * A late answer that names no request is taken to be to the last question. Where a group decides, that is
 * another member's, so this finds the last one that was the sender's own.
 */
export async function lastQuestionOf(
  services: Services,
  run: LiveRun,
  by: Party | undefined,
): Promise<string | undefined> {
  const { deployment, state } = run;
  if (by?.id === undefined || !deployment.processes.some((process) => deployment.bundleOf(process)?.polling))
    return undefined;
  const own = new Set<string>();
  for (const entry of (await excerptForHolder(services, run, by)).filter(isHanding)) {
    if (isHandingTo(entry, by)) own.add(entry.request);
    else own.delete(entry.request);
  }
  return currentId(state, [...own].at(-1));
}
