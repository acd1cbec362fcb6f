import type { Remark } from '../../model/faults.ts';
import type { Diagram, IgnoredSetting, Node, StandIn } from '../../model/model.ts';
import type { LoadedDefinitions } from './loaded-definitions.ts';
import type { Settings } from './settings.ts';

/** What a run passes over in a diagram, apart from the settings that the user's bindings take the place of. */
export function remarksOn(diagram: Diagram, { settings, definitions }: LoadedDefinitions): Remark[] {
  const unboundCallees = new Set<string | undefined>();
  for (const { nodes } of diagram.globalTasks.size > 0 ? definitions.processes.values() : []) {
    for (const node of nodes.values())
      if (!isBound(node, 'handler', settings)) unboundCallees.add(node.callee);
  }
  const isLost = ({ remark, node, standIns }: IgnoredSetting): boolean => {
    // A global task is done by the steps that call it.
    if (standIns.length > 0 && diagram.globalTasks.has(remark.element ?? ''))
      return unboundCallees.has(remark.element);
    return node === undefined || !standIns.some((standIn) => isBound(node, standIn, settings));
  };
  return [...diagram.remarks, ...diagram.ignored.filter(isLost).map(({ remark }) => remark)];
}

function isBound(node: Node, standIn: StandIn, { bindings, policy }: Settings): boolean {
  const slots = bindings.get(node.process.id)?.get(node.id) ?? {};
  if (standIn === 'attempts') return (slots.handler?.attempts ?? policy.attempts) !== undefined;
  // What a worker does for an ad-hoc sub-process, a judge does here.
  const slot = standIn === 'handler' && node.tag === 'adHocSubProcess' ? 'judge' : standIn;
  return slots[slot] !== undefined;
}
