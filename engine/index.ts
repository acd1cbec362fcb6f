// What the package exports, and what the bundled processes use besides.

export type { ModelPrompt } from './api/agents.ts';
export {
  questionIn,
  wait,
  type Bindings,
  type Context,
  type Guard,
  type Handler,
  type HandlerBinding,
  type Judge,
  type JudgeBinding,
  type Policy,
  type ProcessSchemas,
  type Ruling,
  type Wait,
} from './api/bindings.ts';
export type { Bundle, BundledContext, Receipt, Recovery } from './api/bundle.ts';
export type {
  AnswerOptions,
  Clock,
  CompleteOptions,
  ForkOptions,
  MigrateOptions,
  Migration,
  Notice,
  Parley,
  ParleyOptions,
  ProcessInfo,
  ProcessTrace,
  RunFilter,
  RunPage,
  SendOptions,
  StartOptions,
  WorkOptions,
} from './api/parley.ts';
export type {
  Caller,
  Card,
  FinalStatus,
  OpenRequest,
  Option,
  Question,
  ReceivedReply,
  Run,
  RunError,
  RunStatus,
} from './api/run.ts';
export type { Invariants, PathState } from './api/testing.ts';
export type { NoticeHook } from './api/web.ts';
export { readRuns, type RunOutline, type RunReader } from './runtime/operations/read-runs.ts';
export { createEngine } from './runtime/create-engine.ts';
export { BpmnError, ParleyError, type ErrorCode } from './values/errors.ts';
export type { Entry } from './api/entry.ts';
export type { Limits } from './values/limits.ts';
export { findBranch } from './model/branches.ts';
export { shapeOf, type FieldPick } from './values/form-schema.ts';
export { isoTime, parseDuration } from './values/iso-time.ts';
export { isList, isObject, own, type Json, type JsonObject, type JsonSchema } from './values/json.ts';
export { acceptParty, describeParty, mayBe, type Party } from './values/party.ts';
export { pause } from './values/pause.ts';
export { readJson, unreadable } from './values/read-file.ts';
export { checkReply, type Reply } from './values/reply.ts';
export { schemaProblems } from './values/schema.ts';
export { didYouMean, editDistance, foldName, listOf, shortLine, show } from './values/wording.ts';
