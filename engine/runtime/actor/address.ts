import type { Resolution, Resolved } from '../../api/entry.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import type { Expression } from '../../model/model.ts';
import { addressOf, namesOfEvent } from '../../model/traits.ts';
import { correlationKeyIn, expectedKey } from '../../values/correlation-key.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { isObject, toJson, type Json, type JsonObject } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';

export type EventType = 'message' | 'signal';

/** A message or signal from outside. */
export interface Incoming {
  readonly type: EventType;
  readonly name: string;
  readonly correlationKey?: string;
  readonly payload?: JsonObject;
  readonly signature: Pick<Resolved, 'by' | 'key' | 'remote'>;
}

type Part = 'message' | 'correlationKey';

const parts: Readonly<
  Record<Part, { title: string; expected: string; read: (value: unknown) => string | undefined }>
> = {
  message: {
    title: "message's name",
    expected: 'text',
    read: (value) => (typeof value === 'string' && value.trim() !== '' ? value : undefined),
  },
  correlationKey: { title: 'correlation key', expected: expectedKey, read: correlationKeyIn },
};

/** What a sender can call the message or signal that a request waits for; the best name first. */
export function namesAt({ node, address }: Pick<Request, 'node' | 'address'>): string[] {
  const names = namesOfEvent(node);
  return address?.message === undefined ? names : names.with(0, address.message);
}

function expressionsAt({ node }: Request): [Part, Expression][] {
  return Object.entries(addressOf(node)!) as [Part, Expression][];
}

/** For a `subscribe` or `correlate` request. */
export function computeAddress(deployment: Deployment, request: Request, now: number): Resolution {
  const whose = request.purpose === 'correlate' ? ", on the data of the message's sender" : '';
  const data = visibleTo(request);
  const computed = expressionsAt(request).map(([part, { text, isFeel }]) => {
    const { title, expected, read } = parts[part];
    const fault = (problem: string): ParleyError =>
      new ParleyError('EXPRESSION_FAILED', `its ${title}${whose}: ${problem}`);
    let value: Json;
    try {
      value = isFeel
        ? toJson(deployment.feel.evaluateFeel(text, data, now), 'its value', 'EXPRESSION_FAILED')
        : text;
    } catch (thrown) {
      throw fault(messageOf(thrown));
    }
    const found = read(value);
    if (found === undefined)
      throw fault(`expected ${show(text)} to give ${expected}, but it gave ${show(value)}.`);
    return [part, found] as const;
  });
  return { output: Object.fromEntries(computed) };
}

/** What somebody gives where the engine could not compute it, or a recording has. */
export function acceptAddress(request: Request, output: Json | undefined): Resolution {
  const given = expressionsAt(request).map(([part]) => {
    const value = isObject(output) ? output[part] : undefined;
    const found = parts[part].read(value);
    if (found !== undefined) return [part, found] as const;
    const message = `expected the output's ${part} to be ${parts[part].expected}, but found ${show(value)}.`;
    throw new ParleyError('INVALID_OUTPUT', message);
  });
  return { output: Object.fromEntries(given) };
}
