import type { ProcessTrace } from '../api/parley.ts';
import { Footprints } from '../replay/coverage.ts';
import { headerOf, LiveRun } from '../run/live-run.ts';
import type { RunShelf } from '../run/run-shelf.ts';

export async function trace(shelf: RunShelf, id: string): Promise<ProcessTrace[]> {
  const entries = await shelf.journal(id);
  const program = await shelf.programs.forRun(headerOf(entries));
  const footprints = new Footprints();
  LiveRun.replay(program, entries, footprints.observer);
  return footprints.traces(program.library, program.processes);
}
