import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { askingBundle, putsQuestion } from '../../api/bundle.ts';
import type { Resolution } from '../../api/entry.ts';
import { calleeOf, dataForCallee } from '../../machine/elements/call-activity.ts';
import { checksAt } from '../../machine/lifecycle/flow.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import { latestData } from '../../machine/variables.ts';
import { chosenFlows, flowsInQuestion } from '../../model/branches.ts';
import { exampleOf, scheduleOf, whyUnreadable } from '../../model/schedule.ts';
import { checkDataSize } from '../../values/data-size.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, isObject, merged, toJson, type Json, type JsonObject } from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import { listOf, show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { acceptCall, acceptOutput } from './acceptance.ts';
import { expressionOf, factsOf } from './expressions.ts';

// How the engine resolves requests by itself. purposes.ts says which of these is for which.

/** Whether the data, as it is now, is what a conditional event waits for. */
export function hasTurned(deployment: Deployment, request: Request, now: number): boolean {
  const data = latestData(request);
  if (deployment.isBound(request.node, 'judge')) return data !== request.data;
  const holds = deployment.feel.feelHolds(
    expressionOf(request)!.text,
    visibleTo(request, data),
    now,
    'false',
  );
  return holds === (request.purpose === 'condition');
}

/** `unset` is what comes of a name that the data lacks. */
export function testCondition(
  deployment: Deployment,
  request: Request,
  now: number,
  unset: 'error' | 'false',
): Resolution {
  const holds = deployment.feel.feelHolds(expressionOf(request)!.text, visibleTo(request), now, unset);
  return { choice: [holds ? 'yes' : 'no'] };
}

export function valueOf(deployment: Deployment, request: Request, now: number): Json {
  const { text } = expressionOf(request)!;
  return toJson(
    deployment.feel.evaluateFeel(text, visibleTo(request), now),
    `the value of ${show(text)}`,
    'EXPRESSION_FAILED',
  );
}

/** Whether it is a call to the discussion or to a group, with nothing to ask yet. */
export function lacksQuestion(deployment: Deployment, request: Request): boolean {
  const { bundles, rules } = deployment;
  if (!rules.awaitsQuestion || !putsQuestion(bundles, calleeOf(deployment, request).id)) return false;
  return !askingBundle(bundles).asking.hasQuestion(dataForCallee(request));
}

/**
 * The caller's data, cut down to the properties of the callee's input schema if it has one. What is `given` from
 * outside goes over it, and is not cut, so that a misspelt field is refused.
 */
export function enterCall(deployment: Deployment, request: Request, given?: JsonObject): Resolution {
  const data = plainData(dataForCallee(request));
  const { input: schema } = deployment.inputRules(calleeOf(deployment, request));
  const fields = isObject(schema) && isObject(schema.properties) ? schema.properties : undefined;
  const required = isObject(schema) && isList(schema.required) ? schema.required : [];
  // An output cannot remove a key, so null is how a caller takes back an optional one.
  const isKept = ([key, value]: [string, unknown]): boolean => value !== null || required.includes(key);
  const isPassed = (entry: [string, unknown]): boolean => Object.hasOwn(fields!, entry[0]) && isKept(entry);
  const cut = fields ? Object.fromEntries(Object.entries(data).filter(isPassed)) : data;
  checkDataSize(cut);
  const whole = given ? Object.fromEntries(Object.entries(merged(cut, given)).filter(isKept)) : cut;
  const input = acceptCall(deployment, request, whole);
  return input === data ? {} : { output: input };
}

export function chooseFlows(deployment: Deployment, request: Request, now: number): Resolution {
  return factsOf(deployment, request)
    ? decideBranch(deployment, request, undefined, now)
    : testFlows(deployment, request, now);
}

function testFlows(deployment: Deployment, request: Request, now: number): Resolution {
  const { node } = request;
  const data = visibleTo(request);
  const flows = flowsInQuestion(node);
  const isExclusive = node.type === 'exclusive';
  const taken: string[] = [];
  for (const { id, condition, isDefault } of flows) {
    if (
      condition ? deployment.feel.feelHolds(condition.text, data, now, 'error') : !isDefault && !isExclusive
    )
      taken.push(id);
    if (isExclusive && taken.length > 0) break;
  }
  const otherwise = flows.find(({ condition }) => condition === undefined);
  if (taken.length === 0 && otherwise) taken.push(otherwise.id);
  if (taken.length === 0 && flows.length === node.outgoing.length) {
    const conditions = listOf(flows.map(({ condition }) => condition!.text));
    throw new ParleyError(
      'EXPRESSION_FAILED',
      `expected ${conditions} to hold, but none does. Draw a default flow.`,
    );
  }
  return { choice: taken };
}

export function runDecision(deployment: Deployment, request: Request, now: number): Resolution {
  const { node } = request;
  const { result, outputs, rules } = deployment.decision(node)!.evaluate(visibleTo(request), now);
  const name = node.decision!.resultVariable;
  const output = isOnlyCollected(request)
    ? result
    : name === undefined
      ? { ...outputs, [node.id]: result }
      : { [name]: result };
  return {
    ...acceptOutput(deployment, request, toJson(output, "the decision's result", 'DECISION_FAILED')),
    reason: reasonFor(rules),
  };
}

/** The result of an instance is only an item of a list, unless mappings or the data around it take it by name. */
function isOnlyCollected({ node, token }: Request): boolean {
  const sharesData = node.loop?.type === 'multi' && node.loop.sharesData;
  return token?.iteration !== undefined && !sharesData && !node.mappings?.outputs.length;
}

/** The result of a gateway's decision names its flow, or flows. */
export function decideBranch(
  deployment: Deployment,
  request: Request,
  facts: JsonObject | undefined,
  now: number,
): Resolution {
  const { node } = request;
  const { result, rules } = deployment.decision(node)!.evaluate(merged(visibleTo(request), facts ?? {}), now);
  const nameOf = (value: Json | undefined): unknown => {
    if (isObject(value)) return nameOf(Object.values(value)[0]);
    return typeof value === 'boolean' || typeof value === 'number' ? String(value) : value;
  };
  const names = (result === null ? [] : [result].flat()).map((value) => nameOf(value as Json));
  const fallback = node.outgoing.find(({ isDefault }) => isDefault);
  if (names.length === 0 && fallback === undefined) {
    throw new ParleyError(
      'DECISION_FAILED',
      `no rule of ${node.decision!.id} names a flow for this data, and there is no default flow.`,
    );
  }
  const choice = names.length === 0 ? [fallback!.id] : chosenFlows(node, names, 'the decision gave');
  const hasSeveralOutputs = [result].flat().some((hit) => isObject(hit) && Object.keys(hit).length > 1);
  const kept = hasSeveralOutputs &&
    deployment.rules.keepsDecisionOutputs && { output: { [node.id]: result } };
  return { choice, ...kept, reason: reasonFor(rules), ...(facts && { facts }) };
}

function reasonFor(rules: readonly string[]): string {
  return rules.length === 0 ? 'No rule matched.' : `Matched ${rules.join(', ')}.`;
}

export function computeTime(deployment: Deployment, request: Request, now: number): Resolution {
  const time = valueOf(deployment, request, now);
  const { event } = request.node;
  const form = event?.type === 'timer' ? event.form : 'date';
  if (typeof time === 'string' && scheduleOf(form, time, now, deployment.rules)) return { output: { time } };
  const why = typeof time === 'string' ? whyUnreadable(form, time, deployment.rules) : '';
  const message = `expected ${show(expressionOf(request)!.text)} to give ${exampleOf(form)}, but it gave ${show(time)}.${why}`;
  throw new ParleyError('EXPRESSION_FAILED', message);
}

export function enforcePreconditions({ settings }: Deployment, { token }: Request): Resolution {
  for (const { id, file } of checksAt(token!)) {
    if (existsSync(resolve(settings.workspace, file!))) continue;
    const message = `the precondition ${show(id)} does not hold: expected ${show(file)} to exist in ${settings.workspace}. Create it, then retry.`;
    throw new ParleyError('PRECONDITION_FAILED', message);
  }
  return {};
}
