import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { modelJudge } from 'parley-bpmn/agents';

const { MODEL_URL, MODEL_NAME, MODEL_KEY } = process.env;
const provider = createOpenAICompatible({ name: 'local', baseURL: MODEL_URL!, apiKey: MODEL_KEY });

export const judges = {
  Process_HumanAgentDiscussion: { GW_WhatCameBack: modelJudge(provider(MODEL_NAME!)) },
};
