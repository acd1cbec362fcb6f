// Whom a request is assigned to. That follows from the data and the time at which it opened, so it needs no entry
// in the journal, and an `update` of that data assigns it anew.

import { isDeepStrictEqual } from 'node:util';
import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import type { Naming, Performers } from '../../model/model.ts';
import type { Assignment } from '../../values/audience.ts';
import { ParleyError } from '../../values/errors.ts';
import { deepFreeze, isList, type Json, type JsonObject } from '../../values/json.ts';
import { listOf, show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { evaluate, within } from './evaluate-mappings.ts';
import type { RunState } from './request-groups.ts';

interface Evaluated {
  readonly assignment: Assignment;
  /** Why it names nobody. */
  readonly failure?: ParleyError;
}

const unassigned: Evaluated = { assignment: {} };

const evaluated = new WeakMap<Request, Evaluated & { readonly of: Performers; readonly data: JsonObject }>();

export function assignmentOf(deployment: Deployment, request: Request): Evaluated {
  const { node, purpose, data } = request;
  if (purpose !== 'task' && purpose !== 'choice') return unassigned;
  const inherited = deployment.globalTask(node)?.performers;
  const of = node.performers ?? inherited;
  if (of === undefined) return unassigned;
  const known = evaluated.get(request);
  if (known?.of === of && known.data === data) return known;
  const fulfilment = of.fulfilment ?? inherited?.fulfilment;
  const namings = of.namings.length > 0 ? of.namings : (inherited?.namings ?? []);
  let found: Evaluated;
  try {
    const named = within('its assignment', () => evaluateNamings(deployment, request, namings));
    found = { assignment: deepFreeze({ ...named, ...(fulfilment && { fulfilment }) }) };
  } catch (failure) {
    if (!(failure instanceof ParleyError)) throw failure;
    found = { assignment: { candidateUsers: [] }, failure };
  }
  evaluated.set(request, { ...found, of, data });
  return found;
}

/** Applies the update with the sequence number `seq`, and marks the requests that it gives to somebody else. */
export function markingReassigned<Result>(
  { deployment, state }: RunState,
  seq: number,
  update: () => Result,
): Result {
  const assigned = (request: Request): Assignment => assignmentOf(deployment, request).assignment;
  const before = [...state.requests.values()].map((request) => [request, assigned(request)] as const);
  const result = update();
  for (const [request, earlier] of before) {
    const isNamedOtherwise = (request.passed ?? request.question?.askedOf?.id) !== undefined;
    if (!isNamedOtherwise && !isDeepStrictEqual(earlier, assigned(request))) request.reassignedBy = seq;
  }
  return result;
}

function evaluateNamings(deployment: Deployment, request: Request, namings: readonly Naming[]): Assignment {
  const names = {
    assignee: new Set<string>(),
    candidateUsers: new Set<string>(),
    candidateGroups: new Set<string>(),
  };
  for (const { field, source } of namings) {
    const given =
      typeof source === 'string'
        ? [source]
        : namesIn(evaluate(deployment, source, visibleTo(request), request.openedAt));
    for (const name of given) {
      const [, wrapper, inner = name] = /^(user|group)\s*\(\s*(.*?)\s*\)$/s.exec(name) ?? [];
      const isUser = wrapper === 'user' && field === 'candidateGroups';
      names[wrapper === 'group' ? 'candidateGroups' : isUser ? 'candidateUsers' : field].add(inner);
    }
  }
  // Any one of several assignees may do it.
  const [assignee, other] = names.assignee;
  if (other !== undefined) return { candidateUsers: [...names.assignee] };
  const assignment = {
    ...(assignee !== undefined && { assignee }),
    ...(names.candidateUsers.size > 0 && { candidateUsers: [...names.candidateUsers] }),
    ...(names.candidateGroups.size > 0 && { candidateGroups: [...names.candidateGroups] }),
  };
  if (namings.length === 0 || Object.keys(assignment).length > 0) return assignment;
  const texts = namings.map(({ source }) => (typeof source === 'string' ? source : source.text));
  throw new ParleyError(
    'EXPRESSION_FAILED',
    `expected ${listOf(texts)} to name somebody, but found no name. Update the run's data, and retry.`,
  );
}

/** Null and empty text name nobody, which leaves the step to its candidates. */
function namesIn(value: Json): string[] {
  const items = isList(value) ? value : typeof value === 'string' ? value.split(',') : [value];
  return items.flatMap((item) => {
    if (item === null) return [];
    if (typeof item === 'string' || typeof item === 'number') return String(item).trim() || [];
    throw new ParleyError(
      'EXPRESSION_FAILED',
      `expected a name or a list of names, but found ${show(value)}.`,
    );
  });
}
