import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import { aContext, aListOf, anything, aString, signature, type Functions } from './signature.ts';
import { entryOf, isContext, type Context, type Value } from './values.ts';

export function repeatedKey(key: string): Fault {
  return new Fault('wrong', `a context has the key ${show(key)} twice`);
}

function fromEntries(entries: readonly Context[]): Context | undefined {
  const values = new Map<string, Value>();
  for (const entry of entries) {
    const [key, value] = [own(entry, 'key'), own(entry, 'value')];
    if (typeof key !== 'string' || value === undefined) return undefined;
    if (values.has(key)) throw repeatedKey(key);
    values.set(key, value);
  }
  return Object.fromEntries(values);
}

/** Each key but the last has to lead to a context. */
function put(context: Value, [key, ...deeper]: readonly string[], value: Value): Context | undefined {
  if (key === undefined || !isContext(context)) return undefined;
  const entry = deeper.length === 0 ? value : put(own(context, key) ?? null, deeper, value);
  return entry === undefined ? undefined : { ...context, [key]: entry };
}

export const contextFunctions: Functions = {
  'get value': signature({ m: aContext, key: aString }, ({ m, key }) => entryOf(m, key, 'the context')),
  'get entries': signature({ m: aContext }, ({ m }) =>
    Object.entries(m).map(([key, value]) => ({ key, value })),
  ),
  context: signature({ entries: aListOf(aContext) }, ({ entries }) => fromEntries(entries)),
  'context merge': signature({ contexts: aListOf(aContext) }, ({ contexts }) =>
    Object.fromEntries(contexts.flatMap((context) => Object.entries(context))),
  ),
  'context put': [
    signature({ context: aContext, key: aString, value: anything }, ({ context, key, value }) =>
      put(context, [key], value),
    ),
    signature({ context: aContext, keys: aListOf(aString), value: anything }, ({ context, keys, value }) =>
      put(context, keys, value),
    ),
  ],
};
