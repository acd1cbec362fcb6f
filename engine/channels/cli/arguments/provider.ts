import type { ProviderOptions } from '../../../api/web.ts';
import { isPrivate } from '../../../values/origin.ts';
import { show } from '../../../values/wording.ts';
import { usageError } from '../output/exit-status.ts';
import { option } from './parameters.ts';

export const providerOption = {
  oidc: option(
    '--oidc <issuer>',
    'sign people in with this OpenID Connect provider, as $OIDC_CLIENT_ID with $OIDC_CLIENT_SECRET',
  ),
};

export function providerOf(issuer: string | undefined): ProviderOptions | undefined {
  if (issuer === undefined) return undefined;
  if (!URL.canParse(issuer) || !isPrivate(issuer)) {
    throw usageError(
      `--oidc: expected the provider's issuer, such as https://login.example.org, but found ${show(issuer)}.`,
    );
  }
  const [clientId, clientSecret] = ['OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET'].map(
    (name) => process.env[name]?.trim() || undefined,
  );
  if (clientId !== undefined) return { issuer, clientId, clientSecret };
  throw usageError('--oidc: expected OIDC_CLIENT_ID to name the client that the provider has for Parley.');
}
