import { Fault } from './fault.ts';

const digits = 15;

/** FEEL's numbers are decimal: `0.1 + 0.2` is `0.3`. Digits beyond those that a double keeps are noise. */
export function decimal(number: number): number {
  if (!Number.isFinite(number)) throw new Fault('wrong', 'a calculation in it has no finite result');
  return Number.isInteger(number) ? number + 0 : Number(number.toPrecision(digits));
}

export function add(a: number, b: number): number {
  if (Number.isInteger(a) && Number.isInteger(b)) return decimal(a + b);
  // In a difference the noise is that of the larger operand, however small the result.
  const places = digits - 1 - Math.floor(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return places < 1 || places > 100 ? decimal(a + b) : Number((a + b).toFixed(places)) + 0;
}

export function divide(a: number, b: number): number {
  if (b === 0) throw new Fault('wrong', 'it divides by zero');
  return decimal(a / b);
}

/** Moves the point in the digits as they are written: in binary, 1.005 × 100 is just under 100.5. */
export function movePoint(number: number, places: number): number {
  const [figures, exponent] = number.toExponential().split('e');
  return Number(`${figures}e${Number(exponent) + places}`);
}
