import type { OpenRequest, Run } from '../api/run.ts';

export function isQuestion({ prompt }: OpenRequest): boolean {
  return prompt !== undefined;
}

/** Whether it is for somebody to do or to decide, as against an event to wait for. */
export function isDoable({ kind }: OpenRequest): boolean {
  return kind === 'task' || kind === 'choice';
}

/** The open requests that go by this name: a request's id, or its element's. Without one, all of them. */
export function openAt({ open }: Run, name: string | undefined): OpenRequest[] {
  return open.filter(({ id, element }) => name === undefined || id === name || element === name);
}

export function isOpen({ open }: Run, request: string): boolean {
  return open.some(({ id }) => id === request);
}

/** A question that names nobody is open to a person too. */
export function isForPerson(request: OpenRequest): boolean {
  return isQuestion(request) && request.askedOf?.kind !== 'agent';
}

export { mayAnswer } from '../values/audience.ts';
