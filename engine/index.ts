// The engine's share of what the package exports. The bundled processes import it too, as a user's would.

export type { Authorize } from './api/access.ts';
export type {
  Bindings,
  Context,
  Guard,
  Handler,
  HandlerBinding,
  Judge,
  JudgeBinding,
  Policy,
  ProcessSchemas,
  Ruling,
} from './api/bindings.ts';
export type { DecisionFilter, DecisionPage, RememberedDecision } from './api/decisions.ts';
export type { Entry } from './api/entry.ts';
export type {
  AnswerOptions,
  Clock,
  CompleteOptions,
  ForkOptions,
  MigrateOptions,
  Migration,
  Parley,
  ParleyOptions,
  PassOptions,
  ProcessInfo,
  InstanceTrace,
  ProcessTrace,
  Published,
  RunFilter,
  RunPage,
  SendOptions,
  StartOptions,
  UpdateOptions,
  WorkOptions,
} from './api/parley.ts';
export type { Notice, NoticeHook, NoticeKind } from './api/notice.ts';
export type { Extension, OpenRequest, ReceivedReply, Run, RunError, RunStatus } from './api/run.ts';
export type { RunOf, TypedParley } from './api/typed-parley.ts';
export { BpmnError, ParleyError, type ErrorCode } from './values/errors.ts';
export type { Json, JsonObject } from './values/json.ts';
export type { Limits } from './values/limits.ts';
export type { Party } from './values/party.ts';
export { wait, type Option, type PostTo, type Question, type Wait } from './values/question.ts';
export type { Reply } from './values/reply.ts';
