import './engine/values/package-folder.ts';
import { bundled } from './bundled.ts';
import type { Parley, ParleyOptions } from './engine/index.ts';
import { createEngine } from './engine/runtime/create-engine.ts';

/** Loads and checks the diagrams and bindings, and opens the store. */
export async function createParley(options: ParleyOptions = {}): Promise<Parley> {
  return (await createEngine(options, bundled)).parley;
}

export * from './engine/index.ts';
export type { EntryJudgeData } from './handlers/decision-entry/index.ts';
export type { DiscussionJudgeData } from './handlers/discussion/index.ts';
export type { DecisionEntryInput, HeldDraft } from './schemas/decision-draft.ts';
export type { DiscussionInput } from './schemas/discussion-input.ts';
export type { DiscussionRecord } from './schemas/discussion-record.ts';
export type { NextActionInput } from './schemas/next-action-input.ts';
export type { NextActionVerdict } from './schemas/next-action-verdict.ts';
