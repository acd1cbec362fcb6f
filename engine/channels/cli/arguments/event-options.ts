import type { SendOptions } from '../../../api/parley.ts';
import type { Values } from './command.ts';
import { jsonHelp, objectArgument } from './json-argument.ts';
import { callOptions, duration } from './options.ts';
import { flag, option } from './parameters.ts';

/** What `send` and `publish` take beside the name. */
export const eventOptions = {
  signal: flag('--signal', 'it is a signal, not a message'),
  correlationKey: option('--correlation-key <key>', 'the key of the catch that the message is for'),
  payload: option('--payload <json>', jsonHelp('data that comes with it')),
  keep: duration('--keep <duration>', 'store the message for this long if nothing waits for it yet'),
  ...callOptions,
};

export async function eventIn(
  values: Values<typeof eventOptions> & { readonly name: string },
): Promise<SendOptions> {
  const { name, correlationKey, keep, by, key, wait } = values;
  const payload = await objectArgument(values.payload, '--payload');
  return {
    ...(values.signal ? { signal: name } : { message: name }),
    correlationKey,
    payload,
    keep,
    by,
    key,
    wait,
  };
}
