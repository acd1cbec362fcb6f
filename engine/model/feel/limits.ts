import { createContext, Script, type Context } from 'node:vm';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { maxFeelMilliseconds, maxFeelSize } from '../../values/limits.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';

const slot = 8;
const sizes = new WeakMap<object, number>();

/** Counts a shared part each time it occurs, as writing the value out would. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return slot + 2 * value.length;
  if (typeof value !== 'object' || value === null) return slot;
  let size = sizes.get(value);
  if (size === undefined) {
    size = 8 * slot;
    for (const part of Array.isArray(value) ? value : Object.values(value)) size += sizeOf(part);
    sizes.set(value, size);
  }
  return size;
}

export function checkSize(size: number): void {
  if (size <= maxFeelSize) return;
  throw new Fault('limit', `its values grow past the limit of ${maxFeelSize / 1024 / 1024} MB`);
}

/** What one evaluation has to itself. */
export class Evaluation {
  readonly now: number;
  callDepth = 0;
  /** Whether it is inside `leniently`. */
  isLenient = false;
  #built = 0;

  constructor(now: number) {
    this.now = now;
  }

  /**
   * Inside a test for absence, each part that lacks data is null, as in the standard. Giving up at the first such
   * part would make `is defined(users[role = "admin"][1])` false because some other user has no role.
   */
  leniently<T>(work: () => T): T | null {
    const wasLenient = this.isLenient;
    this.isLenient = true;
    try {
      return work();
    } catch (thrown) {
      if (thrown instanceof Fault && thrown.kind === 'unset') return null;
      throw thrown;
    } finally {
      this.isLenient = wasLenient;
    }
  }

  /** Counts a value towards the limit. */
  built<T>(value: T): T {
    checkSize((this.#built += sizeOf(value)));
    return value;
  }

  /** Counts a new list of values that already exist. */
  picked<T>(items: readonly T[]): readonly T[] {
    checkSize((this.#built += slot * items.length));
    return items;
  }
}

let watch: { readonly script: Script; readonly context: Context } | undefined;

/** Only `node:vm` can stop a regular expression midway. It starts a thread to do so: cheap work goes without. */
export function withinLimits<T>(isCostly: boolean, work: () => T): T {
  try {
    if (!isCostly) return work();
    watch ??= { script: new Script('work()'), context: createContext() };
    watch.context['work'] = work;
    return watch.script.runInContext(watch.context, { timeout: maxFeelMilliseconds }) as T;
  } catch (thrown) {
    if (isStackOverflow(thrown)) throw new Fault('limit', 'it is nested too deeply');
    if ((thrown as { code?: unknown }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      throw new Fault('limit', `it takes longer than the limit of ${maxFeelMilliseconds} ms`);
    }
    if (thrown instanceof Fault || thrown instanceof ParleyError) throw thrown;
    // Temporal throws plain errors, as for a sum that is past the last date it has.
    throw new Fault('wrong', `it fails with ${show(messageOf(thrown))}`);
  } finally {
    if (isCostly && watch !== undefined) watch.context['work'] = undefined;
  }
}

function isStackOverflow(thrown: unknown): boolean {
  return thrown instanceof RangeError && thrown.message.includes('call stack');
}
