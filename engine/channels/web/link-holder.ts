import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import type { CompleteOptions, PassOptions } from '../../api/parley.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { closes, isClosing, RequestHistory } from '../../journal/request-history.ts';
import { stepIn } from '../../journal/request-id.ts';
import { titleIn } from '../../journal/subject.ts';
import { earlierReply } from '../../present/earlier-reply.ts';
import { isQuestion } from '../../present/open-requests.ts';
import { subjectFor } from '../../present/request-text.ts';
import type { Grant } from '../../values/credentials.ts';
import { ParleyError } from '../../values/errors.ts';
import type { FormProblem } from '../../values/form-schema.ts';
import { isoTime } from '../../values/iso-time.ts';
import { mayBe } from '../../values/party.ts';
import type { Json } from '../../values/json.ts';
import { isSameParty } from '../../values/same-party.ts';
import { reasonIn, Rejection } from './failures.ts';
import { journalAround, journalUnlessOpen, requestStatus } from './request-status.ts';
import type { LinkView } from './views.ts';

export const beyondLink = 'a link opens its one question, and nothing else.';

/** All links have the same address, so the version tells them apart. */
export async function versionOfLink(engine: Engine, { only, expires }: Grant): Promise<string> {
  return JSON.stringify([only, expires, await engine.lastSeq(only!.run).catch(explainHidden)]);
}

/** The link's question, or its follow-up once there is one, and nothing else of the run. */
export async function viewLink(engine: Engine, grant: Grant): Promise<LinkView> {
  const { by, expires, only } = grant;
  // The run is read first. If the follow-up comes between the two, it still says that it is busy.
  const run = await engine.parley.get(only!.run).catch(explainHidden);
  const journal = await journalUnlessOpen(engine, run, only!.request);
  const reach = reachOf(grant, journal);
  const request = run.open.find(({ id }) => reach.includes(id));
  const closed = reach.findLast((id) => id !== request?.id && journal.some((entry) => closes(entry, id)));
  const passing = request ? request.passed : new RequestHistory(journal).passingOf(reach.at(-1)!);
  if (passing && !mayBe(passing.to, by)) {
    const { reason: _, ...passed } = passing;
    return { by, expires: isoTime(expires!), passed };
  }
  const earlier = request && earlierReply(journal, request, by);
  const head = { by, expires: isoTime(expires!), ...(earlier && { earlier }) };
  const subject = request && !isQuestion(request) ? await subjectShown(engine, run, request) : undefined;
  if (request && closed === undefined) return { ...head, request, subject };
  const { followUp, sequel, ...status } = await requestStatus(engine, run, journal, closed ?? only!.request);
  if (request) return { ...head, request, sequel };
  // What somebody else answered is not the holder's to know.
  const isOthers = status.closed?.by !== undefined && !mayBe(status.closed.by, by);
  const hasFurtherQuestion = followUp !== undefined && { hasFurtherQuestion: true as const };
  return { ...head, ...status, ...(!isOthers && { sequel }), ...hasFurtherQuestion };
}

/** With `roles`, a question that was open to anybody shows its run only for as long as it is open. */
function explainHidden(thrown: unknown): never {
  if (!(thrown instanceof ParleyError) || thrown.code !== 'FORBIDDEN') throw thrown;
  throw new Rejection('FORBIDDEN', 'this question has closed, or is not open to you.');
}

/** A subject that was made of input values would show the holder more than their request. */
async function subjectShown(engine: Engine, run: Run, request: OpenRequest): Promise<string | undefined> {
  const subject = subjectFor(run, request);
  // A key comes before input values, and is what an MCP client calls the subject.
  if (subject === undefined || run.key !== undefined) return subject;
  const { data = {} } = await engine.parley.get(run.id, { data: true });
  return titleIn(data) === subject ? subject : undefined;
}

export function answerByLink(
  engine: Engine,
  grant: Grant,
  { request, ...answer }: Pick<CompleteOptions, 'output' | 'choice'> & { request?: string },
): Promise<LinkView> {
  return moveByLink(engine, grant, request, 'the answer came too late', (run, id) =>
    engine.parley.complete(run, id, { ...answer, wait: false }),
  );
}

/** The holder gets no link for the new addressee, so this gives nobody a way to answer as somebody else. */
export function passByLink(
  engine: Engine,
  grant: Grant,
  { request, to, reason }: PassOptions,
): Promise<LinkView> {
  return moveByLink(engine, grant, request, 'it cannot be passed on', (run, id) =>
    engine.parley.pass(run, { request: id, to, reason, wait: false }),
  );
}

/** A follow-up has to be named, so that a first reply that is sent twice cannot use it up. */
async function moveByLink(
  engine: Engine,
  grant: Grant,
  named: string | undefined,
  ifClosed: string,
  move: (run: string, request: string) => Promise<unknown>,
): Promise<LinkView> {
  const { run, request: first } = grant.only!;
  const request = named ?? first;
  await checkReach(engine, grant, request);
  try {
    await move(run, request);
  } catch (thrown) {
    // The engine's message for these goes on to list what else is open.
    if (thrown instanceof ParleyError && (thrown.code === 'TOO_LATE' || thrown.code === 'UNKNOWN_REQUEST')) {
      throw new Rejection('TOO_LATE', `this question is closed, so ${ifClosed}.`);
    }
    const reason = thrown instanceof ParleyError && reasonIn(thrown);
    throw reason ? new Rejection(thrown.code, reason) : thrown;
  }
  return viewLink(engine, grant);
}

export async function checkByLink(
  engine: Engine,
  grant: Grant,
  { request = grant.only!.request, data }: { request?: string; data: Json },
): Promise<readonly FormProblem[]> {
  await checkReach(engine, grant, request);
  return engine.checkForm(grant.only!.run, request, data);
}

async function checkReach(engine: Engine, grant: Grant, request: string): Promise<void> {
  const { run, request: first } = grant.only!;
  if (request !== first && !reachOf(grant, await journalAround(engine, run, first)).includes(request))
    throw new Rejection('FORBIDDEN', beyondLink);
}

/**
 * The requests that a link opens: its own, and each that its step put next as a follow-up to the holder's
 * reply. Where the step had two questions open at once, it is not certain which one is followed up.
 */
function reachOf({ by, only }: Grant, journal: readonly Entry[]): string[] {
  const reach = [only!.request];
  const open = new Set<string>();
  let isHolders = false;
  for (const entry of journal) {
    if (!('request' in entry) || stepIn(entry.request) !== stepIn(only!.request)) continue;
    if (entry.type === 'asked') {
      open.add(entry.request);
      if (open.size > 1 || (isHolders && entry.card?.isFollowUp !== true)) break;
      if (isHolders) reach.push(entry.request);
      isHolders = false;
    } else if (isClosing(entry)) {
      open.delete(entry.request);
      isHolders = entry.request === reach.at(-1) && 'by' in entry && isSameParty(entry.by, by);
    }
  }
  return reach;
}
