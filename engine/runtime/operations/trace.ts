import type { ProcessTrace } from '../../api/parley.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { CoverageTracker } from '../offline/coverage.ts';

export async function trace(services: Services, id: string): Promise<ProcessTrace[]> {
  const entries = await services.runs.journal(id);
  const deployment = await services.deployments.forRun(headerOf(entries));
  const coverageTracker = new CoverageTracker();
  LiveRun.replay(deployment, entries, coverageTracker.observer);
  return coverageTracker.traces(deployment.definitions, deployment.processes);
}
