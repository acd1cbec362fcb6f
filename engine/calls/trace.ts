import type { ProcessTrace } from '../api/parley.ts';
import type { Flow, Node } from '../model/model.ts';
import { headerOf, LiveRun } from '../run/live-run.ts';
import type { RunShelf } from '../run/run-shelf.ts';

export async function trace(shelf: RunShelf, id: string): Promise<ProcessTrace[]> {
  const entries = await shelf.journal(id);
  const program = await shelf.programs.forRun(headerOf(entries));
  const passed = new Set<Node | Flow>();
  LiveRun.replay(program, entries, (_, part) => passed.add(part));
  const idsPassed = (parts: Iterable<Node | Flow>): string[] =>
    [...parts].filter((part) => passed.has(part)).map((part) => part.id);
  return program.processes.map(({ id: process, name, file, nodes, flows }) => ({
    process,
    name,
    xml: program.library.sources.get(file)!.text,
    elements: idsPassed(nodes.values()),
    flows: idsPassed(flows.values()),
  }));
}
