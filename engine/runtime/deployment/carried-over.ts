import type { Bound, Slot } from '../../api/entry.ts';
import type { Process } from '../../model/model.ts';
import { own } from '../../values/json.ts';
import { fitsSlot } from './binding-rules.ts';
import { renamedIn, type Renames } from './locate.ts';

/** What a run had bound in a process, as far as today's version of it can take that. */
export function carriedOver(bound: Bound, process: Process, renames: Renames = {}): Bound[string] {
  const slots = Object.entries(own(bound, process.id) ?? {}).map(([slot, ids]) => {
    const fitting = [ids]
      .flat()
      .map((id) => renamedIn(process, id, renames))
      .filter((id) => {
        const node = process.nodes.get(id);
        return node !== undefined && fitsSlot(node, slot as Slot);
      });
    return [slot, fitting] as const;
  });
  return Object.fromEntries(slots.filter(([, ids]) => ids.length > 0));
}
