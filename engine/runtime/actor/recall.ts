// Whoever gives a run its data may choose any id and scope. So a recall must not show them a decision that they may
// not read, or pass off an answer to one question as the answer to another.

import type { RememberedDecision } from '../../api/decisions.ts';
import type { Resolved } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import type { DecisionStore, StoredDecision } from '../../store/contract/decisions.ts';
import { digest } from '../../values/digest.ts';
import { describeParty } from '../../values/party.ts';
import type { LiveRun } from './live-run.ts';
import { subjectKey, viewDecision, type DecisionBody } from './remembering.ts';
import type { Services } from './services.ts';

/** The move that resolves a request of the purpose `recall`. */
export async function recall(services: Services, run: LiveRun, request: Request): Promise<Resolved> {
  const { store, settings } = services;
  const latest = await latestFor(store.decisions, run, request);
  const found = latest?.withdrawal === null ? await ifAllowed(services, run, request, latest) : undefined;
  const memory = run.deployment.memoryOf(request.node.process)!;
  const output = memory.recall(found, request.data, settings.clock.now());
  return { type: 'resolved', request: request.id, resolver: 'engine', ...(output && { output }) };
}

/** It may be one of the run's own that the store does not have yet. */
async function latestFor(
  store: DecisionStore,
  { deployment, decisions: unsaved }: LiveRun,
  { node, data }: Request,
): Promise<StoredDecision | undefined> {
  const wanted = deployment.memoryOf(node.process)!.subjectOf(data)!;
  const subject = subjectKey(wanted);
  const answerer = wanted.answeredBy.id === undefined ? undefined : digest(wanted.answeredBy.id);
  const own = unsaved?.findLast(
    (row) => row.subject === subject && row.answerer === (answerer ?? row.answerer),
  );
  const stored = await store.latest(subject, answerer);
  return own && own.at >= (stored?.at ?? own.at) ? { ...own, withdrawal: null, isReplaced: false } : stored;
}

/** Only the log says why it is not, as the run's readers are not to learn that there is one. */
async function ifAllowed(
  { access, settings }: Services,
  { deployment, state, origin: { authors = [] } }: LiveRun,
  { node, data }: Request,
  stored: StoredDecision,
): Promise<RememberedDecision | undefined> {
  const decision = viewDecision(stored);
  const passOver = (why: string): undefined => {
    settings.logger().info({ run: state.id }, `decision ${decision.id} is not recalled: ${why}.`);
  };
  const { wording, hasAuthors } = JSON.parse(stored.body) as DecisionBody;
  const asked = digest(...deployment.memoryOf(node.process)!.wordingOf(decision.record, data));
  if ((hasAuthors || authors.length > 0) && asked !== wording)
    return passOver('its question was worded otherwise');
  for (const author of decision.run === state.id ? [] : authors) {
    if (await access.objectionAbout(decision, author, 'read'))
      return passOver(`${describeParty(author)}, who gave this run data, may not read it`);
  }
  return decision;
}
