// Which of a process instance's data is somebody's word. Nobody but they can write that.

import { askingBundle } from '../../api/bundle.ts';
import type { Entry } from '../../api/entry.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import { pathIn } from '../../journal/request-id.ts';
import type { Instance } from '../../machine/state.ts';
import { isObject, own, type JsonObject } from '../../values/json.ts';
import { claimsIn } from '../../values/party.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';

/** Gives a test of a name. `versions` are the data as it is, and as somebody wants it to be. */
export function isSpokenIn(
  deployment: Deployment,
  instance: Instance,
  journal: readonly Entry[],
): (name: string, ...versions: JsonObject[]) => boolean {
  // All that a bundled process knows leads to the record of what somebody said.
  if (deployment.bundleOf(instance.process)) return () => true;
  const names = new Set([...replyNames(deployment, instance, journal), ...recordNames(deployment, instance)]);
  const { answererField } = askingBundle(deployment.bundles).asking;
  return (name, ...versions) =>
    names.has(name) || versions.some((data) => claimsIn(own(data, name), answererField).length > 0);
}

/** The names that the replies to its questions were written under, or will be. */
function replyNames(
  deployment: Deployment,
  { path, process }: Instance,
  journal: readonly Entry[],
): string[] {
  const requests = new RequestHistory(journal);
  return journal.flatMap((entry) => {
    if (entry.type !== 'asked') return [];
    // After a rename, the id that a question had may lead nowhere.
    const asker = pathIn(entry.request) === path ? process : locate(deployment, entry.request).process;
    if (asker !== undefined && asker.id !== process.id) return [];
    if (entry.replyAs !== undefined) return [entry.replyAs];
    const closer = requests.closerOf(entry.request);
    return closer?.type === 'resolved' && isObject(closer.output) ? Object.keys(closer.output) : [];
  });
}

/** The record of a call is under the call's id. */
function recordNames(deployment: Deployment, { process }: Instance): string[] {
  const asking = askingBundle(deployment.bundles).process;
  return [...process.nodes.values()].filter(({ callee }) => callee === asking).map(({ id }) => id);
}
