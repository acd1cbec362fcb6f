import type { Resolution } from '../../api/entry.ts';
import { calleeOf } from '../../machine/elements/call-activity.ts';
import type { Request } from '../../machine/state.ts';
import { branchIds, chosenFlows, yesOrNo } from '../../model/branches.ts';
import { hasOutputs } from '../../model/mappings.ts';
import type { Process } from '../../model/model.ts';
import { checkDataSize } from '../../values/data-size.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isList, isObject, noData, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import { checkReply } from '../../values/reply.ts';
import { schemaProblems } from '../../values/schema.ts';
import { lacksCode, requireCode } from '../../values/standard-schema.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { chosenActivities } from './ad-hoc.ts';
import { acceptOutcome, outcomesFor, seenBySchema } from './outcomes.ts';

// What may resolve a request, whoever offers it. Messages here say what is wrong; callers say where.

function conform(schema: JsonSchema | undefined, value: Json, code: ErrorCode, what: string): void {
  if (schema !== undefined)
    refuseIfAny(schemaProblems(schema, value), code, `${what} does not conform to its schema`);
}

/** For a schema among the run's `schemas`, whose code any program can be given. */
function conformFully(schema: JsonSchema | undefined, value: Json, code: ErrorCode, what: string): void {
  conform(schema, value, code, what);
  requireCode(schema, what);
}

/** A receive task's message is its output, and is held to its schema. */
export function givesOutput({ purpose, node }: Request): boolean {
  return purpose === 'task' || (purpose === 'message' && node.type === 'task');
}

/** Whether the result of this request has to pass a Standard Schema that this program was not given. */
export function awaitsSchemaCode(deployment: Deployment, request: Request): boolean {
  const { purpose, node } = request;
  if (!deployment.lacksSchemaCode) return false;
  if (purpose === 'call') return lacksCode(deployment.inputRules(calleeOf(deployment, request)).input);
  if (purpose === 'record') return lacksCode(deployment.schemaOf(node, 'records'));
  return givesOutput(request) && lacksCode(deployment.schemaOf(node, 'outputs'));
}

function refuseIfAny(problems: readonly string[], code: ErrorCode, heading: string): void {
  if (problems.length === 0) return;
  throw new ParleyError(code, `${heading}:${problems.length === 1 ? ' ' : '\n  '}${problems.join('\n  ')}`);
}

export function asObject(value: Json | undefined, code: ErrorCode, what: string): JsonObject | undefined {
  if (value === undefined || value === null || isObject(value)) return value ?? undefined;
  throw new ParleyError(code, `expected ${what} to be an object, but found ${show(value)}.`);
}

export function acceptInput(deployment: Deployment, process: Process, value: Json | undefined): JsonObject {
  const what = `the input of ${process.id}`;
  const input = asObject(value, 'INVALID_INPUT', what) ?? noData;
  const rules = deployment.inputRules(process);
  conformFully(rules.input, input, 'INVALID_INPUT', what);
  refuseIfAny(rules.checkInput!(input), 'INVALID_INPUT', `${what} cannot be used`);
  return input;
}

export function acceptCall(deployment: Deployment, request: Request, input: Json | undefined): JsonObject {
  const callee = calleeOf(deployment, request);
  const { callDepth } = deployment.settings.limits;
  if (request.flowScope.instance.callers.length >= callDepth) {
    const message = `calls are nested deeper than the limit of ${callDepth}. Does ${callee.id} call itself without end?`;
    throw new ParleyError('LIMIT_EXCEEDED', message);
  }
  return acceptInput(deployment, callee, input);
}

export function acceptOutput(deployment: Deployment, request: Request, value: Json | undefined): Resolution {
  const { node, question, token } = request;
  // What a multi-instance task gives is collected, not merged, so it can be any JSON, unless mappings read it.
  const given =
    token?.iteration && !hasOutputs(node) ? value : asObject(value, 'INVALID_OUTPUT', 'the output');
  const codes = outcomesFor(deployment, request);
  const judged = codes && acceptOutcome(codes, given);
  const output = judged ?? given;
  const seenBy = (schema: JsonSchema | undefined): Json =>
    judged ? seenBySchema(schema, judged) : (output ?? noData);
  const schema = deployment.schemaOf(node, 'outputs');
  if (question?.replyAs !== undefined) checkReply(output);
  conform(question?.schema, seenBy(question?.schema), 'INVALID_OUTPUT', 'the output');
  conformFully(schema, seenBy(schema), 'INVALID_OUTPUT', 'the output');
  return output === undefined ? {} : { output };
}

/** Without a `record` of its own, an end writes the data. */
export function acceptRecord(
  deployment: Deployment,
  { node, data }: Request,
  record: Json | undefined,
): Resolution {
  const schema = deployment.schemaOf(node, 'records');
  const output = record === undefined ? plainData(data) : record;
  if (record === undefined) checkDataSize(output);
  if (schema === undefined && record === undefined) return {};
  conformFully(schema, output, 'INVALID_RECORD', 'the record');
  return { output };
}

export function acceptItems(deployment: Deployment, items: Json | undefined): Resolution {
  const count = isList(items) ? items.length : items;
  if (typeof count !== 'number' || !Number.isInteger(count) || count < 0) {
    throw new ParleyError(
      'INVALID_OUTPUT',
      `expected the items to be a list or a count, but found ${show(items)}.`,
    );
  }
  const { instances } = deployment.settings.limits;
  if (count > instances) {
    throw new ParleyError('LIMIT_EXCEEDED', `expected at most ${instances} instances, but found ${count}.`);
  }
  return { output: { items } };
}

export function acceptCallee(deployment: Deployment, id: Json | undefined, code: ErrorCode): Resolution {
  const ids = deployment.callable;
  if (typeof id === 'string' && ids.includes(id)) return { output: { process: id } };
  const hint = typeof id === 'string' ? didYouMean(id, ids) : '';
  throw new ParleyError(code, `expected the process to be ${listOf(ids)}, but found ${show(id)}.${hint}`);
}

export function acceptCode(given: Json | undefined, code: ErrorCode): Resolution {
  if (typeof given === 'string' && given !== '') return { output: { code: given } };
  throw new ParleyError(code, `expected the code to be text, but found ${show(given)}.`);
}

export function acceptItem({ item }: JsonObject): Resolution {
  if (item !== undefined) return { output: { item } };
  throw new ParleyError('INVALID_OUTPUT', 'expected the output to be { item }, but it has no item.');
}

/** `source` completes "but …", as in "the judge returned". */
export function acceptChoice(request: Request, choice: unknown, source: string): readonly string[] {
  if (request.purpose === 'choice') return chosenFlows(request.node, choice, source);
  if (request.purpose === 'activities') return chosenActivities(request, choice, source);
  const ids = branchIds(yesOrNo(request.node), choice, source);
  if (ids.length === 1) return ids;
  throw new ParleyError('INVALID_CHOICE', `expected "yes" or "no", but ${source} ${show(choice)}.`);
}
