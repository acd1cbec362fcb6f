import type { OpenRequest, RequestKind } from '../../api/run.ts';
import { iterationOf, type Request } from '../../machine/state.ts';
import { branchesOf, yesOrNo } from '../../model/branches.ts';
import type { Node } from '../../model/model.ts';
import type { Branch } from '../../values/branch.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deepFreeze, type JsonSchema } from '../../values/json.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { shownPrecondition } from '../deployment/process-info.ts';
import { expressionOf, factsOf } from './resolver.ts';

export function kindOf({ purpose }: Request): RequestKind {
  switch (purpose) {
    case 'choice':
    case 'repeat':
    case 'enough':
      return 'choice';
    case 'condition':
    case 'rearm':
      return 'condition';
    case 'timer':
    case 'message':
    case 'signal':
      return purpose;
    default:
      return 'task';
  }
}

export function branchesFor({ purpose, node }: Request): readonly Branch[] {
  return purpose === 'choice' ? branchesOf(node) : yesOrNo(node);
}

export const itemsSchema: JsonSchema = {
  type: 'object',
  required: ['items'],
  properties: {
    items: { type: ['array', 'integer'], minimum: 0, description: 'The items, or how many there are.' },
  },
};

/** For a lane that takes its caller's role, the calling activity's node; otherwise the node itself. */
function actingAs(request: Request): Node {
  let { node } = request;
  for (
    let { caller } = request.flowScope.instance;
    node.hasCallersRole && caller;
    { caller } = caller.flowScope.instance
  ) {
    node = caller.node;
  }
  return node;
}

const titles: Partial<Record<Request['purpose'], string>> = {
  repeat: 'again?',
  enough: 'enough?',
  items: 'which items?',
};

export function viewRequest(deployment: Deployment, request: Request): OpenRequest {
  const { id, node, purpose, question, due } = request;
  const kind = kindOf(request);
  const view: { -readonly [Key in keyof OpenRequest]: OpenRequest[Key] } = {
    id,
    kind,
    process: node.process.id,
    element: node.id,
    name: titles[purpose] === undefined ? node.name : `${node.name}: ${titles[purpose]}`,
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
  set('role', node.role ?? actingAs(request).role);
  set('documentation', node.documentation ?? global?.documentation);
  if (skills.length > 0) view.skills = [...skills];
  if (node.preconditions.length > 0) view.preconditions = node.preconditions.map(shownPrecondition);
  if (callers.length > 0) view.callers = callers;
  set('item', deepFreeze(iteration?.item));
  set('index', iteration?.index);

  if (kind === 'choice' || kind === 'condition') {
    view.branches = branchesFor(request);
    if (purpose === 'choice' && node.type !== 'exclusive') view.multiple = true;
    set('facts', factsOf(deployment, request));
    if (purpose !== 'choice') set('condition', expressionOf(request)?.text);
  } else if (kind === 'message' || kind === 'signal') {
    view[kind] = namesOfEvent(node)[0]!;
  } else if (kind === 'timer') {
    if (due !== undefined) view.due = isoTime(due);
  } else if (purpose === 'items') {
    view.schema = itemsSchema;
  } else if (purpose === 'task') {
    set('schema', question?.schema ?? deployment.schemaOf(node, 'outputs'));
  }
  if (question) {
    deepFreeze(question);
    view.prompt = question.prompt;
    set('options', question.options);
    set('askedOf', question.askedOf);
    set('deadline', question.deadline);
    set('form', question.form);
    set('card', question.card);
  }
  return view;
}

/** What a sender can call the message or signal that a node waits for; the best name first. */
export function namesOfEvent({ event, name, id }: Node): string[] {
  const isNamed = (event?.type === 'message' || event?.type === 'signal') && event.id !== undefined;
  return isNamed ? [event.name ?? event.id, event.id] : [name, id];
}
