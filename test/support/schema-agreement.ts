import fc from 'fast-check';
import { expect } from 'vitest';

/** A field's values: good ones most of the time. */
export const mostly = (good: unknown[], bad: unknown[]) =>
  fc.oneof(
    { weight: 14, arbitrary: fc.constantFrom(...good) },
    { weight: 1, arbitrary: fc.constantFrom(...bad) },
  );

/** Both validators give the same verdict on every sample, and each verdict is common. */
export function expectAgreement(ours, theirs, fields) {
  const samples = fc
    .sample(fc.record(fields), { seed: 2, numRuns: 4000 })
    .map((value) => JSON.parse(JSON.stringify(value)));
  expect(samples.filter((value) => ours(value) !== theirs(value))).toEqual([]);
  const accepted = samples.filter((value) => ours(value)).length;
  expect(Math.min(accepted, samples.length - accepted)).toBeGreaterThan(500);
}
