import type { Space } from '../../api/space.ts';
import { valuesIn, type StoredValue } from '../../store/contract/values.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import type { Services } from '../actor/services.ts';

export function spaceIn<Value>({ store, settings }: Services, name: string): Space<Value> {
  const { values } = store;
  const space = checked(name);
  const read = (stored: StoredValue | undefined): Value | undefined =>
    stored && (stored.expiresAt ?? Infinity) > settings.clock.now()
      ? (JSON.parse(stored.text) as Value)
      : undefined;

  return {
    get: async (key) => read(await values.get(space, checked(key))),
    async *entries() {
      for await (const stored of valuesIn(values, space)) {
        const value = read(stored);
        if (value !== undefined) yield [stored.key, value];
      }
    },
    async update(key, change, lifetime = {}) {
      for (;;) {
        const stored = await values.get(space, checked(key));
        const value = change(read(stored));
        if (value === undefined) {
          if (!stored || (await values.remove(space, key, stored.text))) return value;
          continue;
        }
        const { run, expiresAt } = typeof lifetime === 'function' ? lifetime(value) : lifetime;
        const text = JSON.stringify(value);
        const isSame = stored?.text === text && stored.run === run && stored.expiresAt === expiresAt;
        if (isSame) return value;
        if (!(await values.set(space, key, stored?.text, { text, run, expiresAt }))) continue;
        // Whoever adds to what will expire also clears up, so no other program has to.
        if (expiresAt !== undefined) await values.clearExpired(settings.clock.now());
        return value;
      }
    },
  };
}

function checked(name: string): string {
  if (/^[ -~]{1,200}$/.test(name)) return name;
  return refuseOption('store', 'a key of 1 to 200 printable ASCII characters', name);
}
