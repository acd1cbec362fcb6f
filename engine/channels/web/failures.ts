import { ParleyError } from '../../values/errors.ts';
import { own } from '../../values/json.ts';
import { errorParts } from './error-parts.ts';
import type { Failure, FailureCode } from './views.ts';

/** A request that the server turns away before the engine sees it. */
export class Rejection extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Any other code is a fault in what was sent. */
const statuses: Readonly<Partial<Record<FailureCode, number>>> = {
  UNAUTHORIZED: 401,
  EXPIRED: 401,
  FORBIDDEN: 403,
  WRONG_HOST: 403,
  WRONG_ORIGIN: 403,
  WRONG_ANSWERER: 403,
  NOT_FOUND: 404,
  UNKNOWN_PROCESS: 404,
  UNKNOWN_RUN: 404,
  UNKNOWN_REQUEST: 404,
  UNKNOWN_DECISION: 404,
  KEY_REUSED: 409,
  NOT_OPEN: 409,
  ALREADY_ANSWERED: 409,
  TOO_LATE: 409,
  NOTHING_WAITS: 409,
  NOTHING_TO_RETRY: 409,
  RUN_FINISHED: 409,
  LIMIT_EXCEEDED: 413,
  STORE_DAMAGED: 500,
  NEWER_FORMAT: 500,
  INVALID_JOURNAL: 500,
  UNEXPECTED: 500,
  PROVIDER_FAILED: 502,
  CLOSED: 503,
  STORE_UNAVAILABLE: 503,
  STORE_FULL: 503,
  CHANNEL_FAILED: 503,
  STORE_READ_ONLY: 503,
};

export function statusOf(code: FailureCode): number {
  return own(statuses, code) ?? 400;
}

/** The server's own troubles name its files and hosts, so they are told in its log alone. */
export function failureOf(thrown: unknown): { readonly status: number; readonly body: Failure } {
  const known = thrown instanceof ParleyError || thrown instanceof Rejection ? thrown : undefined;
  const code = known?.code ?? 'UNEXPECTED';
  const status = statusOf(code);
  if (known === undefined || status >= 500) {
    const what =
      code === 'PROVIDER_FAILED'
        ? 'The server could not sign you in with the provider.'
        : 'The server could not do that.';
    return { status, body: { error: { code, message: `${what} Its log says why.` } } };
  }
  const more = known instanceof ParleyError && { ...known.details, reason: reasonIn(known) };
  return { status, body: { error: { code, message: known.message, ...more } } };
}

/** For a message about a step: its sentence, without its place in the diagram or the calls that led there. */
export function reasonIn({ message, details: { element } }: ParleyError): string | undefined {
  const { place, sentence } = errorParts({ message, element });
  return place && sentence.split('\n  called from ', 1)[0];
}
