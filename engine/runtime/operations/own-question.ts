import { outlineOf } from '../../journal/outline.ts';
import { currentId } from '../../machine/state.ts';
import { keyOfParty } from '../../values/audience.ts';
import type { Party } from '../../values/party.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';

/**
 * A late answer that names no request is taken to be to the last question. Where a group decides, that is
 * another member's, so this finds the last one that was the sender's own.
 */
export async function lastQuestionOf(
  { runs }: Services,
  { deployment, state, unsaved }: LiveRun,
  by: Party | undefined,
): Promise<string | undefined> {
  if (by?.id === undefined || !deployment.processes.some((process) => deployment.bundleOf(process)?.polling))
    return undefined;
  const own = new Set<string>();
  for (const entry of [...(await outlineOf(runs.pages(state.id))), ...unsaved]) {
    if (entry.type !== 'asked' && entry.type !== 'passed') continue;
    const holder = entry.type === 'asked' ? entry.askedOf : entry.to;
    if (holder && keyOfParty(holder) === keyOfParty(by)) own.add(entry.request);
    else own.delete(entry.request);
  }
  return currentId(state, [...own].at(-1));
}
