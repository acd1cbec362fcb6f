import { needsAttention } from '../../api/attention.ts';
import type { RunFilter } from '../../api/parley.ts';
import type { OpenRequest, Run, RunStatus } from '../../api/run.ts';
import { nestedIn } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { longestSearch, searchFor } from '../../values/search.ts';

/** The part of a filter for which a run has to be read. None if a store's listing says it all. */
export function runTest(filter: RunFilter, now: number): ((run: Run) => boolean) | undefined {
  const { search = '', needsAttention: onlyTroubled = false } = filter;
  if (typeof search !== 'string' || search.length > longestSearch)
    refuseOption('search', `text of at most ${longestSearch} characters`, search);
  if (typeof onlyTroubled !== 'boolean') refuseOption('needsAttention', 'true or false', onlyTroubled);
  if (search.trim() === '' && !onlyTroubled) return undefined;
  const isFound = searchFor(search);
  return (run) =>
    (!onlyTroubled || needsAttention(run, now)) &&
    isFound([...textsOfRun(run), ...run.open.flatMap(textsOfRequest)]);
}

/**
 * Those of the `wanted` statuses in which a run is looked at for `needsAttention`. Waiting runs are far too many to
 * read, and one whose step is due is `running`.
 */
export function troubledStatuses(wanted: readonly RunStatus[] | undefined): RunStatus[] {
  const troubled: RunStatus[] = ['running', 'incident', 'stuck', 'failed'];
  return troubled.filter((status) => wanted?.includes(status) ?? true);
}

/** What a search finds a run by, apart from its open requests. */
export function textsOfRun(run: Run): (string | undefined)[] {
  const { id, key, subject, process, processName, end, endName, error, pending = [] } = run;
  const steps = pending.flatMap((step) => [step.name, (step.error ?? step.lastError)?.message]);
  return [id, key, subject, process, processName, end, endName, error?.message, ...steps];
}

export function textsOfRequest(request: OpenRequest): (string | undefined)[] {
  const { name, prompt, lane, askedOf, assignee, documentation, item, inputs } = request;
  const values = nestedIn([item, inputs]).filter(
    (value) => typeof value === 'string' || typeof value === 'number',
  );
  return [name, prompt, lane, askedOf?.id, assignee, documentation, ...values.map(String)];
}
