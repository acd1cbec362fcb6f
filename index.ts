import { bundled } from './bundled.ts';
import { createEngine, type Parley, type ParleyOptions } from './engine/index.ts';

/** Loads and checks the diagrams and bindings, and opens the store. */
export function createParley(options: ParleyOptions = {}): Promise<Parley> {
  return createEngine(options, bundled);
}

export { BpmnError, ParleyError, wait } from './engine/index.ts';
export type {
  Bindings,
  Context,
  Entry,
  ErrorCode,
  Guard,
  Handler,
  HandlerBinding,
  Json,
  JsonObject,
  Judge,
  JudgeBinding,
  Notice,
  NoticeHook,
  OpenRequest,
  Parley,
  ParleyOptions,
  Party,
  Question,
  Reply,
  Ruling,
  Run,
  RunStatus,
} from './engine/index.ts';
export type { EntryJudgeData } from './handlers/decision-entry/index.ts';
export type { DiscussionJudgeData } from './handlers/discussion/index.ts';
export type { DecisionEntryInput, HeldDraft } from './schemas/decision-draft.ts';
export type { DiscussionInput } from './schemas/discussion-input.ts';
export type { DiscussionRecord } from './schemas/discussion-record.ts';
export type { NextActionInput } from './schemas/next-action-input.ts';
export type { NextActionVerdict } from './schemas/next-action-verdict.ts';
