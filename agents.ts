import './engine/values/package-folder.ts';
import type { JudgeModel, ModelJudgeOptions } from './engine/api/agents.ts';
import type { Context, Ruling } from './engine/api/bindings.ts';
import { askModel } from './engine/channels/agents/ask-model.ts';
import { gatewayPrompt } from './engine/channels/agents/gateway-prompt.ts';
import { modelSettings } from './engine/channels/agents/model-settings.ts';
import { discussion, type DiscussionJudgeData } from './handlers/discussion/index.ts';
import { whatCameBackPrompt } from './handlers/discussion/model-prompt.ts';

export type { JudgeModel, ModelJudgeOptions } from './engine/api/agents.ts';
export type { Approval, ApprovalQuestion, ToolCall } from './engine/api/approval.ts';
export { approveToolCall } from './engine/channels/agents/approve-tool-call.ts';
export { aiSdkApprovals } from './engine/channels/agents/frameworks/ai-sdk.ts';
export { claudeCanUseTool } from './engine/channels/agents/frameworks/claude.ts';
export { langChainApprovals } from './engine/channels/agents/frameworks/langchain.ts';
export { openAiApprovals } from './engine/channels/agents/frameworks/openai.ts';

/**
 * A judge that asks a language model. On the discussion's `GW_WhatCameBack` it reads the replies that are
 * not plain. Anywhere else it picks a branch, from what the diagram says and the run's data.
 */
export function modelJudge<Name extends string = string>(
  model: JudgeModel,
  options: ModelJudgeOptions = {},
): (context: Context<unknown>) => Promise<Ruling<Name>> {
  const settings = modelSettings(model, options);
  return async (context) => {
    const { process, element } = context.request;
    const next =
      process === discussion.process && element === 'GW_WhatCameBack'
        ? whatCameBackPrompt(context as Context<DiscussionJudgeData>)
        : gatewayPrompt(context);
    // The choice is one of the request's branches, which are the names that `parley types` writes.
    return ('choice' in next ? next : await askModel(settings, next, context)) as Ruling<Name>;
  };
}
