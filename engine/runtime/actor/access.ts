// The one place that says who may do what. docs/guides/teams.md has the table.

import type { Action, Attempt } from '../../api/access.ts';
import type { RememberedDecision } from '../../api/decisions.ts';
import { isDoable } from '../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { holdsRole, isUnlimited, keyOfParty, keysOf, mayAnswer, type Member } from '../../values/audience.ts';
import { affectsAllRuns, messageOf, ParleyError } from '../../values/errors.ts';
import { acceptParty, describeParty, isRemote, type Party } from '../../values/party.ts';
import { isSameParty } from '../../values/same-party.ts';
import { show } from '../../values/wording.ts';
import type { Settings } from '../deployment/settings.ts';
import type { LiveRun } from './live-run.ts';
import { partKeysOf } from './parties.ts';
import type { RunRepository } from './run-repository.ts';
import { withinTime } from './within-time.ts';

/** What an action is about, as far as there is anything. */
interface Subject {
  readonly run?: LiveRun;
  readonly request?: OpenRequest;
  readonly to?: Party;
  readonly process?: string;
  /** For `complete`: nothing that is open is meant, so all that can come of it is a refusal in the journal. */
  readonly isLate?: boolean;
  readonly decision?: RememberedDecision;
  /** For `start`: the lane and role of the start event, where `roles` names them. */
  readonly startRoles?: readonly string[];
}

interface Rule {
  /** Completes "may not …". */
  readonly verb: string;
  /** Who may, besides an admin. */
  readonly who: string;
  readonly holds: (member: Member, subject: Subject) => boolean;
}

const shares = (run: LiveRun | undefined, keys: readonly string[]): boolean => run?.hasParty(keys) === true;

/** The keys of the runs that roles let a member see. None if they see all. */
export function keysSeenBy(member: Member): string[] | undefined {
  return isUnlimited(member) ? undefined : [...keysOf(member), ...partKeysOf(member)];
}

const hasDecided = (member: Member, { decision }: Subject): boolean =>
  member.id !== undefined && isSameParty(decision?.answeredBy, member);

const sees: Omit<Rule, 'verb'> = {
  who: 'a part in it',
  holds: (member, subject) => hasDecided(member, subject) || shares(subject.run, keysSeenBy(member)!),
};
const hasPart: Omit<Rule, 'verb'> = {
  who: 'a part in it',
  holds: (member, { run }) => shares(run, partKeysOf(member)),
};
const adminsOnly: Omit<Rule, 'verb'> = { who: '', holds: () => false };

const rules: Readonly<Record<Action, Rule>> = {
  read: {
    verb: 'see that run',
    who: sees.who,
    holds: (member, subject) =>
      sees.holds(member, subject) ||
      (subject.decision !== undefined && holdsRole(member, subject.decision.scope)),
  },
  // Which of its requests they may complete is for `mayAnswer` to say.
  complete: {
    verb: 'complete anything in that run',
    who: sees.who,
    holds: (member, subject) =>
      sees.holds(member, subject) || (subject.isLate === true && subject.run?.wasOpenTo(member) === true),
  },
  pass: { verb: 'pass on anything in that run', ...sees },
  start: {
    verb: 'start that process',
    who: "the role of its start event's lane",
    holds: (member, { startRoles = [] }) =>
      startRoles.length === 0 || startRoles.some((role) => holdsRole(member, role)),
  },
  send: { verb: 'send anything to that run', ...hasPart },
  retry: { verb: 'retry that run', ...hasPart },
  cancel: {
    verb: 'cancel that run',
    who: 'having started it',
    holds: (member, { run }) => member.id !== undefined && run?.origin.starter === keyOfParty(member),
  },
  publish: {
    verb: 'publish',
    who: 'the role "publisher"',
    holds: (member) => holdsRole(member, 'publisher'),
  },
  update: { verb: 'update that run', ...adminsOnly },
  fork: { verb: 'fork that run', ...adminsOnly },
  migrate: { verb: 'migrate that run', ...adminsOnly },
  withdrawDecision: { verb: 'withdraw that decision', who: 'having made it', holds: hasDecided },
};

/** A run takes no other move while `authorize` considers an answer to it. */
const authorizeMilliseconds = 10_000;

interface Sources {
  readonly settings: Settings;
  readonly runs: RunRepository;
}

/** A call without `by` is the program's own, and is always allowed. */
export class Access {
  readonly #services: Sources;
  /** Neither `roles` nor `authorize` is given. */
  readonly isOpen: boolean;

  constructor(services: Sources) {
    const { roleNames, authorize } = services.settings.team;
    this.#services = services;
    this.isOpen = roleNames === undefined && authorize === undefined;
  }

  /** Why it is not allowed, in words that tell nothing of the run: not even whether there is one. */
  async objection(by: Party | undefined, action: Action, subject: Subject): Promise<ParleyError | undefined> {
    if (by === undefined || this.isOpen) return undefined;
    const member = this.#memberOf(by, action);
    const byRoles = objectionOfRoles(member, action, subject);
    if (byRoles || this.#services.settings.team.authorize === undefined) return byRoles;
    const { request, decision, to } = subject;
    const run = subject.run?.view();
    const process = subject.process ?? run?.process;
    const about = { ...(process && { process }), ...(run && { run }), ...(decision && { decision }) };
    const refusal = (verb: string): ParleyError =>
      new ParleyError('FORBIDDEN', `${describeParty(by)} may not ${verb}: "authorize" does not allow it.`);
    // A channel passes on the result of a move, or why it was refused, and both tell of the run.
    const isShown = run !== undefined && action !== 'read' && isRemote(by);
    if (isShown && !(await this.#ask(member, { action: 'read', ...about }))) return refusal(rules.read.verb);
    if (await this.#ask(member, { action, ...about, ...(request && { request }), ...(to && { to }) }))
      return undefined;
    return refusal(request && action !== 'pass' ? 'complete that request' : rules[action].verb);
  }

  async check(by: Party | undefined, action: Action, subject: Subject): Promise<void> {
    const objection = await this.objection(by, action, subject);
    if (objection) throw objection;
  }

  /** For a stored run. With `rolesOnly`, the caller has yet to `check`, once it knows the request. */
  async checkRun(by: Party | undefined, action: Action, id: string, rolesOnly = false): Promise<void> {
    if (by === undefined || this.isOpen) return;
    const { runs, settings } = this.#services;
    const member = this.#memberOf(by, action);
    if (isUnlimited(member) && (rolesOnly || settings.team.authorize === undefined)) return;
    const objectionTo = (run: LiveRun): ParleyError | undefined | Promise<ParleyError | undefined> =>
      rolesOnly
        ? objectionOfRoles(member, action, { run, isLate: true })
        : this.objection(by, action, { run });
    const objection = await runs.read(id, objectionTo).catch((thrown: unknown) => {
      const isAboutRun = thrown instanceof ParleyError && thrown.details.run !== undefined;
      throw (isAboutRun && objectionOfRoles(member, action, {})) || thrown;
    });
    if (objection) throw objection;
  }

  /** A decision may have outlived its run. It is then judged without one, as it is if that cannot be read. */
  async objectionAbout(
    decision: RememberedDecision,
    by: Party | undefined,
    action: Action,
  ): Promise<ParleyError | undefined> {
    if (by === undefined || this.isOpen) return undefined;
    const objectionWith = (run?: LiveRun): Promise<ParleyError | undefined> =>
      this.objection(by, action, { run, decision });
    return this.#services.runs.read(decision.run, objectionWith).catch((thrown: unknown) => {
      if (affectsAllRuns(thrown)) throw thrown;
      return objectionWith();
    });
  }

  async allows(by: Party, action: Action, id: string): Promise<boolean> {
    try {
      await this.checkRun(by, action, id);
      return true;
    } catch (thrown) {
      if (thrown instanceof ParleyError && ['FORBIDDEN', 'WRONG_ANSWERER'].includes(thrown.code))
        return false;
      throw thrown;
    }
  }

  /** The tasks and choices that a party may complete now. `most` saves asking `authorize` about the rest. */
  async openTo(by: Party, run: Run, most = Infinity): Promise<OpenRequest[]> {
    const member = this.#memberOf(by, 'openTo');
    const open: OpenRequest[] = [];
    for (const request of run.open) {
      if (open.length >= most) break;
      const isOpen = isDoable(request) && mayAnswer(request, member);
      if (isOpen && (await this.#ask(member, { action: 'complete', process: run.process, run, request })))
        open.push(request);
    }
    return open;
  }

  #memberOf(by: Party, place: string): Member {
    acceptParty(by, `${place}: by`, 'INVALID_OPTION');
    return this.#services.settings.team.memberOf(by);
  }

  async #ask({ kind, id, roles = [] }: Member, about: Omit<Attempt, 'by' | 'roles'>): Promise<boolean> {
    const { team, logger } = this.#services.settings;
    const { authorize } = team;
    if (authorize === undefined) return true;
    const by = id === undefined ? { kind } : { kind, id };
    const late = (): Error => new Error(`it gave no answer in ${authorizeMilliseconds} ms`);
    try {
      const verdict: unknown = await withinTime(authorizeMilliseconds, late, () =>
        authorize({ by, roles, ...about }),
      );
      if (typeof verdict === 'boolean') return verdict;
      throw new Error(`expected true or false, but found ${show(verdict)}`);
    } catch (thrown) {
      const fields = { run: about.run?.id, action: about.action, err: thrown };
      logger().error(fields, `authorize failed, so nothing is allowed: ${messageOf(thrown)}`);
      return false;
    }
  }
}

function objectionOfRoles(member: Member, action: Action, subject: Subject): ParleyError | undefined {
  const { verb, who, holds } = rules[action];
  if (isUnlimited(member) || holds(member, subject)) return undefined;
  if (action === 'complete')
    return new ParleyError('WRONG_ANSWERER', `nothing in that run is open to ${describeParty(member)}.`);
  const needs = `${who && `${who}, or `}the role "admin"`;
  return new ParleyError('FORBIDDEN', `${describeParty(member)} may not ${verb}: that takes ${needs}.`);
}
