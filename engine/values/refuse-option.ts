import { ParleyError } from './errors.ts';
import { show } from './wording.ts';

/** Throws `place: expected …, but found ….`, followed by the hint. */
export function refuseOption(place: string, expected: string, found: unknown, hint = ''): never {
  throw new ParleyError('INVALID_OPTION', `${place}: expected ${expected}, but found ${show(found)}.${hint}`);
}
