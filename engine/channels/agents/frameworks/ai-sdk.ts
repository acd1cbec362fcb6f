import type { ApprovalQuestion } from '../../../api/approval.ts';
import type { Parley } from '../../../api/parley.ts';
import { approveEach } from '../approve-tool-call.ts';

interface ApprovalRequest {
  readonly type: 'tool-approval-request';
  readonly approvalId: string;
  readonly toolCall: {
    readonly toolCallId: string;
    readonly toolName: string;
    readonly input: unknown;
    readonly providerExecuted?: boolean;
  };
}

interface ToolMessage {
  role: 'tool';
  content: {
    type: 'tool-approval-response';
    approvalId: string;
    approved: boolean;
    reason?: string;
    providerExecuted?: boolean;
  }[];
}

/** The message that answers the approval requests in a result's `content`. None if there are no requests. */
export async function aiSdkApprovals(
  parley: Parley,
  content: readonly { readonly type: string }[],
  question: ApprovalQuestion,
): Promise<ToolMessage | undefined> {
  const requests = content.filter((part): part is ApprovalRequest => part.type === 'tool-approval-request');
  if (requests.length === 0) return undefined;
  const pending = requests.map(({ approvalId, toolCall: { toolCallId, toolName, input } }) => ({
    // A provider may give the same call id in another conversation. The SDK makes up the approval's.
    call: { id: `${toolCallId} ${approvalId}`, name: toolName, input },
    takesEdits: false,
  }));
  const approvals = await approveEach(parley, pending, question);
  return {
    role: 'tool',
    content: approvals.map((approval, index) => ({
      type: 'tool-approval-response',
      approvalId: requests[index]!.approvalId,
      approved: approval.approved,
      reason: approval.approved ? undefined : approval.reason,
      providerExecuted: requests[index]!.toolCall.providerExecuted,
    })),
  };
}
