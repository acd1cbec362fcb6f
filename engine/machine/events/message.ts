import type { Resolved } from '../../api/entry.ts';
import { pathOfPool } from '../../journal/request-id.ts';
import { drawnNode } from '../../model/event-parts.ts';
import type { Event, Node } from '../../model/model.ts';
import {
  addressOf,
  catchesMessage,
  entriesOf,
  sendsMessage,
  usualStart,
  writesRecord,
} from '../../model/traits.ts';
import { groupBy } from '../../values/collections.ts';
import { merged, type JsonObject } from '../../values/json.ts';
import type { EventBehaviour, ExecutionContext, Plan } from '../execution-context.ts';
import { withLoopNames } from '../loop-names.ts';
import { startInstance } from '../scopes.ts';
import {
  holderOf,
  type Address,
  type BufferedMessage,
  type Holder,
  type Request,
  type Token,
} from '../state.ts';
import { catchFrom } from '../triggers.ts';
import { dataOf, variablesAround, write } from '../variables.ts';
import { catchOfThrown, resumeCorrelating } from './correlation.ts';

/**
 * It is caught from `publish` or `send`, or from a throw in the same run. A thrown one follows its message flow, or
 * else goes to a catch of the same message in the file, and is kept until that waits. With neither, sending it is a
 * task.
 *
 * There is no `throw`: a message flow can leave any activity or event, so each of them calls `post`.
 */
export const messageEvent: EventBehaviour<Event & { type: 'message' | 'signal' }> = {
  arm(execution, node, holder, { address }) {
    if (address === undefined) return openCatch(execution, node, holder, undefined);
    // A boundary event is outside its activity, and does not see that one's local variables.
    const data = node.type === 'boundary' ? dataOf(holder.variables) : undefined;
    execution.open('subscribe', node, holder, data);
  },

  /** It goes on waiting at the same address, whatever the payload does to the data. */
  rearm(execution, request, payload) {
    write(variablesAround(request), payload);
    openCatch(execution, request.node, holderOf(request), request.address);
  },
};

export function resolveSubscribe(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  openCatch(execution, request.node, holderOf(request), output as Address);
}

/** A receive task that names no message, or that has a handler, is done like any other task. */
function isTask(plan: Plan, node: Node): boolean {
  const isUnnamed = node.event?.type === 'message' && node.event.id === undefined;
  return node.type === 'task' && (isUnnamed || plan.isBound(node, 'handler'));
}

/** Whether a `message` request opens there. */
export function waitsForMessage(plan: Plan, node: Node): boolean {
  const beginsProcess = node.type === 'start' && !node.parent?.isEventSubProcess;
  return catchesMessage(node) && !beginsProcess && !isTask(plan, node);
}

function openCatch(
  execution: ExecutionContext,
  node: Node,
  holder: Holder,
  address: Address | undefined,
): void {
  execution.open(isTask(execution.plan, node) ? 'task' : 'message', node, holder);
  if (address) holder.requests.at(-1)!.address = address;
}

/**
 * Whether a throw or end event opens a task to send its message: if it has a handler, or if nothing in the
 * diagram receives it. The handler of an end that writes the record is called for that instead.
 */
export function needsSender(execution: ExecutionContext, node: Node): boolean {
  if (!sendsMessage(node)) return false;
  return execution.plan.isBound(node, 'handler') ? !writesRecord(node) : node.recipients.length === 0;
}

/** Buffers the node's message, once for each pool that it is drawn to. `deliverMessage` takes it from there. */
export function post(execution: ExecutionContext, token: Token, output: JsonObject | undefined): void {
  const { node, variables, local } = token;
  const payload = output ?? (sendsMessage(node) ? local?.inputs : undefined);
  const data = merged(dataOf(variables), payload ?? {});
  for (const to of groupBy(node.recipients, ({ process }) => process).values()) {
    const visible = to.some(addressOf) && merged(withLoopNames(token, data), payload ?? {});
    execution.state.bufferedMessages.push({ from: node, to, payload, data, ...(visible && { visible }) });
  }
}

/** Delivers the oldest message that has somewhere to go. The others wait until they do. */
export function deliverMessage(execution: ExecutionContext): boolean {
  const { bufferedMessages } = execution.state;
  resumeCorrelating(execution);
  for (; execution.messagesTried < bufferedMessages.length; execution.messagesTried++) {
    const index = execution.messagesTried;
    const message = bufferedMessages[index]!;
    const request = catchOfThrown(execution, message);
    if (request === 'unknown') continue;
    const start = message.to.find((node) => node.process.scope.starts.includes(drawnNode(node)));
    if (request) catchFrom(execution, message.from, request, message.payload);
    else if (start) startPool(execution, message, start);
    else if (isDormant(execution, message)) {
      // The message stays in the buffer until the new pool comes to wait for it.
      startPool(execution, message, undefined);
      return true;
    } else continue;
    bufferedMessages.splice(index, 1);
    return true;
  }
  return false;
}

/** Whether the message is the first for a pool that nothing else would start. */
function isDormant({ state, plan }: ExecutionContext, { to }: BufferedMessage): boolean {
  const { process } = to[0]!;
  const { scope } = process;
  const canStart =
    scope.starts.length === 0 ? entriesOf(scope).length > 0 : usualStart(scope) && !usualStart(scope)!.event;
  return canStart === true && !state.pools.has(process) && !plan.isCalled(process);
}

function startPool(
  execution: ExecutionContext,
  { to, data }: BufferedMessage,
  start: Node | undefined,
): void {
  const { process } = to[0]!;
  startInstance(execution, process, data, {
    path: pathOfPool(process.id, (execution.state.pools.get(process) ?? 0) + 1),
    start,
  });
}
