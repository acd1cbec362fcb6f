import type { ProcessTrace } from '../../api/parley.ts';
import type { Services } from '../actor/services.ts';
import { CoverageTracker } from '../offline/coverage.ts';

export async function trace(services: Services, id: string): Promise<ProcessTrace[]> {
  const coverageTracker = new CoverageTracker();
  const { deployment } = await services.runs.rebuild(id, coverageTracker.observer);
  return coverageTracker.traces(deployment.definitions, deployment.processes);
}
