import type { Entry } from '../../api/entry.ts';
import type { ProcessTrace } from '../../api/parley.ts';
import type { RequestHistory } from '../../journal/request-history.ts';
import { callOfPath, pathIn } from '../../journal/request-id.ts';
import type { PartIndex } from './part-index.ts';
import type { Fault, InstancePath, Place } from './views.ts';

export function instancesIn(traces: readonly ProcessTrace[], index: PartIndex): InstancePath[] {
  return traces.flatMap(({ process, instances = [] }) =>
    instances.map(({ path, elements, unfinished, flows }) => {
      const call = callOfPath(path);
      const { node } = index.locate(call);
      const stopped = new Set(unfinished);
      return {
        process,
        path,
        ...(node && { caller: { path: pathIn(call), element: node.id } }),
        passed: [...elements.filter((id) => !stopped.has(id)), ...flows],
        reached: unfinished,
      };
    }),
  );
}

/** The error that ended the run, or else each incident that it holds, or that was retried and not yet taken up. */
export function faultsIn(journal: readonly Entry[], requests: RequestHistory, index: PartIndex): Fault[] {
  const faults = new Map<string, Fault>();
  for (const entry of journal) {
    if (entry.type === 'finished') {
      const { error } = entry;
      return error ? [{ step: index.part(error.process, error.element)?.name ?? error.element, error }] : [];
    }
    if (entry.type === 'faulted') faults.set(entry.request, { step: '', error: entry.error });
    if (entry.type === 'attempted' || entry.type === 'asked') faults.delete(entry.request);
    const retried = entry.type === 'retried' && faults.get(entry.request);
    if (retried) faults.set(entry.request, { ...retried, retriedAt: entry.at });
    if (entry.type !== 'migrated') continue;
    for (const [former, id] of Object.entries(entry.formerIds)) {
      const fault = faults.get(former);
      if (fault && faults.delete(former)) faults.set(id, fault);
    }
  }
  return [...faults].flatMap(([request, fault]) => {
    const state = requests.open.get(request);
    if (state === undefined || (state === 'waiting' && fault.retriedAt === undefined)) return [];
    return { ...fault, request, step: index.locate(request).node?.name ?? fault.error.element };
  });
}

/** Where the run waits or has gone wrong, with the sub-processes and call activities around each such step. */
export function placesIn(
  journal: readonly Entry[],
  requests: RequestHistory,
  index: PartIndex,
  instances: readonly InstancePath[],
): Place[] {
  const byPath = new Map(instances.map((instance) => [instance.path, instance]));
  const places = new Map<string, Place>();
  const mark = (place: Place): void => {
    const { process, path, element, state } = place;
    const key = `${state} ${path} ${element}`;
    if (places.has(key)) return;
    places.set(key, place);
    const within = index.part(process, element)?.within;
    if (within !== undefined) return mark({ ...place, element: within });
    const caller = byPath.get(path)?.caller;
    const calling = caller && byPath.get(caller.path);
    if (calling) mark({ process: calling.process, ...caller, state });
  };
  const error = journal.find((entry) => entry.type === 'finished')?.error;
  if (error) {
    const { process, element } = error;
    // The error does not say in which call it was. As a rule, that is the one that moved last.
    const lastPath = pathIn(journal.findLast((entry) => entry.type === 'resolved')?.request ?? '');
    const there = instances.filter(
      (each) => each.process === process && [...each.reached, ...each.passed].includes(element),
    );
    const { path = '' } = there.find((each) => each.path === lastPath) ?? there.at(-1) ?? {};
    mark({ process, path, element, state: 'fault' });
  }
  for (const [request, status] of requests.open) {
    const { process, node } = index.locate(request);
    const state = status === 'incident' ? 'fault' : status;
    if (node) mark({ process: process!, path: pathIn(request), element: node.id, state });
  }
  return [...places.values()];
}
