import pg from 'pg';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Address } from './address.ts';

/** By SQLSTATE, or its class. */
const explanations: readonly (readonly [RegExp, ErrorCode, string])[] = [
  [/^28/, 'STORE_UNAVAILABLE', 'Check the user and the password.'],
  [/^3D/, 'STORE_UNAVAILABLE', 'Create the database, or name another.'],
  [/^53100/, 'STORE_FULL', 'What was stored is safe. Make room and try again.'],
  [/^25006/, 'STORE_READ_ONLY', 'Name the primary server.'],
  [/^42501/, 'STORE_READ_ONLY', 'Grant the user that right.'],
  [/^(XX00[12]|42P01|42703|3F)/, 'STORE_DAMAGED', 'Restore the store from a backup.'],
];

/** A broken connection, a server that is stopping, starting or crowded, or a transaction that lost a race. */
export function isTransient(thrown: unknown): boolean {
  if (thrown instanceof pg.DatabaseError) return /^(08|57P0[1235]|53300|40001|40P01)/.test(thrown.code ?? '');
  return !(thrown instanceof ParleyError);
}

export function storeError(code: ErrorCode, { shown }: Address, problem: string, run?: string): ParleyError {
  return new ParleyError(code, `${shown}: ${problem}`, run === undefined ? {} : { run });
}

/** The driver's error is never the cause: it can refer to its connection, and so to the password. */
export function explain(address: Address, thrown: unknown): ParleyError {
  if (thrown instanceof ParleyError) return thrown;
  // A host with several addresses fails with one error for each, and no message of its own.
  const said = messageOf(thrown instanceof AggregateError ? thrown.errors[0] : thrown);
  if (said.includes('client password must be')) {
    const problem = 'expected a password, but found none. Put it in the URL, or in PGPASSWORD.';
    return storeError('STORE_UNAVAILABLE', address, problem);
  }
  const state = thrown instanceof pg.DatabaseError ? (thrown.code ?? '') : '';
  const [, code = 'STORE_UNAVAILABLE', advice = 'Check the URL and the server, and try again.'] =
    explanations.find(([pattern]) => pattern.test(state)) ?? [];
  return storeError(code, address, `could not use the store (${said}). ${advice}`);
}
