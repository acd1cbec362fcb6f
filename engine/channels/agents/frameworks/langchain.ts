import type { Approval, ApprovalQuestion, ToolCall } from '../../../api/approval.ts';
import type { Parley } from '../../../api/parley.ts';
import { addTo } from '../../../values/collections.ts';
import { isList, isObject, type JsonObject } from '../../../values/json.ts';
import { approveEach, type PendingCall } from '../approve-tool-call.ts';

interface Interrupt {
  readonly id?: string;
  readonly value?: unknown;
}

/** What `humanInTheLoopMiddleware` interrupts with, by default and with `interruptMode: 'per_call'`. */
type Batch = {
  readonly actionRequests: readonly Action[];
  readonly reviewConfigs: readonly { readonly allowedDecisions: readonly string[] }[];
};
type Action = { readonly name: string; readonly args: unknown };

const isBatch = (value: unknown): value is Batch => isObject(value) && isList(value.actionRequests);
const isSingle = (value: unknown): value is Action => isObject(value) && value.type === 'tool_approval';

/**
 * The `resume` of a LangGraph `Command`, with the decisions for each interrupt that asks for approval. Other
 * interrupts are left alone. None if there is nothing to decide.
 */
export async function langChainApprovals(
  parley: Parley,
  interrupts: readonly Interrupt[] | undefined,
  question: ApprovalQuestion,
): Promise<Record<string, JsonObject> | undefined> {
  const pending = (interrupts ?? []).flatMap((interrupt) =>
    callsIn(interrupt).map((each) => ({ ...each, interrupt })),
  );
  if (pending.length === 0) return undefined;
  const approvals = await approveEach(parley, pending, question);
  const decisions = new Map<Interrupt, JsonObject[]>();
  for (const [index, { interrupt, call }] of pending.entries())
    addTo(decisions, interrupt, decisionOf(approvals[index]!, call.name));
  return Object.fromEntries(
    [...decisions].map(([{ id, value }, all]) => [id!, isBatch(value) ? { decisions: all } : all[0]!]),
  );
}

/** A batch names no call ids, so a call goes by the interrupt's id, which differs from step to step, and its place. */
function callsIn({ id, value }: Interrupt): PendingCall[] {
  const callOf = ({ name, args }: Action, index: number): ToolCall => ({
    id: id ? `${id} ${index}` : '',
    name,
    input: args,
  });
  // This kind does not list the decisions that it allows.
  if (isSingle(value)) return [{ call: callOf(value, 0), takesEdits: false }];
  if (!isBatch(value)) return [];
  return value.actionRequests.map((action, index) => ({
    call: callOf(action, index),
    takesEdits: value.reviewConfigs[index]?.allowedDecisions.includes('edit') === true,
  }));
}

function decisionOf(approval: Approval, name: string): JsonObject {
  if (!approval.approved) return { type: 'reject', message: approval.reason };
  return approval.edited
    ? { type: 'edit', editedAction: { name, args: approval.input } }
    : { type: 'approve' };
}
