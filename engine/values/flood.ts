/**
 * These and all that `next` leads to from them, breadth first. What is in `seen` is left out, and what is found
 * is added to it.
 */
export function flood<T>(from: Iterable<T>, next: (each: T) => Iterable<T>, seen = new Set<T>()): T[] {
  const found: T[] = [];
  const visit = (all: Iterable<T>): void => {
    for (const each of all) {
      if (seen.has(each)) continue;
      seen.add(each);
      found.push(each);
    }
  };
  visit(from);
  for (const each of found) visit(next(each));
  return found;
}
