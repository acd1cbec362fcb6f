// How the engine computes data: mappings, scripts, output elements, callees and codes. These read the data as it is
// now, and not as it was when the request opened, so that two branches which add to one value both count.

import type { Resolution } from '../../api/entry.ts';
import { computations } from '../../journal/request-id.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import { givenTo } from '../../machine/mappings.ts';
import type { Request } from '../../machine/state.ts';
import { dataOf, latestData } from '../../machine/variables.ts';
import { codeExpressionOf, outputCollectionOf } from '../../model/mappings.ts';
import type { Source } from '../../model/model.ts';
import { isObject, merged, noData, type JsonObject } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { acceptCallee, acceptCode, acceptOutput } from './acceptance.ts';
import { evaluate, evaluateAll, valueOf, within, type Sight } from './evaluate-mappings.ts';

export function computesData({ purpose, node }: Request): boolean {
  return purpose === 'task' ? node.script !== undefined : computations.has(purpose);
}

/** What a request that `computesData` evaluates. */
export function sourcesAt({ purpose, node }: Request): Source[] {
  if (purpose === 'input' || purpose === 'output')
    return node.mappings![`${purpose}s`].map(({ source }) => source);
  if (purpose === 'collect') return [outputCollectionOf(node)!.element!];
  const expression = node.script?.expression ?? node.call?.callee ?? codeExpressionOf(node)!;
  return [{ type: 'feel', expression }];
}

/** What its expressions see: the variables, and over them what the element's work or event gave. */
export function dataForMappings(request: Request): JsonObject {
  const [data, given] = [visibleTo(request, latestData(request)), givenTo(request.token!)];
  return given === noData ? data : merged(data, given);
}

export function mapInputs(deployment: Deployment, request: Request, now: number): Resolution {
  const data = dataForMappings(request);
  const sight = { deployment, now, data, copied: data };
  return { output: evaluateAll('input', request.node.mappings!.inputs, sight, noData) };
}

export function mapOutputs(deployment: Deployment, request: Request, now: number): Resolution {
  const { node, token } = request;
  const around = token!.iteration ? latestData(request) : dataOf(token!.variables);
  return {
    output: evaluateAll('output', node.mappings!.outputs, sightAfterWork(deployment, request, now), around),
  };
}

export function collectItem(deployment: Deployment, request: Request, now: number): Resolution {
  const { result = null } = request.token!.local!;
  // A handler may give a bare value, such as a number, which has no variable that an expression could read.
  if (result !== null && !isObject(result)) return { output: { item: result } };
  const { element } = outputCollectionOf(request.node)!;
  const item = within('its output element', () =>
    valueOf(element!, sightAfterWork(deployment, request, now)),
  );
  return { output: { item: item ?? null } };
}

export function runScript(deployment: Deployment, request: Request, now: number): Resolution {
  const { expression, resultVariable } = request.node.script!;
  const value = within('its script', () => evaluate(deployment, expression, dataForMappings(request), now));
  return acceptOutput(deployment, request, { [resultVariable]: value });
}

export function nameCallee(deployment: Deployment, request: Request, now: number): Resolution {
  const expression = request.node.call!.callee!;
  return within(`its callee ${show(expression.text)}`, () =>
    acceptCallee(
      deployment,
      evaluate(deployment, expression, dataForMappings(request), now),
      'EXPRESSION_FAILED',
    ),
  );
}

export function nameCode(deployment: Deployment, request: Request, now: number): Resolution {
  const expression = codeExpressionOf(request.node)!;
  return within(`its code ${show(expression.text)}`, () =>
    acceptCode(evaluate(deployment, expression, dataForMappings(request), now), 'EXPRESSION_FAILED'),
  );
}

/** A data output is one that this pass gave. A sub-process and the start of a process give only through the data. */
function sightAfterWork(deployment: Deployment, request: Request, now: number): Sight {
  const { node, token } = request;
  const data = dataForMappings(request);
  const givesThroughData = (node.body && !token!.iteration) || (node.type === 'start' && !node.parent);
  return { deployment, now, data, copied: givesThroughData ? data : givenTo(token!) };
}
