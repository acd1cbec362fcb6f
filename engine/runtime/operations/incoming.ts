import type { SendOptions } from '../../api/parley.ts';
import { correlationKeyIn, expectedKey } from '../../values/correlation-key.ts';
import { ParleyError } from '../../values/errors.ts';
import { addDuration, lastTime, parseDuration } from '../../values/iso-time.ts';
import { toJson, type JsonObject } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { show } from '../../values/wording.ts';
import { asObject } from '../actor/acceptance.ts';
import type { Incoming } from '../actor/address.ts';
import type { Settings } from '../deployment/settings.ts';
import { signatureOf } from './call-options.ts';

const optionNames = ['message', 'signal', 'correlationKey', 'payload', 'keep', 'by', 'key', 'wait'];

/** Checks what `send` or `publish` was given. `until` is when a message that is to be kept expires. */
export function acceptIncoming(
  { limits, clock }: Settings,
  options: SendOptions,
  call: 'send' | 'publish',
): { readonly incoming: Incoming; readonly until: number | undefined } {
  const refuse = (problem: string): never => {
    throw new ParleyError('INVALID_OPTION', `${call}: ${problem}`);
  };
  const signature = signatureOf(options, optionNames, call);
  const { message, signal, keep } = options;
  const [type, name] =
    message === undefined ? (['signal', signal] as const) : (['message', message] as const);
  if (typeof name !== 'string' || (message !== undefined && signal !== undefined))
    return refuse('expected the name of either a message or a signal.');
  if (type === 'signal' && (options.correlationKey !== undefined || keep !== undefined))
    refuse(
      'expected correlationKey and keep only with a message. A signal reaches all that wait for it now.',
    );

  const correlationKey = correlationKeyIn(options.correlationKey);
  if (correlationKey === undefined && options.correlationKey !== undefined)
    refuseOption(call, `correlationKey to be ${expectedKey}`, options.correlationKey);
  const duration = typeof keep === 'string' ? parseDuration(keep) : undefined;
  if (duration === undefined && keep !== undefined)
    refuseOption(call, 'keep to be an ISO 8601 duration such as "PT1H"', keep);
  const now = clock.now();
  const until = duration ? Math.min(addDuration(now, duration), lastTime) : now;

  const sent = toJson(
    { [type]: name, payload: options.payload },
    `the ${type}`,
    'INVALID_OUTPUT',
    limits.replySize,
  );
  const payload = asObject((sent as JsonObject).payload, 'INVALID_OUTPUT', 'the payload');
  return {
    incoming: { type, name, correlationKey, payload, signature },
    until: until > now ? until : undefined,
  };
}

/** As in "nothing waits for …". */
export function describeIncoming({ type, name, correlationKey }: Incoming): string {
  const key = correlationKey === undefined ? '' : ` with the correlation key ${show(correlationKey)}`;
  return `the ${type} ${show(name)}${key}`;
}
