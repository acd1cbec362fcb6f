import type { Entry } from '../../api/entry.ts';
import { historyOf, type PlainEntry } from '../../journal/migrations.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { LoadedDefinitions } from '../deployment/loaded-definitions.ts';
import { locate, renamedIn, type Renames } from '../deployment/locate.ts';
import { doesNotReplay, whereItWaits } from '../offline/replay-history.ts';

export function checkRenames(renames: unknown, { definitions }: LoadedDefinitions): void {
  if (!isObject(renames)) refuseOption('rename', 'an object with old ids as keys', renames);
  const idsByProcess = [...definitions.processes.values()].map(
    ({ nodes, flows }) => new Set([...nodes.keys(), ...flows.keys()]),
  );
  for (const [old, id] of Object.entries(renames)) {
    const homes = idsByProcess.filter((ids) => ids.has(id as string));
    if (homes.length === 0) {
      const hint = didYouMean(
        typeof id === 'string' ? id : '',
        idsByProcess.flatMap((ids) => [...ids]),
      );
      refuseOption('rename', `${show(old)} to become an id in today's diagrams`, id, hint);
    }
    if (homes.every((ids) => ids.has(old))) {
      throw new ParleyError(
        'INVALID_OPTION',
        `rename: expected ${show(old)} to be gone from today's diagram, but it is still there. An answer to the old step would reach it.`,
      );
    }
  }
}

export function renamed(entry: PlainEntry, deployment: Deployment, renames: Renames): PlainEntry {
  if (entry.type === 'started' && entry.startAt !== undefined) {
    return { ...entry, startAt: renamedIn(deployment.processes[0]!, entry.startAt, renames) };
  }
  if (entry.type === 'updated' && entry.seenBy !== undefined)
    return { ...entry, seenBy: locate(deployment, entry.seenBy, renames).id };
  if (!('request' in entry)) return entry;
  const { id: request, node } = locate(deployment, entry.request, renames);
  if (node && entry.type === 'faulted')
    return { ...entry, request, error: { ...entry.error, element: node.id } };
  if (!node || entry.type !== 'resolved' || !entry.choice) return { ...entry, request };
  const flows = (ids: readonly string[]): string[] => ids.map((id) => renamedIn(node.process, id, renames));
  const { choice, overruled } = entry;
  return {
    ...entry,
    request,
    choice: flows(choice),
    ...(overruled && { overruled: { ...overruled, choice: flows(overruled.choice) } }),
  };
}

/**
 * The ids that open requests had before this and earlier migrations, each with its id now. It throws unless every
 * token still waits where it did, and no id comes to mean another request.
 */
export function formerIdsOf(
  before: LiveRun,
  after: LiveRun,
  journal: readonly Entry[],
  renames: Renames,
): Record<string, string> {
  const { deployment } = after;
  const ids = new Map<string, string>();
  for (const { id, node, token, incident } of before.state.requests.values()) {
    const now = locate(deployment, id, renames).id;
    if (after.state.requests.has(now)) ids.set(id, now);
    // The diagram may have lost a boundary event or the like, or a step that had an incident, but no other.
    else if (token?.node === node && !incident)
      throw doesNotReplay(deployment, now, `the run waits at ${show(id)}, but ${whereItWaits(after)}`);
  }
  const earlier = [...(before.state.formerIds ?? [])].map(
    ([former, id]) => [former, ids.get(id) ?? id] as const,
  );
  const past = new Set(openedIn(historyOf(journal)));
  const used = openedIn(journal).filter((id) => !past.has(id));
  const replayed = new Set(openedIn(after.unsaved));
  const reused = [...used, ...earlier.map(([former]) => former)].find(
    (id) => !replayed.has(id) && locate(deployment, id).node,
  );
  if (reused !== undefined) {
    throw doesNotReplay(
      deployment,
      reused,
      `the run has used the id ${show(reused)} for a step that was renamed since. Give the new step another id.`,
    );
  }
  return Object.fromEntries([...earlier, ...[...ids].filter(([id, now]) => id !== now)]);
}

/** The ids of the requests that these entries open. */
export function openedIn(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => (entry.type === 'opened' ? [entry.request] : []));
}
