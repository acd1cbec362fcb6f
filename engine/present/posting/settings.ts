import type { ChannelSettings } from '../../api/channel.ts';
import { ParleyError } from '../../values/errors.ts';
import { isPrivate } from '../../values/origin.ts';

type Environment = ChannelSettings['env'];

/** The message does not show what was found, which may be most of a token. */
export function tokenIn(env: Environment, variable: string, option: string): string {
  const token = env[variable]?.trim() ?? '';
  const found = token ? 'characters that none has' : 'none';
  if (!/^[!-~]+$/.test(token))
    refuseSetting(`${option}: expected a token in ${variable}, but found ${found}.`);
  return token;
}

/** Without a slash at its end. A token goes there, so it has to be HTTPS, except on loopback. */
export function apiUrlIn(env: Environment, variable: string, usual: string, example = usual): string {
  const given = env[variable]?.trim() || usual;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !isPrivate(given) || url.username || url.password || url.search)
    refuseSetting(`${variable}: expected an https address such as ${example}, with no password or query.`);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** For a setting whose value must not be shown. */
export function refuseSetting(message: string): never {
  throw new ParleyError('INVALID_OPTION', message);
}
