import type { Entry } from '../api/entry.ts';
import type { Parley } from '../api/parley.ts';
import { describeEntry } from '../journal/entry-sentence.ts';
import { RequestHistory } from '../journal/request-history.ts';
import { elementIn } from '../journal/request-id.ts';
import type { Process } from '../model/model.ts';
import { headerOf } from '../runtime/actor/live-run.ts';
import { runnerOf } from '../runtime/create-engine.ts';
import { locate } from '../runtime/deployment/locate.ts';
import { show } from '../values/wording.ts';

/** `describeEntry` for the entries of this journal and those that follow, with the names that its diagrams give to steps and flows. */
export async function describerOf(
  parley: Parley,
  journal: readonly Entry[],
): Promise<(entry: Entry) => string> {
  const header = headerOf(journal);
  const deployment = await runnerOf(parley).repository.deployments.forRun(header);
  const requests = new RequestHistory(journal);
  return (entry) => {
    requests.add(entry);
    const { process, node: step } = locate(deployment, 'request' in entry ? entry.request : '');
    const callee = step?.callee === undefined ? undefined : deployment.callee(step);
    const nameOf = (id: string): string => nameIn(process, id);
    return describeEntry(entry, { nameOf, callee: callee && show(callee.name || callee.id), requests });
  };
}

function nameIn(process: Process | undefined, id: string): string {
  const flow = process?.flows.get(id);
  if (flow) return flow.name ? show(flow.name) : `the way to ${nameIn(process, flow.target.id)}`;
  const name = process?.nodes.get(elementIn(id))?.name;
  return name && name !== elementIn(id) ? `${show(name)} (${id})` : id;
}
