import type { ProcessTrace } from '../../api/parley.ts';
import type { Services } from '../actor/services.ts';
import { RunTracker } from '../offline/run-tracker.ts';

export async function trace(services: Services, id: string): Promise<ProcessTrace[]> {
  const tracker = new RunTracker();
  const { deployment, state } = await services.runs.rebuild(id, tracker.observer);
  tracker.takePathsFrom(state);
  return tracker.traces(deployment.definitions, deployment.processes);
}
