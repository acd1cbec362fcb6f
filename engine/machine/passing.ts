import type { Party } from '../values/party.ts';
import type { Request } from './state.ts';

/** Whom a question is put to, which is no longer what its handler said once it has been passed on. */
export function askedOfNow({ question, passed }: Request): Party | undefined {
  return question && (passed?.to ?? question.askedOf);
}
