import type { ProcessTrace } from '../../api/parley.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { RunRepository } from '../actor/run-repository.ts';
import { CoverageTracker } from '../offline/coverage.ts';

export async function trace(repository: RunRepository, id: string): Promise<ProcessTrace[]> {
  const entries = await repository.journal(id);
  const deployment = await repository.deployments.forRun(headerOf(entries));
  const coverageTracker = new CoverageTracker();
  LiveRun.replay(deployment, entries, coverageTracker.observer);
  return coverageTracker.traces(deployment.definitions, deployment.processes);
}
