import type { PassOptions } from '../../api/parley.ts';
import { isClosing } from '../../journal/request-history.ts';
import { elementIn } from '../../journal/request-id.ts';
import { askedOfNow } from '../../machine/passing.ts';
import { currentId, type Request } from '../../machine/state.ts';
import { describeAudience, mayAnswer, mayPassOn, partyNamed } from '../../values/audience.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { acceptParty, describeParty, type Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { isSameParty } from '../../values/same-party.ts';
import { listOf, show } from '../../values/wording.ts';
import type { Command } from '../actor/command.ts';
import { aboutRequest } from '../actor/incident.ts';
import type { LiveRun } from '../actor/live-run.ts';
import {
  addresseesOf,
  addressing,
  firstAddresseesOf,
  isForSomebody,
  viewRequest,
} from '../actor/request-view.ts';
import type { Services } from '../actor/services.ts';
import { fitting, openTo } from './answerer.ts';
import { reasonOf, signatureOf } from './call-options.ts';
import { closedByTime, whatWasDue } from './overdue.ts';
import { excerptForTarget } from './journal-excerpt.ts';
import { whatIsOpen } from './refusal.ts';

/** Gives an open question, task or choice to somebody else. Nothing else about it changes. */
export function passing(services: Services, options: PassOptions): Command {
  const signature = signatureOf(options, ['to', 'request', 'reason', 'by', 'wait'], 'pass');
  const to = acceptReceiver(options.to);
  const remark = reasonOf(options);
  const { settings, access } = services;
  const member = options.by && settings.team.memberOf(options.by);

  return async (run) => {
    const { deployment, state } = run;
    const target = options.request === undefined ? undefined : currentId(state, String(options.request));
    const possible = (target === undefined ? [...state.requests.values()] : fitting(run, target)).filter(
      (request) => isForSomebody(deployment, request) && !request.incident,
    );
    const [request, ...others] = openTo(run, possible, member);
    const view = request && others.length === 0 ? viewRequest(deployment, request) : undefined;
    await access.check(options.by, 'pass', { run, request: view, to });
    if (request === undefined) throw await nothingToPass(services, run, target);
    const isMine = !member || mayPassOn(addresseesOf(deployment, request), member);
    if (view === undefined) {
      const message = isMine
        ? `several requests fit. Name one of ${listOf([request, ...others].map(({ id }) => id))}.`
        : `none of the requests that fit is open to ${describeParty(member)}.`;
      throw new ParleyError(isMine ? 'UNKNOWN_REQUEST' : 'WRONG_ANSWERER', `run ${state.id}: ${message}`, {
        run: state.id,
      });
    }
    // A call that is repeated, as when its response was lost, is harmless.
    if (isSameParty(request.passed?.to, to) && isSameParty(request.passed?.by, signature.by)) return;

    const refuse = (code: ErrorCode, message: string): never => {
      const { id: element, process } = request.node;
      const place = { run: state.id, request: request.id, process: process.id, element };
      throw new ParleyError(code, aboutRequest(request, message), place);
    };
    if (!isMine) {
      const holder = describeAudience(addresseesOf(deployment, request));
      refuse(
        'WRONG_ANSWERER',
        `expected it to be passed on by ${holder}, but found ${describeParty(member)}.`,
      );
    }
    const objection = objectionTo(services, run, request, to);
    if (objection) refuse('WRONG_ANSWERER', objection);
    const passed = { ...run.view(), open: [{ ...view, ...addressing(request, to) }] };
    if (!access.isOpen && (await access.openTo(to, passed)).length === 0)
      refuse('FORBIDDEN', `"authorize" would not let ${describeParty(to)} answer it.`);
    const now = settings.clock.now();
    const timer = closedByTime(run, now).get(request.id);
    if (timer) refuse('TOO_LATE', `${whatWasDue(timer)}, so it cannot be passed on.`);
    run.append({ type: 'passed', request: request.id, to, ...signature, ...remark }, now);
  };
}

function acceptReceiver(given: unknown): Party {
  const { kind, id } = acceptParty(given, 'pass: to', 'INVALID_OPTION');
  return id?.trim() ? { kind, id: id.trim() } : refuseOption('pass: to', 'somebody with an id', given);
}

async function nothingToPass(
  services: Services,
  run: LiveRun,
  target: string | undefined,
): Promise<ParleyError> {
  const { id } = run.state;
  const isOpen = target !== undefined && fitting(run, target).length > 0;
  const wasOpen =
    target !== undefined &&
    !isOpen &&
    (await excerptForTarget(services, run, target))
      .filter(isClosing)
      .some(({ request }) => request === target || elementIn(request) === target);
  const [code, found]: [ErrorCode, string] = isOpen
    ? ['NOT_OPEN', `${target} is none that waits for somebody`]
    : wasOpen
      ? ['TOO_LATE', `${target} has closed`]
      : ['UNKNOWN_REQUEST', `found ${target === undefined ? 'none' : show(target)}`];
  const message = `run ${id}: expected an open question, task or choice to pass on, but ${found}. ${whatIsOpen(run)}`;
  return new ParleyError(code, message, { run: id });
}

/** Passing takes the place of a name. It is no way round a candidate group, a lane or `fulfilment`. */
function objectionTo({ settings }: Services, run: LiveRun, request: Request, to: Party): string | undefined {
  const { askedOf, assignee } = addresseesOf(run.deployment, request);
  const holder = askedOf ?? (assignee === undefined ? undefined : partyNamed(assignee));
  const found = describeParty(to);
  if (isSameParty(holder, to)) return `expected somebody else, but it is for ${found} already.`;
  if (holder?.kind === 'person' && to.kind === 'agent')
    return `it is for a person, so it cannot be passed to ${found}.`;
  const first = firstAddresseesOf(run.deployment, request);
  const circle = { ...first, assignee: undefined, askedOf: first.askedOf && { kind: to.kind } };
  const receiver = settings.team.memberOf(to);
  if (first.askedOf?.id === undefined && !mayAnswer(first, receiver) && !mayAnswer(circle, receiver))
    return `expected it to be passed to ${describeAudience(circle)}, but found ${found}.`;
  return objectionOfCaller(run, request, to);
}

/** A bundled process that has called the one which asks may have a rule of its own. */
function objectionOfCaller({ deployment, state }: LiveRun, request: Request, to: Party): string | undefined {
  const call = request.flowScope.instance.caller;
  const rule = call && deployment.bundleOf(call.node.process)?.objectionToPassing;
  if (!rule) return undefined;
  const { path, variables } = call.flowScope.instance;
  const asked = [...state.requests.values()].flatMap(
    (other) => (other.id.startsWith(path) && askedOfNow(other)) || [],
  );
  return rule({ call: call.node.id, data: variables.data, asked, to });
}
