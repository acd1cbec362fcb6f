import type { ApprovalQuestion } from '../../../api/approval.ts';
import type { Parley } from '../../../api/parley.ts';
import type { JsonObject } from '../../../values/json.ts';
import { approveToolCall } from '../approve-tool-call.ts';

type CanUseTool = (
  name: string,
  input: Record<string, unknown>,
  options: { readonly signal: AbortSignal; readonly toolUseID: string },
) => Promise<
  { behavior: 'allow'; updatedInput: Record<string, unknown> } | { behavior: 'deny'; message: string }
>;

/** A function in the shape of the Claude Agent SDK's `canUseTool`. */
export function claudeCanUseTool(parley: Parley, question: ApprovalQuestion): CanUseTool {
  return async (name, input, options) => {
    const signal = AbortSignal.any([options.signal, question.signal ?? []].flat());
    const approval = await approveToolCall(
      parley,
      { id: options.toolUseID, name, input },
      { ...question, signal },
    );
    // Some versions of the SDK take an "allow" without `updatedInput` for an error.
    return approval.approved
      ? { behavior: 'allow', updatedInput: approval.input as JsonObject }
      : { behavior: 'deny', message: approval.reason };
  };
}
