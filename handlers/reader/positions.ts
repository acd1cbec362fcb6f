/**
 * Indexes between the words of a reply, in rising order. Nearly every rule that is tried fails or ends in one
 * place, so these are lists that are shared and never changed. A new set for each would cost far more.
 */
export type Positions = readonly number[];

export const nowhere: Positions = [];

export function including(positions: Positions, position: number): Positions {
  if (positions.length === 0) return [position];
  return positions.at(-1)! < position ? [...positions, position] : union(positions, [position]);
}

export function union(one: Positions, other: Positions): Positions {
  if (other.length === 0 || one === other) return one;
  if (one.length === 0) return other;
  const both: number[] = [];
  for (let [left, right] = [0, 0]; left < one.length || right < other.length;) {
    const next = Math.min(one[left] ?? Infinity, other[right] ?? Infinity);
    both.push(next);
    if (one[left] === next) left++;
    if (other[right] === next) right++;
  }
  return both;
}

export function without(positions: Positions, known: Positions): Positions {
  if (positions.length === 0 || known.length === 0 || known.at(-1)! < positions[0]!) return positions;
  const set = new Set(known);
  return positions.filter((position) => !set.has(position));
}
