import { maxQuantity } from '../values/limits.ts';
import type { Element } from './element.ts';
import type { ParsedFile } from './parsed-file.ts';

/** How many tokens an activity waits for, or sends along each flow. Some tools write 0 where it was left blank. */
export function readQuantity(
  element: Element,
  attribute: 'startQuantity' | 'completionQuantity',
  parsed: ParsedFile,
): number {
  const quantity = element[attribute] ?? 1;
  if (quantity > maxQuantity) {
    const problem = `expected ${attribute} to be at most the limit of ${maxQuantity}, but found ${quantity}.`;
    parsed.fault(element, `${problem} Use a multi-instance activity.`, 'LIMIT_EXCEEDED');
  } else if (!(quantity >= 0)) {
    parsed.fault(element, `expected ${attribute} to be a whole number from 1.`);
  }
  return quantity || 1;
}
