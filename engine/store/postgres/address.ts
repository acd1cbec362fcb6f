import { ParleyError } from '../../values/errors.ts';

/** A `postgres://` URL, with Parley's own parameters read out of it. */
export interface Address {
  /** For the driver alone: it may hold a password. */
  readonly url: string;
  /** Host, port and database, for messages. */
  readonly shown: string;
  readonly schemaName: string;
  /** The same in quotes, for statements: it may be a reserved word. */
  readonly schema: string;
  /** Milliseconds of silence after which a worker is presumed dead. */
  readonly lease: number;
  readonly connections: number;
}

// A password with a bare "/", "?" or "#" would be read as part of the host or the path, and then be shown.
// Its "@" gives it away.
const shape =
  /^postgres(?:ql)?:\/\/(?:[^/?#]*@)?((?:\[[\da-f:.]+\]|[^/?#@:]*)(?::\d+)?(?:\/[^?#@=]*)?)(?:\?([^#@]*))?$/i;

export function addressOf(target: string): Address {
  const url = target.trim();
  const [, place, query] =
    shape.exec(url) ??
    refuse(
      'a URL such as postgres://user:password@host:5432/database, but found something else, which is not shown as it may hold a password. Percent-encode any "@", "/", "?" or "#" in a password or a parameter',
    );
  const parameters = new URLSearchParams(query);
  const schemaName = parameters.get('schema') ?? 'parley';
  // The name is written into statements, ours and pg-boss's, and into strings within them.
  if (!/^[a-z_][a-z\d_]{0,49}$/.test(schemaName))
    refuse('the URL\'s "schema" to be up to 50 lower-case letters, digits and underscores');
  if (schemaName.startsWith('pg_'))
    refuse('the URL\'s "schema" not to begin with "pg_", which PostgreSQL keeps for itself');
  // pg-boss replaces the first "job_i" in the statements that make a queue, meaning the name of an index.
  if (schemaName.includes('job_i'))
    refuse('the URL\'s "schema" not to contain "job_i", with which pg-boss cannot make its queues');
  const whole = (name: string, fallback: number, most: number): number => {
    const value = Number(parameters.get(name) ?? fallback);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    return refuse(`the URL's "${name}" to be a whole number from 1 to ${most}`);
  };
  return {
    url: verifies(parameters) ? `${url}&sslmode=verify-full` : url,
    shown: `postgres://${place}`,
    schemaName,
    schema: `"${schemaName}"`,
    lease: whole('lease', 15, 3_600) * 1_000,
    connections: whole('connections', 10, 1_000),
  };
}

/**
 * The driver takes these modes for `verify-full`, warns that it does, and means to stop verifying in its next
 * version. Of a parameter that is given twice, it reads the last.
 */
function verifies(parameters: URLSearchParams): boolean {
  const mode = parameters.getAll('sslmode').at(-1) ?? '';
  return ['prefer', 'require', 'verify-ca'].includes(mode) && parameters.get('uselibpqcompat') !== 'true';
}

function refuse(expected: string): never {
  throw new ParleyError('INVALID_OPTION', `store: expected ${expected}.`);
}
