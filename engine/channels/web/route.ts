import type { Engine } from '../../api/engine.ts';
import type { Parley } from '../../api/parley.ts';
import type { Grant } from '../../values/credentials.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';
import type { Inboxes } from './inbox.ts';
import type { ResultName } from './openapi-schemas.ts';

/** `Sent` is the query of a GET or the body of a POST, once it has been checked against `fields`. */
interface Call<Sent> {
  /** It reads and moves only what the caller may, so a route has nothing to check. */
  readonly engine: Engine;
  readonly parley: Parley;
  readonly inboxes: Inboxes;
  readonly grant: Grant;
  readonly by: Party;
  /** The `{run}` in the path. */
  readonly run: string;
  readonly sent: Sent;
}

/** The router, the checks on input and the OpenAPI description are all made from these. */
export interface Route<Sent = never> {
  readonly id: string;
  readonly method: 'get' | 'post';
  readonly path: string;
  readonly summary: string;
  /** Whether it takes a one-question link in place of a token. */
  readonly forLink?: true;
  readonly fields?: Readonly<Record<string, JsonObject>>;
  readonly required?: readonly string[];
  readonly result: ResultName;
  /** Of the result, where that is not JSON. */
  readonly mediaType?: string;
  /**
   * For a GET that is polled: something cheap that changes whenever the result would, for this caller and address.
   * It refuses whom `handle` would. Without one, the ETag is a hash of the body.
   */
  version?(call: Call<Sent>): Promise<string | undefined>;
  /** Gives the result, or a `Response` that streams it. */
  handle(call: Call<Sent>): unknown;
}

export const route = <Sent>(definition: Route<Sent>): Route => definition;
