import './engine/values/package-folder.ts';
import { bundled } from './bundled.ts';
import type { ParleyOf, ProcessTypes } from './engine/api/typed-parley.ts';
import type { ParleyOptions } from './engine/index.ts';
import { createEngine } from './engine/runtime/create-engine.ts';

/** Loads and checks the diagrams and bindings, and opens the store. `Processes` is written by `parley types`. */
export async function createParley<Processes extends ProcessTypes = ProcessTypes>(
  options: ParleyOptions = {},
): Promise<ParleyOf<Processes>> {
  return (await createEngine(options, bundled)).parley as ParleyOf<Processes>;
}

export * from './engine/index.ts';
export type { EntryJudgeData } from './handlers/decision-entry/index.ts';
export type { DiscussionJudgeData } from './handlers/discussion/index.ts';
export type { DecisionEntryInput, HeldDraft } from './schemas/decision-draft.ts';
export type { DiscussionInput } from './schemas/discussion-input.ts';
export type { DiscussionRecord } from './schemas/discussion-record.ts';
export type { GroupDecisionInput, GroupDecisionRecord } from './schemas/group-decision.ts';
export type { NextActionInput } from './schemas/next-action-input.ts';
export type { NextActionVerdict } from './schemas/next-action-verdict.ts';
