import { ParleyError, type ErrorCode } from './errors.ts';

export function hasCode(thrown: unknown, ...codes: readonly ErrorCode[]): thrown is ParleyError {
  return thrown instanceof ParleyError && codes.includes(thrown.code);
}
