// What a late or repeated call has to know of a journal, without reading all of a long one.

import type { Entry } from '../../api/entry.ts';
import { outlineOf } from '../../journal/outline.ts';
import { isClosing, type ClosingEntry } from '../../journal/request-history.ts';
import { elementIn, isComputation } from '../../journal/request-id.ts';
import { currentId } from '../../machine/state.ts';
import { indexNames, unindexedEntries } from '../../store/contract/journal-index.ts';
import type { Party } from '../../values/party.ts';
import { isSameParty } from '../../values/same-party.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';

/** Some of a journal's entries, in order, with what the run has not saved yet. It may be an outline. */
export type Excerpt = readonly Entry[];

/** Tests whether a request is one that `target` names: by its id or element, or without one, as the last question. */
export function meantBy(
  target: string | undefined,
  { state }: LiveRun,
  journal: Excerpt,
): (id: string) => boolean {
  if (target !== undefined) return (id) => id === target || (elementIn(id) === target && !isComputation(id));
  const lastAsked = currentId(state, lastAskedIn(journal));
  return (id) => id === lastAsked;
}

export function closingIn(journal: Excerpt, isMeant: (id: string) => boolean): ClosingEntry | undefined {
  return journal.findLast((entry): entry is ClosingEntry => isClosing(entry) && isMeant(entry.request));
}

function lastAskedIn(journal: Excerpt): string | undefined {
  return journal.findLast((entry) => entry.type === 'asked')?.request;
}

/** It has the entry that came with the key. */
export async function excerptForKey(services: Services, run: LiveRun, key: string): Promise<Excerpt> {
  const found = await lookUp(services, run, [indexNames.key(key)]);
  return found ?? outlineOfRun(services, run);
}

/** It has the last closing of a request that `target` names, with that request's question and its last passing. */
export async function excerptForTarget(
  services: Services,
  run: LiveRun,
  target: string | undefined,
): Promise<Excerpt> {
  const { asked, closed, passed } = indexNames;
  const closingOf = (entries: Excerpt): ClosingEntry | undefined =>
    closingIn(entries, meantBy(target, run, entries));
  const first = await lookUp(services, run, [target === undefined ? asked() : closed(target)]);
  const request = first && (target === undefined ? lastAskedIn(first) : closingOf(first)?.request);
  const found =
    request === undefined
      ? undefined
      : await lookUp(services, run, [closed(request), asked(request), passed(request)], first);
  return found && closingOf(found) ? found : outlineOfRun(services, run);
}

/** It has the last question that was put or passed to a party, of those that they have not passed on. */
export async function excerptForHolder(services: Services, run: LiveRun, party: Party): Promise<Excerpt> {
  const isTheirs = (entry: Entry): entry is Handing => isHandingTo(entry, party);
  const first = await lookUp(services, run, [indexNames.heldBy(party)]);
  const last = first?.findLast(isTheirs);
  if (first && last === undefined) return first;
  const found = last && (await lookUp(services, run, [indexNames.passed(last.request)], first));
  const isKept = found?.findLast((entry) => isHanding(entry) && entry.request === last!.request) === last;
  return found && isKept ? found : outlineOfRun(services, run);
}

type Handing = Entry & { readonly type: 'asked' | 'passed' };

export function isHanding(entry: Entry): entry is Handing {
  return entry.type === 'asked' || entry.type === 'passed';
}

export function isHandingTo(entry: Entry, party: Party): boolean {
  const holder = entry.type === 'asked' ? entry.askedOf : entry.type === 'passed' ? entry.to : undefined;
  return isSameParty(holder, party);
}

/** The entries that the index has under these names, among those that are `known`. None if the index will not do. */
async function lookUp(
  services: Services,
  run: LiveRun,
  names: readonly string[],
  known?: Excerpt,
): Promise<Excerpt | undefined> {
  const { state, deployment } = run;
  const stored = run.seq - run.unsaved.length;
  // What a request was called before a migration takes the whole history to tell.
  if (stored <= unindexedEntries || !deployment.rules.isIndexed || state.formerIds) return undefined;
  const seqs = await services.store.lookUp(state.id, names);
  // Another worker has moved the run meanwhile.
  if (seqs.some((seq) => seq > stored)) return undefined;
  const entries = [...(known ?? (await outlineOfRun(services, run, unindexedEntries)))];
  for (const seq of seqs) {
    if (!entries.some((entry) => entry.seq === seq))
      entries.push((await services.runs.entry(state.id, seq))!);
  }
  return entries.sort((one, other) => one.seq - other.seq);
}

/** The journal as this copy knows it, or its first `count` entries, with what it has not saved yet. */
export async function outlineOfRun({ runs }: Services, run: LiveRun, count = Infinity): Promise<Excerpt> {
  const until = Math.min(count, run.seq - run.unsaved.length);
  const stored = await outlineOf(runs.pages(run.state.id, 0, until));
  return [...stored.slice(0, until), ...run.unsaved];
}
