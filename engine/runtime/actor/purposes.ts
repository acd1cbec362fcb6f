import type { Purpose, Resolution } from '../../api/entry.ts';
import type { OpenRequest, RequestKind } from '../../api/run.ts';
import { calleeOf } from '../../machine/elements/call-activity.ts';
import type { Request } from '../../machine/state.ts';
import { branchesOf, yesOrNo } from '../../model/branches.ts';
import { isoTime, lastTime } from '../../values/iso-time.ts';
import type { Json, JsonObject, JsonSchema } from '../../values/json.ts';
import type { Deployment } from '../deployment/deployment.ts';
import {
  acceptCall,
  acceptCallee,
  acceptCode,
  acceptItem,
  acceptItems,
  acceptOutput,
  acceptRecord,
} from './acceptance.ts';
import { acceptListed, isListing, offeredActivities } from './ad-hoc.ts';
import { acceptAddress, computeAddress, namesAt } from './address.ts';
import { assignmentOf } from './assignment.ts';
import {
  chooseFlows,
  computeTime,
  enforcePreconditions,
  enterCall,
  lacksQuestion,
  runDecision,
  testCondition,
  valueOf,
} from './computed.ts';
import { expressionOf, factsOf, isComputable } from './expressions.ts';
import { collectItem, mapInputs, mapOutputs, nameCallee, nameCode, runScript } from './mapped.ts';
import { outcomesFor, shownSchemaOf } from './outcomes.ts';

/** Who resolves a request to which nothing is bound. `watch` is the engine too, once the data is right. */
export type Unbound = 'engine' | 'watch' | 'clock' | 'outside';

export type DraftView = { -readonly [Key in keyof OpenRequest]: OpenRequest[Key] };

/** Who resolves the requests of one purpose, with what, and how users see them. */
interface PurposeRules {
  readonly kind: RequestKind;
  /** Follows the element's name. */
  readonly title?: string;
  readonly unbound: (deployment: Deployment, request: Request) => Unbound;
  /** The engine's resolution. Left out if that is empty. */
  readonly compute?: (deployment: Deployment, request: Request, now: number) => Resolution;
  /** Checks what somebody gives in place of a computation that has failed. */
  readonly standIn?: (deployment: Deployment, output: JsonObject, request: Request) => Resolution;
  /** Its handler may return `wait(…)`. */
  readonly mayAsk?: true;
  /** Adds the fields that only this purpose has. */
  readonly describe?: (view: DraftView, request: Request, deployment: Deployment) => void;
}

/** Where a user can bind a function that resolves it. `accept` checks the result of any but a judge. */
type Bindable =
  | { readonly slot?: 'judge'; readonly accept?: never }
  | {
      readonly slot: 'handler' | 'input' | 'items';
      readonly accept: (deployment: Deployment, request: Request, value: Json | undefined) => Resolution;
    };

const itemsSchema: JsonSchema = {
  type: 'object',
  required: ['items'],
  properties: {
    items: { type: ['array', 'integer'], minimum: 0, description: 'The items, or how many there are.' },
  },
};

const addressRules: PurposeRules = {
  kind: 'task',
  unbound: () => 'engine',
  compute: computeAddress,
  standIn: (_, output, request) => acceptAddress(request, output),
};

export const purposes: Readonly<Record<Purpose, PurposeRules & Bindable>> = {
  task: {
    kind: 'task',
    slot: 'handler',
    // The engine takes a step that is assigned to nobody only to make an incident of it.
    unbound: (deployment, request) =>
      request.node.script || deployment.decision(request.node) || assignmentOf(deployment, request).failure
        ? 'engine'
        : 'outside',
    compute(deployment, request, now) {
      if (request.node.script) return runScript(deployment, request, now);
      if (deployment.decision(request.node)) return runDecision(deployment, request, now);
      throw assignmentOf(deployment, request).failure!;
    },
    accept: acceptOutput,
    mayAsk: true,
    describe(view, request, deployment) {
      const { node } = request;
      const schema = shownSchemaOf(deployment, request);
      if (schema !== undefined) view.schema = schema;
      const outcomes = outcomesFor(deployment, request);
      if (outcomes) view.outcomes = [...outcomes];
      // One handler sends all the messages of an event.
      if (node.partOf) view.message = namesAt({ node })[0]!;
    },
  },
  choice: {
    kind: 'choice',
    slot: 'judge',
    unbound: (deployment, request) => (isComputable(deployment, request) ? 'engine' : 'outside'),
    compute: chooseFlows,
    describe(view, request, deployment) {
      view.branches = branchesOf(request.node);
      if (request.node.type !== 'exclusive') view.multiple = true;
      const facts = factsOf(deployment, request);
      if (facts) view.facts = facts;
    },
  },
  call: {
    kind: 'task',
    slot: 'input',
    unbound: (deployment, request) => (lacksQuestion(deployment, request) ? 'outside' : 'engine'),
    compute: (deployment, request) => enterCall(deployment, request),
    accept: (deployment, request, input) => ({ output: acceptCall(deployment, request, input) }),
    describe(view, request, deployment) {
      const callee = calleeOf(deployment, request);
      const { input } = deployment.inputRules(callee);
      view.callee = callee.id;
      if (input !== undefined) view.schema = input;
    },
  },
  record: {
    kind: 'task',
    slot: 'handler',
    unbound: () => 'engine',
    compute: (deployment, request) => acceptRecord(deployment, request, undefined),
    accept: acceptRecord,
  },
  timer: {
    kind: 'timer',
    unbound: (deployment, request) => (hasTime(deployment, request) ? 'clock' : 'outside'),
    describe(view, request, deployment) {
      // A cycle with no repetitions is never due. Without `due`, channels would offer to complete it.
      if (hasTime(deployment, request)) view.due = isoTime(request.due ?? lastTime);
    },
  },
  message: {
    kind: 'message',
    unbound: () => 'outside',
    describe(view, request) {
      view.message = namesAt(request)[0]!;
    },
  },
  signal: {
    kind: 'signal',
    unbound: () => 'outside',
    describe(view, request) {
      view.signal = namesAt(request)[0]!;
    },
  },
  condition: { kind: 'condition', slot: 'judge', unbound: ifFeel('watch'), describe: describeYesOrNo },
  rearm: { kind: 'condition', unbound: () => 'watch', describe: describeYesOrNo },
  schedule: { kind: 'task', unbound: () => 'engine', compute: computeTime },
  items: {
    kind: 'task',
    title: 'which items?',
    slot: 'items',
    unbound: ifFeel('engine'),
    compute: (deployment, request, now) => acceptItems(deployment, valueOf(deployment, request, now)),
    accept: (deployment, _, items) => acceptItems(deployment, items),
    describe(view) {
      view.schema = itemsSchema;
    },
  },
  repeat: {
    kind: 'choice',
    title: 'again?',
    slot: 'judge',
    unbound: ifFeel('engine'),
    compute: (deployment, request, now) => testCondition(deployment, request, now, 'error'),
    describe: describeYesOrNo,
  },
  enough: {
    kind: 'choice',
    title: 'enough?',
    slot: 'judge',
    unbound: ifFeel('engine'),
    compute: (deployment, request, now) => testCondition(deployment, request, now, 'false'),
    describe: describeYesOrNo,
  },
  activities: {
    kind: 'choice',
    slot: 'judge',
    unbound: (_, request) => (isListing(request) ? 'engine' : 'outside'),
    compute: (deployment, request, now) =>
      acceptListed(deployment, request, valueOf(deployment, request, now)),
    describe(view, request) {
      Object.assign(view, { branches: offeredActivities(request), multiple: true, adHoc: true });
      const { completion } = request.node.adHoc!;
      if (completion) view.condition = completion.text;
    },
  },
  completion: {
    kind: 'choice',
    title: 'complete?',
    unbound: () => 'engine',
    compute: (deployment, request, now) => testCondition(deployment, request, now, 'false'),
    describe: describeYesOrNo,
  },
  input: { kind: 'task', unbound: () => 'engine', compute: mapInputs, standIn: (_, output) => ({ output }) },
  output: {
    kind: 'task',
    unbound: () => 'engine',
    compute: mapOutputs,
    standIn: (_, output) => ({ output }),
  },
  collect: {
    kind: 'task',
    unbound: () => 'engine',
    compute: collectItem,
    standIn: (_, output) => acceptItem(output),
  },
  callee: {
    kind: 'task',
    unbound: () => 'engine',
    compute: nameCallee,
    standIn: (deployment, { process }) => acceptCallee(deployment, process, 'INVALID_OUTPUT'),
  },
  code: {
    kind: 'task',
    unbound: () => 'engine',
    compute: nameCode,
    standIn: (_, { code }) => acceptCode(code, 'INVALID_OUTPUT'),
  },
  subscribe: addressRules,
  correlate: addressRules,
  check: { kind: 'task', unbound: () => 'engine', compute: enforcePreconditions },
  // A run that is not stored finds nothing. For one that is, see remembering.ts.
  recall: { kind: 'task', unbound: () => 'engine' },
  resume: { kind: 'task', unbound: () => 'engine' },
};

function hasTime({ rules }: Deployment, { due, schedule }: Request): boolean {
  return (rules.barsOutsiders ? schedule : due) !== undefined;
}

/** An expression in any other language is never evaluated, so somebody outside has to say what it gives. */
function ifFeel(resolver: Unbound): PurposeRules['unbound'] {
  return (_, request) => (expressionOf(request)?.isFeel ? resolver : 'outside');
}

function describeYesOrNo(view: DraftView, request: Request): void {
  view.branches = yesOrNo(request.node);
  const condition = expressionOf(request);
  if (condition) view.condition = condition.text;
}
