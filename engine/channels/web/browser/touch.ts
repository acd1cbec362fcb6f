interface Point {
  readonly x: number;
  readonly y: number;
}

/** One step of a gesture: what was under `from` is to be under `to`, and larger by `factor`. In pixels of the element. */
export interface Gesture {
  readonly from: Point;
  readonly to: Point;
  readonly factor: number;
}

/** One finger drags and two pinch. The element needs `touch-action: none`, or the browser takes the gesture over. */
export function onTouch(element: HTMLElement, act: (gesture: Gesture) => void): void {
  const fingers = new Map<number, Point>();
  const grip = (): Point & { readonly spread: number } => {
    const [one, other = one] = [...fingers.values()] as [Point, Point?];
    const { left, top } = element.getBoundingClientRect();
    const spread = Math.hypot(one.x - other.x, one.y - other.y);
    return { x: (one.x + other.x) / 2 - left, y: (one.y + other.y) / 2 - top, spread };
  };
  element.addEventListener('pointerdown', (event) => {
    if (event.pointerType === 'mouse') return;
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, event);
  });
  element.addEventListener('pointermove', (event) => {
    if (!fingers.has(event.pointerId)) return;
    const from = grip();
    fingers.set(event.pointerId, event);
    const to = grip();
    act({ from, to, factor: from.spread > 0 && to.spread > 0 ? to.spread / from.spread : 1 });
  });
  for (const type of ['pointerup', 'pointercancel'] as const)
    addEventListener(type, (event) => fingers.delete(event.pointerId));
}
