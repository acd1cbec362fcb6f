// What the channels and the bundled processes may use. The package's own API is the smaller `../index.ts`.

export type * from './api/bindings.ts';
export { questionIn, wait } from './api/bindings.ts';
export type * from './api/parley.ts';
export type * from './api/run.ts';
export { copyRuns } from './calls/copy-runs.ts';
export { runStatuses } from './calls/list.ts';
export { createEngine } from './create-engine.ts';
export { BpmnError, messageOf, ParleyError, type ErrorCode, type ErrorDetails } from './errors.ts';
export { elementIn, type Entry } from './journal/entry.ts';
export type { Limits } from './limits.ts';
export type { Bundled } from './load/catalog.ts';
export { findBranch } from './model/branches.ts';
export { checkReply } from './run/acceptance.ts';
export { describeParty } from './run/question.ts';
export { isFinal } from './store/store.ts';
export { addDuration, isoTime, parseDuration, parseTime, type Duration } from './values/iso-time.ts';
export { isList, isObject, own, type Json, type JsonObject, type JsonSchema } from './values/json.ts';
export { parseJson, readJson, readText } from './values/read-file.ts';
export { schemaProblems } from './values/schema.ts';
export { didYouMean, foldName, listOf, show } from './values/wording.ts';
