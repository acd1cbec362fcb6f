// Speaks OpenID Connect to the users' own provider: the code flow, with PKCE.

import type { ClientAuth, Configuration } from 'openid-client';
import type { ProviderOptions } from '../../api/web.ts';
import { messageOf } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { importOptional } from '../../values/optional-package.ts';
import { showText } from '../../values/wording.ts';
import { Rejection } from './failures.ts';

type Library = typeof import('openid-client');

/** What ties the provider's answer to the one attempt that asked for it. */
export type Checks = Readonly<Record<'state' | 'nonce' | 'verifier', string>>;

const patienceSeconds = 10;

export class Provider {
  readonly #library: Library;
  readonly #options: ProviderOptions;
  #discovered: Promise<Configuration> | undefined;

  private constructor(library: Library, options: ProviderOptions) {
    this.#library = library;
    this.#options = options;
  }

  static async load(options: ProviderOptions): Promise<Provider> {
    return new Provider(
      await importOptional('--oidc', 'openid-client@6', () => import('openid-client')),
      options,
    );
  }

  get host(): string {
    return new URL(this.#options.issuer).host;
  }

  /** Reads what the provider says of itself, once. After a failure, the next sign-in asks again. */
  discover(): Promise<Configuration> {
    const { discovery, allowInsecureRequests, enableNonRepudiationChecks } = this.#library;
    const issuer = new URL(this.#options.issuer);
    const execute = [
      enableNonRepudiationChecks,
      ...(issuer.protocol === 'http:' ? [allowInsecureRequests] : []),
    ];
    this.#discovered ??= discovery(issuer, this.#options.clientId, {}, this.#authenticate, {
      execute,
      timeout: patienceSeconds,
    }).catch((thrown: unknown) => {
      this.#discovered = undefined;
      throw this.#failure(thrown);
    });
    return this.#discovered;
  }

  /** Where to send the person. The provider sends them back to `returnTo`. */
  async signInAddress(returnTo: string, { state, nonce, verifier }: Checks): Promise<string> {
    const configuration = await this.discover();
    // `groups` is no standard scope: some providers give groups only for it, and others refuse it.
    const hasGroups = configuration.serverMetadata().scopes_supported?.includes('groups');
    return this.#library.buildAuthorizationUrl(configuration, {
      redirect_uri: returnTo,
      scope: `openid email profile${hasGroups ? ' groups' : ''}`,
      code_challenge: await this.#library.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    }).href;
  }

  /** What the provider says of the person who came back at `address`: the ID token's claims, then the user info. */
  async claimsAt(address: URL, { state, nonce, verifier }: Checks): Promise<JsonObject[]> {
    if (address.searchParams.get('state') !== state) {
      throw new Rejection('UNAUTHORIZED', 'this sign-in was not begun in this tab. Sign in again.');
    }
    const configuration = await this.discover();
    try {
      const tokens = await this.#library.authorizationCodeGrant(configuration, address, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const claims = tokens.claims()!;
      if (configuration.serverMetadata().userinfo_endpoint === undefined) return [claims as JsonObject];
      const more = await this.#library.fetchUserInfo(configuration, tokens.access_token, claims.sub);
      return [claims, more] as JsonObject[];
    } catch (thrown) {
      throw this.#refusal(thrown) ?? this.#failure(thrown);
    }
  }

  /** The standard's default is the header; a provider may say that it takes only the body. */
  readonly #authenticate: ClientAuth = (server, ...call) => {
    const { None, ClientSecretBasic, ClientSecretPost } = this.#library;
    const { clientSecret } = this.#options;
    if (clientSecret === undefined) return None()(server, ...call);
    const takesHeader = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    return (takesHeader ? ClientSecretBasic : ClientSecretPost)(clientSecret)(server, ...call);
  };

  /** What concerns this person or this attempt, and is no fault of the set-up. */
  #refusal(thrown: unknown): Rejection | undefined {
    const { AuthorizationResponseError, ResponseBodyError } = this.#library;
    if (thrown instanceof AuthorizationResponseError) {
      const reason = showText(thrown.error_description ?? thrown.error);
      return new Rejection('UNAUTHORIZED', `${this.host} did not sign you in, and said ${reason}.`);
    }
    if (!(thrown instanceof ResponseBodyError) || thrown.error !== 'invalid_grant') return undefined;
    return new Rejection('UNAUTHORIZED', 'this sign-in has expired, or was used already. Sign in again.');
  }

  /** Only words are kept, since the library's errors carry the provider's tokens. */
  #failure(thrown: unknown): Rejection {
    const reasons: string[] = [];
    for (let each = thrown; each instanceof Error; each = each.cause) reasons.push(messageOf(each));
    const { status, error } = thrown as { status?: number; error?: string };
    if (error !== undefined) reasons.push(showText(error));
    if (status === 401 || error === 'invalid_client') reasons.push("check the client's id and secret");
    const reason = [...new Set(reasons)].join(': ');
    return new Rejection('PROVIDER_FAILED', `sign-in with ${this.#options.issuer} failed: ${reason}.`);
  }
}
