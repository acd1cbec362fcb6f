// Which request an answer is for, and whether its sender may give it.

import { isVote } from '../../api/bundle.ts';
import { isDoable } from '../../api/request-kinds.ts';
import { isComputation } from '../../journal/request-id.ts';
import type { Request } from '../../machine/state.ts';
import { audienceOf, describeAudience, keysOf, mayAnswer, type Member } from '../../values/audience.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { describeParty } from '../../values/party.ts';
import { listOf } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { purposes } from '../actor/purposes.ts';
import type { RunState } from '../actor/request-groups.ts';
import { addresseesOf } from '../actor/request-view.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { Signature } from './call-options.ts';
import { refusal } from './refusal.ts';

/**
 * `target` is a request's id or its element. Without it, the questions. Of several, it gives those that are open to
 * the member. If none is, it gives them all, so that the refusal can say why.
 */
export function fitting(run: LiveRun, target: string | undefined, member?: Member): Request[] {
  const { state, deployment, groups } = run;
  const exact = target === undefined ? undefined : state.requests.get(target);
  if (exact) return [exact];
  const fits = ({ id, node, question }: Request): unknown =>
    target === undefined ? question : node.id === target && !isComputation(id);
  if (member) {
    const keys = [anybody, ...keysOf(member)];
    const near = groups.candidates(keysByTarget, (known) => keys.some((key) => known.get(target)?.has(key)));
    const own = [...near].filter((request) => fits(request) && isOpenTo(deployment, request, member));
    if (own.length > 0) return own;
  }
  return [...groups.candidates(keysByTarget, (known) => known.has(target))].filter(fits);
}

/** Those that are open to the member. If none is, all of them. */
export function openTo({ deployment }: LiveRun, found: Request[], member: Member | undefined): Request[] {
  const own = member ? found.filter((request) => isOpenTo(deployment, request, member)) : [];
  return own.length > 0 ? own : found;
}

const anybody = '';

/** For each element, and under `undefined` for the questions, the keys of those whom a request is open to. */
function keysByTarget(
  requests: Iterable<Request>,
  { deployment }: RunState,
): Map<string | undefined, Set<string>> {
  const known = new Map<string | undefined, Set<string>>();
  for (const request of requests) {
    const keys = isAnybodys(deployment, request) ? [anybody] : audienceOf(addresseesOf(deployment, request));
    for (const target of request.question ? [request.node.id, undefined] : [request.node.id]) {
      const all = known.get(target) ?? new Set();
      for (const key of keys) all.add(key);
      known.set(target, all);
    }
  }
  return known;
}

/** Events are nobody's in particular. Nor is a step that a handler has, which is refused for that reason. */
function isAnybodys(deployment: Deployment, request: Request): boolean {
  return !isDoable(purposes[request.purpose]) || typeof resolverOf(deployment, request) === 'object';
}

function isOpenTo(deployment: Deployment, request: Request, member: Member): boolean {
  return isAnybodys(deployment, request) || mayAnswer(addresseesOf(deployment, request), member);
}

export function whichOf(
  run: LiveRun,
  found: readonly Request[],
  member: Member | undefined,
  sent: JsonObject,
  signature: Signature,
): ParleyError {
  const { id } = run.state;
  if (member && !isOpenTo(run.deployment, found[0]!, member)) {
    const message = `run ${id}: ${found.length} requests fit, but none is open to ${describeParty(member)}.`;
    return refusal(run, '', new ParleyError('WRONG_ANSWERER', message), sent, signature);
  }
  const message = `run ${id}: several requests fit. Name one of ${listOf(found.map((each) => each.id))}.`;
  return new ParleyError('UNKNOWN_REQUEST', message, { run: id });
}

export function checkAnswerer(
  deployment: Deployment,
  request: Request,
  member: Member,
  { output }: JsonObject,
  { remote }: Signature,
): void {
  const { question } = request;
  if (!isOpenTo(deployment, request, member)) {
    const [expected, found] = [describeAudience(addresseesOf(deployment, request)), describeParty(member)];
    const message = question
      ? `expected a reply from ${expected}, but this one is from ${found}. The question stays open.`
      : `expected this step to be done by ${expected}, but found ${found}${member.id === undefined ? ' without an id' : ''}. It stays open.`;
    throw new ParleyError('WRONG_ANSWERER', message);
  }
  if (member.id === undefined && isVote(deployment.bundles, request.flowScope.instance.callers)) {
    throw new ParleyError(
      'WRONG_ANSWERER',
      `expected a vote from somebody with an id, so that nobody counts twice, but this one is from ${describeParty(member)}. The question stays open.`,
    );
  }
  // Silence may apply a default, so only a deadline or the person can bring it about.
  const isPersons = question !== undefined && question.askedOf?.kind !== 'agent';
  if (remote && member.kind === 'agent' && isPersons && isObject(output) && output.silent !== undefined) {
    throw new ParleyError(
      'WRONG_ANSWERER',
      "an agent cannot declare a person's silence. The question stays open until it is answered or declined, or its deadline passes.",
    );
  }
}

/** A reply that names nobody counts as the word of the one who is asked, but may come from whoever was asked before. */
export function checkIsSigned(
  { question, passed }: Request,
  { output }: JsonObject,
  { by }: Signature,
): void {
  if (!question || !passed || by?.id !== undefined || (isObject(output) && output.silent === true)) return;
  throw new ParleyError(
    'WRONG_ANSWERER',
    `it was passed to ${describeParty(passed.to)}, so a reply has to say with "by" that it is theirs. The question stays open.`,
  );
}
