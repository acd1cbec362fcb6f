import { isIncidental, type Entry, type Move } from '../../api/entry.ts';
import type { ForkOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import { formatJournal, parseJournal } from '../../journal/journal-file.ts';
import { historyOf, numbered, type PlainEntry } from '../../journal/migrations.ts';
import { closes } from '../../journal/request-history.ts';
import { elementIn, isComputation } from '../../journal/request-id.ts';
import type { Request } from '../../machine/state.ts';
import { BpmnError, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import { Attempt } from '../actor/attempt.ts';
import { headerOf, type LiveRun } from '../actor/live-run.ts';
import { kindOf } from '../actor/request-view.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { textsByHash } from '../deployment/sources.ts';
import { doesNotReplay, replayHistory, whereItWaits } from '../offline/replay-history.ts';
import { signatureOf } from './call-options.ts';
import { asReply, completing } from './complete.ts';
import { openedIn } from './renames.ts';
import { newRunId } from './start.ts';
import { todaysDeployment } from './todays-deployment.ts';

const optionNames = ['at', 'reply', 'output', 'choice', 'error', 'reason', 'by', 'wait'];

/** A stored run is forked on the diagrams that it is on; a journal from elsewhere, on today's. */
export async function fork(
  runner: Runner,
  from: string | readonly Entry[],
  options: ForkOptions,
): Promise<Run> {
  const { services } = runner;
  runner.checkOpen();
  const signature = signatureOf(options, optionNames, 'fork');
  const { at, reply, wait, ...given } = options;
  if (reply !== undefined && given.output !== undefined)
    throw new ParleyError('INVALID_OPTION', 'fork: expected a reply or an output, but found both.');
  const journal = Array.isArray(from)
    ? parseJournal(formatJournal(from), 'the journal')
    : await services.runs.history(from as string);
  const history = historyOf(journal);
  const { run: first, redacted } = headerOf(history);
  if (redacted)
    throw new ParleyError(
      'INVALID_JOURNAL',
      `run ${first}: this copy of its journal is redacted, and a real run must not go on from placeholders.`,
    );
  const deployment =
    typeof from === 'string'
      ? await services.deployments.forRun(headerOf(history))
      : await keptDeployment(services, journal);

  const now = services.settings.clock.now();
  const id = requestAt(history, at);
  const closing = history.findIndex((entry) => closes(entry, id));
  // The fork leaves out the move that closed the request, which may be another request's, and all after it.
  const end =
    closing < 0
      ? history.length
      : history.findLastIndex(
          (entry, index) => index <= closing && (entry.type === 'resolved' || entry.type === 'stopped'),
        );
  const forkedFrom = { run: first, request: id };
  const origin = {
    ...(signature.remote && { remote: true as const }),
    ...services.telemetry?.traceContext(),
  };
  const past = history.slice(0, end).flatMap((entry): PlainEntry[] => {
    if (isIncidental(entry) || entry.type === 'refused' || entry.type === 'kept') return [];
    if (entry.type !== 'started' && entry.type !== 'resolved') return [entry];
    const { key: _, ...rest } = entry;
    if (rest.type === 'resolved') return [rest];
    const { traceparent: __, correlationKey: ___, ...header } = rest;
    return [{ ...header, run: newRunId(now), forkedFrom, ...origin }];
  });
  const run = await replayHistory(deployment, numbered(past));
  const request = run.state.requests.get(id);
  if (request === undefined)
    throw doesNotReplay(deployment, id, `expected it to be open, but ${whereItWaits(run)}`);

  const inherited = run.seq;
  const answer = { ...given, ...(reply !== undefined && { output: asReply(reply) }) };
  const isAnswered = answer.output !== undefined || answer.choice !== undefined || answer.error !== undefined;
  askAgain(run, now, isAnswered ? request : undefined);
  if (isAnswered) await resolve(services, run, request, answer, now);
  else if (request.incident) run.append({ type: 'retried', request: id }, now);
  // The questions and notes that the fork inherits are not sent to anybody again.
  await services.runs.save(run, { ...run.takeCommit(), announced: inherited });
  return (await runner.ask(run.state.id, undefined, wait !== false)).run;
}

async function keptDeployment(services: Services, journal: readonly Entry[]): Promise<Deployment> {
  const { deployment, sources } = await todaysDeployment(services, journal, headerOf(journal).format);
  await services.store.keepSources(textsByHash(sources));
  return deployment;
}

function requestAt(history: readonly PlainEntry[], at: unknown): string {
  const ids = openedIn(history);
  const fitting = ids.includes(at as string)
    ? [at as string]
    : ids.filter((id) => elementIn(id) === at && !isComputation(id));
  if (fitting.length === 1) return fitting[0]!;
  const answered = history.flatMap((entry) =>
    entry.type === 'resolved' && entry.resolver === 'outside' ? [entry.request] : [],
  );
  const hint =
    didYouMean(typeof at === 'string' ? at : '', [...ids, ...ids.map(elementIn)]) ||
    (answered.length > 0 ? ` It has answers to ${listOf(answered, 'and')}.` : '');
  throw new ParleyError(
    'UNKNOWN_REQUEST',
    fitting.length > 1
      ? `fork: several requests fit. Name one of ${listOf(fitting)}.`
      : `fork: expected a request of the journal to fork at, but found ${show(at)}.${hint}`,
  );
}

/** Asks each open question again, with its whole time: the time that passed in the first run does not count. */
function askAgain(run: LiveRun, now: number, except: Request | undefined): void {
  const asked = new Map(
    run.unsaved.flatMap((entry) => (entry.type === 'asked' ? [[entry.request, entry] as const] : [])),
  );
  for (const request of run.state.requests.values()) {
    if (!request.question || request === except) continue;
    const { seq: _, at, ...first } = asked.get(request.id)!;
    const move = request.passed ? { ...first, askedOf: request.passed.to } : first;
    run.append(
      request.due === undefined ? move : { ...move, deadline: isoTime(now + request.due - Date.parse(at)) },
      now,
    );
  }
}

/** In a fork, the caller may also speak for a handler, a judge or a condition. Their guards still hold. */
async function resolve(
  services: Services,
  run: LiveRun,
  request: Request,
  answer: Omit<ForkOptions, 'at'>,
  now: number,
): Promise<void> {
  const resolver = resolverOf(run.deployment, request);
  const isChoice = kindOf(request) === 'choice';
  const isOverruled =
    typeof resolver === 'object' || (resolver === 'engine' && (isChoice || request.purpose === 'task'));
  if (!isOverruled) return completing(services, request.id, answer, { isFork: true })(run);
  const { output, choice, error, reason, by } = answer;
  if (isChoice !== (choice !== undefined) && !error) {
    throw new ParleyError(
      'INVALID_CHOICE',
      `fork: expected ${isChoice ? 'a choice' : 'an output'} for ${request.id}, but found ${isChoice ? 'none' : 'a choice'}.`,
    );
  }
  const call = (): unknown => {
    if (error) throw new BpmnError(error.code, error.message, error.data);
    return choice === undefined ? output : { choice, output, reason };
  };
  const binding = {
    slot: isChoice ? 'judge' : 'handler',
    guards: [],
    isBundled: false,
    ...(typeof resolver === 'object' && resolver),
    call,
    pure: true,
  } as const;
  const move = new Attempt(
    run.deployment,
    run.state.id,
    request,
    binding,
    request.attempts + 1,
    now,
    (note) => run.append(note, now),
  ).run() as Move;
  if (move.type === 'faulted')
    throw new ParleyError(move.error.code as ErrorCode, move.error.message, { request: request.id });
  const signature = signatureOf({ by }, ['by'], 'fork');
  run.append(move.type === 'resolved' ? { ...move, resolver: 'outside', ...signature } : move, now);
}
