import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import type { Run } from '../../api/run.ts';
import { stepIn } from '../../journal/request-id.ts';
import { earlierReply } from '../../present/earlier-reply.ts';
import { SequelIndex } from '../../present/sequel-index.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Party } from '../../values/party.ts';
import { show } from '../../values/wording.ts';
import { notableEntries } from './notable-entries.ts';
import type { RequestStatus } from './views.ts';

/** All the entries of a request's step, among the notable ones of its run. */
export function journalAround(engine: Engine, run: string, id: string): Promise<readonly Entry[]> {
  const step = stepIn(id);
  return notableEntries(engine, run, (entry) => 'request' in entry && stepIn(entry.request) === step);
}

/** While a request is open its run says all, unless that is a follow-up. */
export async function journalUnlessOpen(engine: Engine, run: Run, id: string): Promise<readonly Entry[]> {
  return run.open.some((each) => each.id === id && !each.card?.isFollowUp)
    ? []
    : journalAround(engine, run.id, id);
}

/** One request, or how it was closed. The journal is to be read after the run. */
export async function requestStatus(
  engine: Engine,
  run: Run,
  journal: readonly Entry[],
  id: string,
  viewer?: Party,
): Promise<RequestStatus> {
  const request = run.open.find((each) => each.id === id);
  if (request) return { request, earlier: viewer && earlierReply(journal, request, viewer) };
  const sequels = new SequelIndex(engine, journal);
  const history = sequels.requests;
  const last = history.closerOf(id);
  if (last === undefined) {
    const message = `run ${run.id}: ${show(id)} is neither open nor closed.`;
    throw new ParleyError('UNKNOWN_REQUEST', message, { run: run.id });
  }
  const closed = history.closingOf(last)!;
  const sequel = await sequels.of(id);
  const followUp = run.open.find(
    (each) => stepIn(each.id) === stepIn(id) && (history.questionOf(each.id)?.seq ?? 0) > last.seq,
  );
  return {
    closed,
    ...(sequel && { sequel: { kind: sequel.kind, text: sequel.text } }),
    ...((run.status === 'running' || (await sequels.awaitsPoll(id))) && { busy: true }),
    ...(followUp && { followUp }),
  };
}
