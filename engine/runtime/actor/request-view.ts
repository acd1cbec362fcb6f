import { isDoable } from '../../api/request-kinds.ts';
import type { Extension, OpenRequest, RequestKind } from '../../api/run.ts';
import { iterationOf, type Request } from '../../machine/state.ts';
import { activitiesAt } from '../../model/activities.ts';
import { branchesOf, yesOrNo } from '../../model/branches.ts';
import type { Node } from '../../model/model.ts';
import { keyOfParty, partyNamed, type Addressed } from '../../values/audience.ts';
import type { Branch } from '../../values/branch.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deepFreeze } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { shownPrecondition } from '../deployment/process-info.ts';
import { assignmentOf } from './assignment.ts';
import { purposes, type DraftView } from './purposes.ts';
import { resolverOf } from './resolver.ts';

export function kindOf({ purpose }: Request): RequestKind {
  return purposes[purpose].kind;
}

export function branchesFor({ purpose, node }: Request): readonly Branch[] {
  if (purpose === 'activities') return activitiesAt(node);
  return purpose === 'choice' ? branchesOf(node) : yesOrNo(node);
}

/** The step's own role or, in a lane that takes its caller's role, that of the calling activity. */
function roleOf(request: Request): string | undefined {
  let { node } = request;
  if (node.role !== undefined) return node.role;
  let { caller } = request.flowScope.instance;
  for (; node.hasCallersRole && caller; { caller } = caller.flowScope.instance) node = caller.node;
  return node.role;
}

/** Whether it is a task, choice or question that waits for somebody outside. */
export function isForSomebody(deployment: Deployment, request: Request): boolean {
  return isDoable(purposes[request.purpose]) && resolverOf(deployment, request) === 'outside';
}

/** All that decides whom it is open to. */
export function addresseesOf(deployment: Deployment, request: Request): Addressed {
  const first = firstAddresseesOf(deployment, request);
  return request.passed ? { ...first, ...addressing(request, request.passed.to) } : first;
}

/** The field that says whom a request has been passed to. */
export function addressing({ question }: Request, to: Party): Addressed {
  if (question) return { askedOf: to };
  const needsNoKind = to.kind === 'person' && partyNamed(to.id!).id === to.id;
  return { assignee: needsNoKind ? to.id : keyOfParty(to) };
}

/** As the diagram and the handler have it, whoever it has been passed to since. */
export function firstAddresseesOf(deployment: Deployment, request: Request): Addressed {
  const { node, question } = request;
  const { assignment } = assignmentOf(deployment, request);
  return {
    ...assignment,
    lane: node.lane,
    role: roleOf(request),
    askedOf: question?.askedOf,
  };
}

/** A call to a global task also has that task's, unless it has one of the same name itself. */
export function extensionsOf(deployment: Deployment, node: Node): readonly Extension[] {
  const inherited = deployment.globalTask(node)?.extensions ?? [];
  if (inherited.length === 0) return deepFreeze(node.extensions);
  const own = new Set(node.extensions.map(({ name }) => name));
  return deepFreeze([...node.extensions, ...inherited.filter(({ name }) => !own.has(name))]);
}

export function viewRequest(deployment: Deployment, request: Request): OpenRequest {
  const { id, node, purpose, question } = request;
  const { kind, title, describe } = purposes[purpose];
  const view: DraftView = {
    id,
    kind,
    process: node.process.id,
    element: node.id,
    name: title === undefined ? node.name : `${node.name}: ${title}`,
    openedAt: isoTime(request.openedAt),
  };
  const set = <Key extends keyof OpenRequest>(key: Key, value: OpenRequest[Key] | undefined): void => {
    if (value !== undefined) view[key] = value;
  };
  const global = deployment.globalTask(node);
  const skills = global ? [...node.skills, ...global.skills] : node.skills;
  const { callers } = request.flowScope.instance;
  const iteration = iterationOf(request);
  set('lane', node.lane);
  set('role', roleOf(request));
  // A question that is put to somebody by name is theirs, whoever the step is for.
  if (question?.askedOf?.id === undefined) Object.assign(view, assignmentOf(deployment, request).assignment);
  set('documentation', node.documentation ?? global?.documentation);
  if (skills.length > 0) view.skills = [...skills];
  const extensions = extensionsOf(deployment, node);
  if (extensions.length > 0) view.extensions = extensions;
  if (node.preconditions.length > 0) view.preconditions = node.preconditions.map(shownPrecondition);
  if (callers.length > 0) view.callers = callers;
  set('item', deepFreeze(iteration?.item));
  set('index', iteration?.index);
  if (request.token?.node === node) set('inputs', deepFreeze(request.token.local?.inputs));
  set('correlationKey', request.address?.correlationKey);
  describe?.(view, request, deployment);
  if (question) {
    deepFreeze(question);
    view.prompt = question.prompt;
    set('options', question.options);
    set('askedOf', question.askedOf);
    set('deadline', question.deadline);
    set('form', question.form);
    set('card', question.card);
    set('postTo', question.postTo);
  }
  const passed = deepFreeze(request.passed);
  return passed ? { ...view, ...addressing(request, passed.to), passed } : view;
}
