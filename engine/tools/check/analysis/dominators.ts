/** A vertex in the dominator tree. Its dominator is the last vertex that every path to it passes through. */
export interface Dominated<T> {
  readonly vertex: T;
  /** In reverse postorder, so a dominator's is the smaller. */
  order: number;
  /** Its predecessors in the graph. */
  readonly before: Dominated<T>[];
  dominator: Dominated<T> | undefined;
  /** Whether a marked vertex lies on some path from its dominator to it. */
  isPastMark: boolean;
}

/** The iteration of Cooper, Harvey and Kennedy, with no recursion: a chain may be 10,000 long. */
export function dominatorTree<T>(
  root: T,
  next: (vertex: T) => readonly T[],
  isMarked: (vertex: T) => boolean,
): Map<T, Dominated<T>> {
  const tree = new Map<T, Dominated<T>>();
  const stack: [Dominated<T>, Iterator<T>][] = [];
  const enter = (vertex: T): Dominated<T> => {
    const place: Dominated<T> = { vertex, order: 0, before: [], dominator: undefined, isPastMark: false };
    tree.set(vertex, place);
    stack.push([place, next(vertex).values()]);
    return place;
  };
  const top = enter(root);
  const ordered: Dominated<T>[] = [];
  while (stack.length > 0) {
    const [place, rest] = stack.at(-1)!;
    const step = rest.next();
    if (step.done) ordered.push(stack.pop()![0]);
    else (tree.get(step.value) ?? enter(step.value)).before.push(place);
  }
  ordered.reverse().forEach((place, order) => (place.order = order));
  // Climbing between neighbours in this order is short, even with thousands of ways into one vertex.
  for (const { before } of ordered) before.sort((one, other) => other.order - one.order);

  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const place of ordered.slice(1)) {
      let { isPastMark } = place;
      const placed = place.before.filter((each) => each.dominator !== undefined || each === top);
      let dominator = placed[0]!;
      for (let index = 1; index < placed.length; index++) {
        const common = climb(placed[index - 1]!, placed[index]!, (passed) => {
          isPastMark ||= passed.isPastMark || isMarked(passed.vertex);
        });
        if (common.order < dominator.order) dominator = common;
      }
      hasChanged ||= dominator !== place.dominator || isPastMark !== place.isPastMark;
      Object.assign(place, { dominator, isPastMark });
    }
  }
  return tree;
}

/** The nearest dominator of both. `pass` is told of each place below it. */
export function climb<T>(
  one: Dominated<T>,
  other: Dominated<T>,
  pass: (place: Dominated<T>) => void,
): Dominated<T> {
  while (one !== other) {
    if (one.order < other.order) [one, other] = [other, one];
    pass(one);
    one = one.dominator!;
  }
  return one;
}
