import type { ProcessInfo } from '../../api/parley.ts';
import type { Precondition } from '../../api/run.ts';
import type { Check, Process } from '../../model/model.ts';
import { own } from '../../values/json.ts';
import type { LoadedDefinitions } from './loaded-definitions.ts';

export function describeProcesses({
  definitions,
  settings,
  supplied,
  bundles,
}: LoadedDefinitions): ProcessInfo[] {
  const processes = [...definitions.processes.values()];
  const callsOf = ({ nodes }: Process): string[] => [
    ...new Set([...nodes.values()].flatMap(({ callee }) => callee || [])),
  ];
  const called = new Set(processes.flatMap((process) => callsOf(process).filter((id) => id !== process.id)));
  return processes.map((process) => {
    const { id, name, documentation, file, scope, preconditions } = process;
    const bundle = bundles.get(id);
    const input = settings.schemas.get(id)?.input ?? own(bundle?.schemas, id)?.input;
    return {
      id,
      name,
      ...(documentation && { documentation }),
      file,
      ...(bundle && { bundledAs: bundle.name }),
      supplied: supplied.has(id),
      entry: !called.has(id) && bundle?.entry !== false,
      calls: callsOf(process),
      starts: scope.starts.map((start) => ({ id: start.id, name: start.name })),
      preconditions: preconditions.map(shownPrecondition),
      ...(input !== undefined && { input }),
    };
  });
}

export function shownPrecondition({ id, kind, text }: Check): Precondition {
  return { id, kind, text };
}
