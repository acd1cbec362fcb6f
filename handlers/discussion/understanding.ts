import type { Gap, Reading } from '../reader/index.ts';
import type { Values } from './data.ts';

/** A reading of a whole reply, which for the harness question may answer two things. */
export interface Understanding {
  /** What it plainly says. */
  readonly values: Values;
  /** What it is likely to mean. */
  readonly suggested?: Values;
  readonly gap?: Gap;
  readonly isRefusal?: boolean;
}

export function understanding(field: keyof Values, reading: Reading<unknown>): Understanding {
  switch (reading.kind) {
    case 'plain':
      return { values: { [field]: reading.value } };
    case 'likely':
      return { values: {}, suggested: { [field]: reading.value } };
    case 'refusal':
      return { values: {}, isRefusal: true };
    case 'none':
      return { values: {}, gap: reading.gap };
  }
}

/** What two parts of a reply say between them. */
export function both(first: Understanding, second: Understanding): Understanding {
  const suggested = (first.suggested ?? second.suggested) && { ...first.suggested, ...second.suggested };
  return { values: { ...first.values, ...second.values }, suggested };
}
