import { isVote } from '../../api/bundle.ts';
import { writtenAt } from '../../api/engine.ts';
import type { Resolution } from '../../api/entry.ts';
import type { CompleteOptions } from '../../api/parley.ts';
import { askedOfNow } from '../../machine/passing.ts';
import { currentId, type Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, noData, toJson, type JsonObject } from '../../values/json.ts';
import { describeParty, mayBe, type Party } from '../../values/party.ts';
import type { Reply } from '../../values/reply.ts';
import { listOf, show } from '../../values/wording.ts';
import {
  acceptCall,
  acceptChoice,
  acceptItems,
  acceptOutput,
  asObject,
  givesOutput,
} from '../actor/acceptance.ts';
import type { Command } from '../actor/command.ts';
import { decideBranch, enterCall } from '../actor/computed.ts';
import { factsOf } from '../actor/expressions.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { outcomesFor, withChosenOutcome } from '../actor/outcomes.ts';
import { purposes } from '../actor/purposes.ts';
import { findQuestionCode } from '../actor/question-code.ts';
import { kindOf, viewRequest } from '../actor/request-view.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { checkAnswerer, checkIsSigned, fitting, whichOf } from './answerer.ts';
import { metadataOf, signatureOf } from './call-options.ts';
import { explainClosed } from './closed-request.ts';
import { closedByTime, tooLate } from './overdue.ts';
import { acceptOrRefuse, refusal } from './refusal.ts';

const optionNames = ['output', 'choice', 'error', 'reason', 'metadata', 'by', 'key', 'wait'];

const unrefinedWarning =
  "The answer is checked by JSON Schema alone: the code of its question's schema, with any refinement, is not in this program.";

/**
 * Resolves a request from outside. Without `target`, it is the one question that is open to `by`.
 * In a fork, the time that has passed since the first run does not count, and access has been checked.
 */
export function completing(
  services: Services,
  target: string | undefined,
  options: CompleteOptions & { readonly [writtenAt]?: number },
  { isFork = false } = {},
): Command {
  const signature = signatureOf(options, optionNames, 'complete');
  const { output, choice, error, reason, [writtenAt]: asOf } = options;
  const metadata = metadataOf(services.settings, options);
  const { replySize } = services.settings.limits;
  const sent = toJson(
    { output, choice, error, reason },
    'the answer',
    'INVALID_OUTPUT',
    replySize,
  ) as JsonObject;

  const member = options.by && services.settings.team.memberOf(options.by);

  // An answer is to the question that was open when it came. If a deadline or another answer closes that one
  // first, the answer must not pass to the next, which its sender has never seen.
  let question: string | undefined;
  const aim = (run: LiveRun): void => {
    const [only, other] = fitting(run, target, member);
    if (only?.question && other === undefined) question ??= only.id;
  };

  const command: Command = (run) => {
    const isRepeat = signature.key !== undefined && run.state.keys.has(signature.key);
    const meant = currentId(run.state, isRepeat ? target : (question ?? target));
    const found = isRepeat ? [] : fitting(run, meant, member);
    if (isFork || services.access.isOpen) return resolve(run, meant, found);
    const request = found.length === 1 ? viewRequest(run.deployment, found[0]!) : undefined;
    const action = request?.kind === 'message' || request?.kind === 'signal' ? 'send' : 'complete';
    const isLate = found.length === 0 && !isRepeat;
    return services.access
      .check(options.by, action, { run, request, isLate })
      .then(() => resolve(run, meant, found));
  };

  const resolve = (run: LiveRun, meant: string | undefined, found: Request[]): ReturnType<Command> => {
    if (found.length > 1) throw whichOf(run, found, member, sent, signature);
    const [request] = found;
    if (request === undefined) return explainClosed(services, run, meant, sent, signature);
    const now = services.settings.clock.now();
    const overdue = isFork ? undefined : closedByTime(run, Math.min(now, asOf ?? now)).get(request.id);
    if (overdue) throw refusal(run, request.id, tooLate(run, request, overdue), sent, signature);
    const hasCode = request.question === undefined || findQuestionCode(run, request);
    const resolution = acceptOrRefuse(run, request, sent, signature, () => {
      if (!isFork) checkIsSigned(request, sent, signature);
      if (member) checkAnswerer(run.deployment, request, member, sent, signature);
      return acceptAnswer(run.deployment, request, sent, signature.by, now);
    });
    if (!hasCode)
      services.settings.logger().warn({ run: run.state.id, request: request.id }, unrefinedWarning);
    const remark = {
      ...(typeof sent.reason === 'string' && { reason: sent.reason }),
      ...(!hasCode && { unrefined: true as const }),
    };
    return run.append(
      {
        type: 'resolved',
        request: request.id,
        resolver: 'outside',
        ...resolution,
        ...remark,
        ...metadata,
        ...signature,
      },
      now,
    );
  };
  return Object.assign(command, { aim, asOf });
}

export function acceptAnswer(
  deployment: Deployment,
  request: Request,
  sent: JsonObject,
  by: Party | undefined,
  now: number,
): Resolution {
  const { purpose, incident } = request;
  const kind = kindOf(request);
  checkOpenToOutside(deployment, request);
  const askedOf = askedOfNow(request);
  if (by && askedOf && !mayBe(by, askedOf)) {
    const message = `expected a reply from ${describeParty(askedOf)}, but this one is from ${describeParty(by)}. The question stays open.`;
    throw new ParleyError('WRONG_ANSWERER', message);
  }
  const { output, choice, error } = sent;
  if (error !== undefined) return acceptError(deployment, request, sent);
  if (request.blocksCompletion) return acceptWaiver(request, sent);
  if (choice !== undefined && outcomesFor(deployment, request)) {
    const fields = asObject(output, 'INVALID_OUTPUT', 'the output');
    return acceptOutput(deployment, request, withChosenOutcome(fields, choice));
  }
  if (kind !== 'choice' && choice !== undefined && purpose !== 'condition') {
    throw new ParleyError(
      'INVALID_CHOICE',
      `expected an output for this ${kind}, but found the choice ${show(choice)}.`,
    );
  }
  if (givesOutput(request)) return acceptOutput(deployment, request, output);
  // After an incident the caller's data is at fault, so the output takes its place whole.
  if (purpose === 'call' && incident) return { output: acceptCall(deployment, request, output) };
  const fields = asObject(output, 'INVALID_OUTPUT', 'the output');
  if (purpose === 'call') return { ...enterCall(deployment, request, fields ?? noData), facts: fields };
  const { standIn } = purposes[purpose];
  if (standIn) return standIn(deployment, fields ?? noData, request);
  if (purpose === 'items') return acceptItems(deployment, fields?.items);
  const facts = factsOf(deployment, request);
  if (facts && choice === undefined) return decideBranch(deployment, request, fields ?? noData, now);
  if (facts && !incident) {
    throw new ParleyError(
      'INVALID_CHOICE',
      `a decision table makes this choice. Give it ${listOf(facts, 'and')} as the output.`,
    );
  }
  if (
    purpose === 'condition' &&
    choice !== undefined &&
    acceptChoice(request, choice, 'the choice was')[0] !== 'yes'
  ) {
    throw new ParleyError(
      'INVALID_CHOICE',
      'a conditional event is completed once its condition holds. Until then, leave it open.',
    );
  }
  return {
    ...(kind === 'choice' && { choice: acceptChoice(request, choice, 'the choice was') }),
    ...(fields && { output: fields }),
  };
}

function checkOpenToOutside(deployment: Deployment, request: Request): void {
  const resolver = resolverOf(deployment, request);
  if (resolver === 'outside') return;
  const isComputed = resolver === 'engine' || resolver === 'watch';
  if (isComputed && mayStandIn(deployment, request)) return;
  const owner =
    typeof resolver === 'object'
      ? `its ${resolver.slot === 'judge' ? 'judge' : 'handler'}`
      : isComputed
        ? 'the diagram'
        : 'the clock';
  throw new ParleyError('NOT_OPEN', `this step is resolved by ${owner}, and is not open to anybody else.`);
}

/** What the engine has failed to compute it never will, so somebody may give it in the engine's place. */
function mayStandIn({ rules }: Deployment, request: Request): boolean {
  const { purpose, incident, attempts, blocksCompletion } = request;
  // The limit on steps holds a request without an attempt at it.
  if (incident === undefined || (attempts === 0 && rules.barsOutsiders)) return false;
  if (purpose === 'call') return incident.code === 'INVALID_INPUT';
  if (purposes[purpose].standIn) return true;
  return blocksCompletion || kindOf(request) === 'choice' || purpose === 'items' || purpose === 'task';
}

/** For an event that could not be evaluated, and that its activity or scope waits for. */
function acceptWaiver(request: Request, { choice, output }: JsonObject): Resolution {
  if (
    choice !== undefined &&
    output === undefined &&
    acceptChoice(request, choice, 'the choice was')[0] === 'no'
  )
    return { choice: ['no'] };
  throw new ParleyError(
    'INVALID_CHOICE',
    `expected only the choice "no", which says that this event did not happen, but found ${show({ choice, output })}.`,
  );
}

function acceptError(
  { bundles }: Deployment,
  { purpose, flowScope }: Request,
  { error, output, choice }: JsonObject,
): Resolution {
  const { code, message = code, data: given } = isObject(error) ? error : noData;
  if (
    typeof code !== 'string' ||
    typeof message !== 'string' ||
    output !== undefined ||
    choice !== undefined
  ) {
    throw new ParleyError(
      'INVALID_OUTPUT',
      `expected an error to be { code, message?, data? } and to come alone, but found ${show(error)}.`,
    );
  }
  if (purpose !== 'task') throw new ParleyError('INVALID_OUTPUT', 'expected an error only for a task.');
  // It would fail the whole decision, which is more than a veto can do.
  if (isVote(bundles, flowScope.instance.callers))
    throw new ParleyError('INVALID_OUTPUT', 'expected a vote or a decline, but found an error.');
  const data = asObject(given, 'INVALID_OUTPUT', "the error's data");
  return { error: { code, message, ...(data && { data }) } };
}

export function asReply(reply: string | null | Reply): Reply {
  return reply === null ? { silent: true } : typeof reply === 'string' ? { text: reply } : reply;
}
