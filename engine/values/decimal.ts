/** Exact for the numbers as JSON writes them, where binary division would find 0.07 no multiple of 0.01. */
export function isMultipleOf(value: number, step: number): boolean {
  if (step === 0 || !Number.isFinite(value) || !Number.isFinite(step)) return false;
  const [dividend, divisor] = [decimalOf(value), decimalOf(step)];
  const unit = Math.min(dividend.exponent, divisor.exponent);
  const inUnits = ({ digits, exponent }: Decimal): bigint => digits * 10n ** BigInt(exponent - unit);
  return inUnits(dividend) % inUnits(divisor) === 0n;
}

/** `digits` times ten to the power of `exponent`. */
interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

export function decimalOf(value: number): Decimal {
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}
