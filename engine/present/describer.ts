import type { Engine, RequestPlace } from '../api/engine.ts';
import type { Entry } from '../api/entry.ts';
import { describeEntry } from '../journal/entry-sentence.ts';
import { RequestHistory } from '../journal/request-history.ts';
import { elementIn } from '../journal/request-id.ts';
import { headerOf } from '../runtime/actor/live-run.ts';
import { show } from '../values/wording.ts';

/** `describeEntry` for the entries of this journal and those that follow, with the names that its diagrams give to steps and flows. */
export async function describerOf(
  engine: Engine,
  journal: readonly Entry[],
): Promise<(entry: Entry) => string> {
  const locate = await engine.locatorFor(headerOf(journal));
  const requests = new RequestHistory(journal);
  return (entry) => {
    requests.add(entry);
    const { process, callee } = locate('request' in entry ? entry.request : '');
    return describeEntry(entry, {
      nameOf: (id) => nameIn(process, id),
      callee: callee && show(callee.name || callee.id),
      requests,
      bundles: engine.bundles,
    });
  };
}

function nameIn(process: RequestPlace['process'], id: string): string {
  const flow = process?.flows.get(id);
  if (flow) return flow.name ? show(flow.name) : `the way to ${nameIn(process, flow.target.id)}`;
  const name = process?.nodes.get(elementIn(id))?.name;
  return name && name !== elementIn(id) ? `${show(name)} (${id})` : id;
}
