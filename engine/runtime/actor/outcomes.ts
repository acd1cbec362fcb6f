// A step with `adjudication codes` gives one of them, as the `outcome` of its output.

import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, isObject, noData, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { didYouMean, foldName, listOf, show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** None where the output is not the step's result: it is a person's reply, or stands in for a called process. */
export function outcomesFor(deployment: Deployment, request: Request): readonly string[] | undefined {
  const { node, purpose, question, flowScope } = request;
  const drawn = node.outcomes ?? deployment.globalTask(node)?.outcomes;
  if (drawn === undefined || purpose !== 'task' || question?.replyAs !== undefined) return undefined;
  if (node.type === 'call' && deployment.standsIn(node)) return undefined;
  if (drawn !== 'caller') return drawn;
  for (let { caller } = flowScope.instance; caller; { caller } = caller.flowScope.instance) {
    if (typeof caller.node.outcomes === 'object') return caller.node.outcomes;
  }
  return undefined;
}

/** The output, with its outcome spelt as in the diagram. */
export function acceptOutcome(codes: readonly string[], output: Json | undefined): JsonObject {
  const fields = isObject(output) ? output : noData;
  const { outcome } = fields;
  const code = codes.find((each) => each === outcome) ?? codes.find((each) => isSameCode(each, outcome));
  if (code !== undefined) return { ...fields, outcome: code };
  const hint = typeof outcome === 'string' ? didYouMean(outcome, codes) : '';
  const message = `expected the outcome ${listOf(codes)}, but found ${show(outcome)}.${hint}`;
  throw new ParleyError('INVALID_CHOICE', message);
}

/** The codes check the outcome, so a schema that forbids other fields need not list it. */
export function seenBySchema(schema: JsonSchema | undefined, output: JsonObject): JsonObject {
  if (!isObject(schema) || schema.additionalProperties !== false) return output;
  if (isObject(schema.properties) && 'outcome' in schema.properties) return output;
  const { outcome: _, ...rest } = output;
  return rest;
}

export function isSameCode(code: Json | undefined, given: Json | undefined): boolean {
  return typeof code === 'string' && typeof given === 'string' && foldName(code) === foldName(given);
}

/** From outside, the outcome may come as a choice. */
export function withChosenOutcome(output: JsonObject | undefined, choice: Json): JsonObject {
  if (output?.outcome === undefined || isSameCode(output.outcome, choice))
    return { ...output, outcome: choice };
  const message = `expected one outcome, but found ${show(choice)}, and ${show(output.outcome)} in the output.`;
  throw new ParleyError('INVALID_CHOICE', message);
}

/** What a task's output is to look like, for a form or for making one up. */
export function shownSchemaOf(deployment: Deployment, request: Request): JsonSchema | undefined {
  const schema = request.question?.schema ?? deployment.schemaOf(request.node, 'outputs');
  const codes = outcomesFor(deployment, request);
  if (codes === undefined) return schema;
  const { properties, required, ...rest } = isObject(schema) ? schema : noData;
  return {
    type: 'object',
    ...rest,
    properties: { ...(isObject(properties) && properties), outcome: { type: 'string', enum: codes } },
    required: [...new Set([...(isList(required) ? required : []), 'outcome'])],
  };
}
