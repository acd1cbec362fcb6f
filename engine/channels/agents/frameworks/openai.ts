import type { ApprovalQuestion, ToolCall } from '../../../api/approval.ts';
import type { Parley } from '../../../api/parley.ts';
import { tryParseJson } from '../../../values/json.ts';
import { approveEach } from '../approve-tool-call.ts';

interface Interruption {
  readonly name: string | undefined;
  readonly rawItem: {
    readonly type: string;
    readonly id?: string;
    readonly callId?: string;
    readonly arguments?: string;
  };
}

interface RunState<Item> {
  getInterruptions(): readonly Item[];
  approve(item: NoInfer<Item>): void;
  reject(item: NoInfer<Item>, options: { message: string }): void;
}

/** Approves or rejects each interruption in the `state` of a run of OpenAI Agents. */
export async function openAiApprovals<Item extends Interruption>(
  parley: Parley,
  state: RunState<Item>,
  question: ApprovalQuestion,
): Promise<void> {
  const items = state.getInterruptions();
  const pending = items.map((item) => ({ call: callOf(item), takesEdits: false }));
  for (const [index, approval] of (await approveEach(parley, pending, question)).entries()) {
    if (approval.approved) state.approve(items[index]!);
    else state.reject(items[index]!, { message: approval.reason });
  }
}

function callOf({ name, rawItem }: Interruption): ToolCall {
  const { type, id, callId } = rawItem;
  // A shell command, a patch and a hosted tool each keep what they will do in another field, so all is shown.
  const input = type === 'function_call' ? parsed(rawItem.arguments ?? '') : rawItem;
  return { id: callId ?? id ?? '', name: name ?? type, input };
}

/** A model may write arguments that are not JSON. They are shown as the text that they are. */
function parsed(text: string): unknown {
  const value = tryParseJson(text);
  return value === undefined ? text : value;
}
