import { partsOf } from '../../model/event-parts.ts';
import type { Node, Process } from '../../model/model.ts';
import { canBeCalled } from '../../model/traits.ts';
import type { Definitions } from './definitions.ts';
import { isBundledFile } from './sources.ts';

/** A process, the processes that it calls, and the pools that it sends messages to. */
export function reachable(
  definitions: Definitions,
  id: string,
  isStoodIn: (call: Node) => boolean,
): Process[] {
  const found = new Set([definitions.processes.get(id)!]);
  for (const process of found) {
    for (const node of process.nodes.values()) {
      const callee =
        node.callee === undefined || isStoodIn(node) ? undefined : definitions.processes.get(node.callee);
      if (callee) found.add(callee);
      if (node.call?.callee && !isStoodIn(node))
        for (const each of candidatesFor(node, definitions)) found.add(each);
      for (const recipient of partsOf(node).flatMap(({ recipients }) => recipients))
        found.add(recipient.process);
    }
  }
  return [...found];
}

/**
 * An expression may name any process of the user's, so the run depends on them all. It cannot call a bundled one
 * unless it spells that out. They are in the order of their ids, which does not depend on how the files were loaded.
 */
function candidatesFor({ call }: Node, { processes }: Definitions): Process[] {
  const text = call?.callee?.text;
  if (text === undefined) return [];
  return [...processes.values()]
    .filter((process) => canBeCalled(process) && (!isBundledFile(process.file) || text.includes(process.id)))
    .sort((one, other) => (one.id < other.id ? -1 : 1));
}
