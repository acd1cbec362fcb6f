import type { Store } from '../../store/contract/store.ts';
import { valuesIn } from '../../store/contract/values.ts';
import { mergeMarks, scheduleSpace } from './schedule-marks.ts';

/** Copies the values of the runs that `to` has, and with `isWhole` those of no run. They replace any that are there. */
export async function copyValues(from: Store, to: Store, isWhole: boolean): Promise<void> {
  for (const space of await from.values.spaces()) {
    for await (const { key, ...value } of valuesIn(from.values, space)) {
      if (!(value.run === undefined ? isWhole : await to.head(value.run))) continue;
      for (let isSet = false; !isSet;) {
        const there = (await to.values.get(space, key))?.text;
        const text = space === scheduleSpace ? mergeMarks(value.text, there) : value.text;
        isSet = text === there || (await to.values.set(space, key, there, { ...value, text }));
      }
    }
  }
}
