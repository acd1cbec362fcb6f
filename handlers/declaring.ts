// What each bundled process uses to declare its bindings and invariants.

import type { PathState } from '../engine/api/testing.ts';
import type { Context, HandlerBinding, JudgeBinding } from '../engine/index.ts';
import { mapValues } from '../engine/values/collections.ts';

type Binding = HandlerBinding & JudgeBinding;

/** Binds each function, by its element's id, as the pure `handler`, `judge`, `input` or `items` of that element. */
export function pure(
  slot: 'handler' | 'judge' | 'input' | 'items',
  steps: Readonly<Record<string, (context: Context<never>) => unknown>>,
): Record<string, Binding> {
  return mapValues(steps, (step) => ({ [slot]: step, pure: true }) as unknown as Binding);
}

/** An invariant about a process's record, which holds for as long as there is none. */
export function invariantOf<Output, Data>(
  rule: (record: Output, data: Data) => boolean,
): (state: PathState) => boolean {
  return ({ output, data }) => output === undefined || rule(output as Output, data as Data);
}
