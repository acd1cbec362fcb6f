import { isAboutAddress } from '../../journal/request-id.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import { latestData } from '../../machine/variables.ts';
import { expressionsIn } from '../../model/mappings.ts';
import { addressExpressionsOf } from '../../model/traits.ts';
import { expressionOf } from '../../runtime/actor/expressions.ts';
import { computesData, dataForMappings, sourcesAt } from '../../runtime/actor/mapped.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import type { Json } from '../../values/json.ts';
import { hasPlaceholder, placeholders } from './redact.ts';

/** Whether the engine's own work at a request depends on a redacted value. */
export function readsPlaceholder(deployment: Deployment, request: Request): boolean {
  const { purpose } = request;
  const data = computesData(request)
    ? dataForMappings(request)
    : visibleTo(request, purpose === 'condition' || purpose === 'rearm' ? latestData(request) : request.data);
  const hidden = Object.keys(data).filter((key) => hasPlaceholder(data[key]));
  if (hidden.length === 0 || ['check', 'recall', 'resume'].includes(purpose)) return false;
  const texts = textsAt(deployment, request);
  const mentions = (name: string): boolean => texts.some((each) => each?.text.includes(name));
  const reaches = (value: Json | undefined): boolean =>
    typeof value !== 'object' || value === null || Array.isArray(value)
      ? hasPlaceholder(value)
      : Object.entries(value).some(([key, field]) => mentions(key) && reaches(field)) ||
        (hasPlaceholder(value) && !Object.keys(value).some(mentions));
  return hidden.some((key) => mentions(key) && reaches(data[key]));
}

function textsAt(
  deployment: Deployment,
  request: Request,
): readonly ({ readonly text: string } | undefined)[] {
  const { node, purpose } = request;
  if (computesData(request)) return expressionsIn(sourcesAt(request));
  if (isAboutAddress(purpose)) return addressExpressionsOf(node);
  if (deployment.decision(node) && (purpose === 'task' || purpose === 'choice'))
    return [...deployment.definitions.sources.values()].filter(({ kind }) => kind === 'decision');
  return purpose === 'choice' ? node.outgoing.map(({ condition }) => condition) : [expressionOf(request)];
}

/** A placeholder stands for anything, and so does the mark that a message cut it short. */
export function fitsRedacted(expected: Json | undefined, found: Json | undefined): boolean {
  if (typeof expected !== 'string' || !hasPlaceholder(expected)) return false;
  const [first, ...pieces] = expected.replaceAll(']…', ']').split(placeholders) as [string, ...string[]];
  const last = pieces.pop() ?? '';
  if (typeof found !== 'string')
    return found !== undefined && first === '' && last === '' && pieces.length === 0;
  let at = first.length;
  for (const piece of pieces) {
    at = found.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return found.startsWith(first) && found.slice(at).endsWith(last);
}
