import { ParleyError } from '../../values/errors.ts';

/** A `postgres://` URL, with Parley's own parameters read out of it. */
export interface Address {
  /** For the driver alone: it may hold a password. */
  readonly url: string;
  /** Host, port and database, for messages. */
  readonly shown: string;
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
  const schema = parameters.get('schema') ?? 'parley';
  // The name is written into statements, ours and pg-boss's, without quotes.
  if (!/^[a-z_][a-z\d_]{0,49}$/.test(schema))
    refuse('the URL\'s "schema" to be up to 50 lower-case letters, digits and underscores');
  const whole = (name: string, fallback: number, most: number): number => {
    const value = Number(parameters.get(name) ?? fallback);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    return refuse(`the URL's "${name}" to be a whole number from 1 to ${most}`);
  };
  return {
    url,
    shown: `postgres://${place}`,
    schema,
    lease: whole('lease', 15, 3_600) * 1_000,
    connections: whole('connections', 10, 1_000),
  };
}

function refuse(expected: string): never {
  throw new ParleyError('INVALID_OPTION', `store: expected ${expected}.`);
}
