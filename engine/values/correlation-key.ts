import { maxCorrelationKeyLength } from './limits.ts';

export const expectedKey = `a number that is exact, or text of at most ${maxCorrelationKeyLength} characters`;

/**
 * A key is text, so 7 and "7" are the same one. None for any other value, or for a number so large that it may have
 * been rounded to another order's.
 */
export function correlationKeyIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value.length <= maxCorrelationKeyLength ? value : undefined;
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : undefined;
}
