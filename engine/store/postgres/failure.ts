import pg from 'pg';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Address } from './address.ts';
import { Overdue } from './connection.ts';
import { ServerSilent } from './pool.ts';

type Explanation = readonly [RegExp, ErrorCode, string];

/** What trying again would not mend. A pattern is tried on the SQLSTATE or Node's code, a space, and the message. */
const explanations: readonly Explanation[] = [
  [
    /^(?!ERR_SSL_)(\w*CERT\w*|UNABLE_TO_VERIFY_LEAF_SIGNATURE) /,
    'STORE_UNAVAILABLE',
    "Unlike psql, Parley verifies the server's certificate and its host name for sslmode=require too. Name the authority that signed it with sslrootcert=FILE, or use sslmode=no-verify to encrypt without verifying.",
  ],
  [
    /^ The server does not support SSL/,
    'STORE_UNAVAILABLE',
    'Turn TLS on in the server, or use sslmode=disable. Unlike psql, Parley does not fall back for sslmode=prefer.',
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*, (open|read)\b/,
    'STORE_UNAVAILABLE',
    "Check the files that the URL's sslrootcert, sslcert and sslkey name.",
  ],
  [
    /^28000 .*no encryption$|^08P01 SSL required/,
    'STORE_UNAVAILABLE',
    'If the server takes only TLS, add sslmode=require to the URL.',
  ],
  // PgBouncer has one SQLSTATE for all that it refuses.
  [/^28|^08P01 .*authentication failed/, 'STORE_UNAVAILABLE', 'Check the user and the password.'],
  [/^3D|^08P01 no such database/, 'STORE_UNAVAILABLE', 'Create the database, or name another.'],
  [
    /^08P01 unsupported startup parameter/,
    'STORE_UNAVAILABLE',
    'PgBouncer does not pass it on: take it out of the URL, and set it with ALTER ROLE.',
  ],
  [/^53100/, 'STORE_FULL', 'What was stored is safe. Make room and try again.'],
  [/^25006/, 'STORE_READ_ONLY', 'Name the primary server.'],
  [
    /^42501 permission denied for database/,
    'STORE_READ_ONLY',
    "Grant the user that right, or have the store's schema made for it: CREATE SCHEMA name AUTHORIZATION user.",
  ],
  [/^42501/, 'STORE_READ_ONLY', 'Grant the user that right.'],
  [/^(XX00[12]|42P01|42703|3F)/, 'STORE_DAMAGED', 'Restore the store from a backup.'],
];

const noPassword = /client password must be|empty password returned/;

/** A broken connection, a server that is stopping, starting or crowded, or a transaction that lost a race. */
export function isTransient(thrown: unknown): boolean {
  if (thrown instanceof ParleyError || thrown instanceof ServerSilent || thrown instanceof Overdue)
    return false;
  if (explanationOf(thrown) || noPassword.test(messageOf(thrown))) return false;
  return (
    !(thrown instanceof pg.DatabaseError) || /^(08|57P0[1235]|53300|40001|40P01)/.test(thrown.code ?? '')
  );
}

/** Whether the statement may have been committed all the same. */
export function isInDoubt(thrown: unknown): boolean {
  return thrown instanceof ServerSilent || thrown instanceof Overdue || isTransient(thrown);
}

/** The server is a standby, or its disk is full. */
export function refusesWrites(thrown: unknown): boolean {
  return thrown instanceof pg.DatabaseError && (thrown.code === '25006' || thrown.code === '53100');
}

export function storeError(code: ErrorCode, { shown }: Address, problem: string, run?: string): ParleyError {
  return new ParleyError(code, `${shown}: ${problem}`, run === undefined ? {} : { run });
}

/** The driver's error is never the cause: it can refer to its connection, and so to the password. */
export function explain(address: Address, thrown: unknown): ParleyError {
  if (thrown instanceof ParleyError) return thrown;
  // A host with several addresses fails with one error for each, and no message of its own.
  const said = messageOf(thrown instanceof AggregateError ? thrown.errors[0] : thrown);
  if (noPassword.test(said)) {
    const problem = 'expected a password, but found none. Put it in the URL, or in PGPASSWORD.';
    return storeError('STORE_UNAVAILABLE', address, problem);
  }
  const [, code = 'STORE_UNAVAILABLE', advice = 'Check the URL and the server, and try again.'] =
    explanationOf(thrown) ?? [];
  return storeError(code, address, `could not use the store (${said}). ${advice}`);
}

function explanationOf(thrown: unknown): Explanation | undefined {
  const { code = '' } = thrown as { code?: string };
  return explanations.find(([pattern]) => pattern.test(`${code} ${messageOf(thrown)}`));
}
