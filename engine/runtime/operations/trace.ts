import type { ProcessTrace } from '../../api/parley.ts';
import { Footprints } from '../offline/coverage.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { RunShelf } from '../actor/run-repository.ts';

export async function trace(shelf: RunShelf, id: string): Promise<ProcessTrace[]> {
  const entries = await shelf.journal(id);
  const program = await shelf.programs.forRun(headerOf(entries));
  const footprints = new Footprints();
  LiveRun.replay(program, entries, footprints.observer);
  return footprints.traces(program.library, program.processes);
}
