import { bundled } from './bundled.ts';
import { createEngine, type Parley, type ParleyOptions } from './engine/index.ts';

/** Loads and checks the diagrams and bindings, and opens the store. */
export async function createParley(options: ParleyOptions = {}): Promise<Parley> {
  return (await createEngine(options, bundled)).parley;
}

export { BpmnError, ParleyError, wait } from './engine/index.ts';
export type {
  AnswerOptions,
  Bindings,
  Clock,
  CompleteOptions,
  Context,
  Entry,
  ErrorCode,
  ForkOptions,
  Guard,
  Handler,
  HandlerBinding,
  Json,
  JsonObject,
  Judge,
  JudgeBinding,
  Limits,
  MigrateOptions,
  Migration,
  Notice,
  NoticeHook,
  OpenRequest,
  Option,
  Parley,
  ParleyOptions,
  Party,
  Policy,
  ProcessInfo,
  ProcessSchemas,
  ProcessTrace,
  Question,
  ReceivedReply,
  Reply,
  Ruling,
  Run,
  RunError,
  RunFilter,
  RunPage,
  RunStatus,
  SendOptions,
  StartOptions,
  Wait,
  WorkOptions,
} from './engine/index.ts';
export type { EntryJudgeData } from './handlers/decision-entry/index.ts';
export type { DiscussionJudgeData } from './handlers/discussion/index.ts';
export type { DecisionEntryInput, HeldDraft } from './schemas/decision-draft.ts';
export type { DiscussionInput } from './schemas/discussion-input.ts';
export type { DiscussionRecord } from './schemas/discussion-record.ts';
export type { NextActionInput } from './schemas/next-action-input.ts';
export type { NextActionVerdict } from './schemas/next-action-verdict.ts';
