import type { BindingTable, BoundFunction, Slots } from '../../runtime/deployment/binding-table.ts';
import type { Settings } from '../../runtime/deployment/settings.ts';

/** Learns whether the user's code reads the time from its context. */
export class ClockWatch {
  isRead = false;

  watching(settings: Settings): Settings {
    const bindings: BindingTable = new Map(
      [...settings.bindings].map(([process, elements]) => [
        process,
        new Map([...elements].map(([id, slots]) => [id, this.#watchedSlots(slots)])),
      ]),
    );
    return { ...settings, bindings };
  }

  #watchedSlots({ guard, ...functions }: Slots): Slots {
    // A guard is not watched, and so is taken to read it.
    this.isRead ||= guard !== undefined;
    const watched = Object.entries(functions).map(([slot, bound]) => [slot, this.#watched(bound)] as const);
    return { ...Object.fromEntries(watched), ...(guard && { guard }) };
  }

  #watched(bound: BoundFunction): BoundFunction {
    const get = (context: object, key: PropertyKey): unknown => {
      this.isRead ||= key === 'now';
      return Reflect.get(context, key);
    };
    return { ...bound, call: (context) => bound.call(new Proxy<typeof context>(context, { get })) };
  }
}
