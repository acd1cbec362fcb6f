import { isDoable } from '../api/request-kinds.ts';
import type { OpenRequest, Run } from '../api/run.ts';
import { addresseeOf, audienceOf, type Addressed } from '../values/audience.ts';
import type { Party } from '../values/party.ts';

export function isQuestion({ prompt }: OpenRequest): boolean {
  return prompt !== undefined;
}

/** The open requests that go by this name: a request's id, or its element's. Without one, all of them. */
export function openAt({ open }: Run, name: string | undefined): OpenRequest[] {
  return open.filter(({ id, element }) => name === undefined || id === name || element === name);
}

export function isOpen({ open }: Run, request: string): boolean {
  return open.some(({ id }) => id === request);
}

/** A question that a person may answer, or a step that no agent may do. */
export function isForPerson(request: OpenRequest): boolean {
  const isOpenTo = (kind: Party['kind']): boolean => audienceOf(request).some((key) => key.startsWith(kind));
  return isDoable(request) && isOpenTo('person') && (isQuestion(request) || !isOpenTo('agent'));
}

/** The person whom a terminal or a picker is taken to have in front of it: the one who is named, if a person is. */
export function personFor(request: Addressed | undefined): Party {
  const party = request && addresseeOf(request);
  return party?.kind === 'person' ? party : { kind: 'person' };
}
