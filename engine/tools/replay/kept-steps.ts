// The steps whose recorded results stand in a live replay: the option `keepRecorded`.

import type { Bound, Slot } from '../../api/entry.ts';
import { nodesIn } from '../../model/graph.ts';
import type { Node, Process } from '../../model/model.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, own } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { didYouMean } from '../../values/wording.ts';

export function keptSteps(given: readonly string[]): ReadonlySet<string> {
  if (isList(given) && given.every((id) => typeof id === 'string')) return new Set(given);
  return refuseOption('keepRecorded', 'a list of element ids', given);
}

/** A name that keeps nothing is refused, as the model that it was meant for would be called. */
export function checkKept(
  kept: ReadonlySet<string>,
  processes: readonly Process[],
  recorded: readonly Bound[],
): void {
  const all = nodesIn(processes);
  for (const id of kept) {
    const found = all.filter((node) => node.id === id);
    if (found.length === 0) {
      const ids = all.map((node) => node.id);
      refuseOption('keepRecorded', 'the id of an element', id, didYouMean(id, ids));
    }
    if (found.every((node) => onlyHoldsSteps(node, recorded))) {
      const message = `keepRecorded: expected a step with a handler or a judge, but ${id} only runs other steps. Name those.`;
      throw new ParleyError('INVALID_OPTION', message);
    }
  }
}

function onlyHoldsSteps({ id, type, process, body }: Node, recorded: readonly Bound[]): boolean {
  const wasBound = (bound: Bound): boolean =>
    Object.values(own(bound, process.id) ?? {}).some((ids) => ids.includes(id));
  return (type === 'call' || (type === 'subProcess' && !body?.chooser)) && !recorded.some(wasBound);
}

/** Today's bindings of a process, with the kept steps bound as they were. So their functions need not be there. */
export function boundWithKept(
  today: Bound[string],
  recorded: Bound[string],
  kept: ReadonlySet<string>,
): Bound[string] {
  const slots = new Set(Object.keys({ ...today, ...recorded }) as Slot[]);
  const idsIn = (slot: Slot): string[] => [
    ...(today[slot] ?? []).filter((id) => !kept.has(id)),
    ...(recorded[slot] ?? []).filter((id) => kept.has(id)),
  ];
  return Object.fromEntries(
    [...slots].map((slot) => [slot, idsIn(slot)] as const).filter(([, ids]) => ids.length > 0),
  );
}

/** For the list of what was not checked. */
export function keptNote(id: string): string {
  return `${id}, which is kept as recorded`;
}
