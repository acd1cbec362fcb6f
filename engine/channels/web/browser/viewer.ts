/** What is used of bpmn-js's prebuilt navigated viewer, which a script tag has put on the window. */
export interface Viewer {
  importXML(xml: string): Promise<unknown>;
  get(service: 'canvas'): Canvas;
  get(service: 'elementRegistry'): { get(id: string): unknown };
  on(event: 'element.click', listener: (event: { element: { id: string } }) => void): void;
}

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface Canvas {
  viewbox(box?: Box): Box & { readonly scale: number; readonly inner: Box; readonly outer: Box };
  zoom(scale: number): void;
  resized(): void;
  toggleMarker(id: string, marker: string): void;
  hasMarker(id: string, marker: string): boolean;
}

declare const BpmnJS: new (options: object) => Viewer;

export function createViewer(container: HTMLElement): Viewer {
  const fontFamily = getComputedStyle(container).fontFamily;
  const viewer = new BpmnJS({
    container,
    bpmnRenderer: {
      defaultFillColor: 'var(--shape-fill)',
      defaultStrokeColor: 'var(--shape-line)',
      defaultLabelColor: 'var(--shape-text)',
    },
    textRenderer: { defaultStyle: { fontFamily }, externalStyle: { fontFamily } },
  });
  // The wheel scrolls the page, as it does elsewhere; with Ctrl it zooms the diagram.
  container.addEventListener(
    'wheel',
    (event) => event.ctrlKey || event.metaKey || event.stopPropagation(),
    true,
  );
  dragByTouch(container, viewer);
  return viewer;
}

/** bpmn-js pans with a mouse only. */
function dragByTouch(container: HTMLElement, viewer: Viewer): void {
  let last: PointerEvent | undefined;
  container.addEventListener('pointerdown', (event) => (last = event));
  container.addEventListener('pointermove', (event) => {
    if (event.pointerType !== 'touch' || event.pointerId !== last?.pointerId) return;
    const canvas = viewer.get('canvas');
    const { x, y, width, height, scale } = canvas.viewbox();
    canvas.viewbox({ x: x - (event.x - last.x) / scale, y: y - (event.y - last.y) / scale, width, height });
    last = event;
  });
}

const margin = 24;

/** Shows the whole diagram, and gives it a frame no taller than it needs. */
export function fit(container: HTMLElement, viewer: Viewer): void {
  const canvas = viewer.get('canvas');
  canvas.resized();
  const { inner } = canvas.viewbox();
  if (inner.width === 0 || container.clientWidth === 0) return;
  const across = Math.min(1, (container.clientWidth - 2 * margin) / inner.width);
  const height = Math.max(240, Math.min(inner.height * across + 4 * margin, innerHeight * 0.7));
  container.style.height = `${Math.round(height)}px`;
  canvas.resized();
  centre(viewer, inner, Math.min(across, (height - 2 * margin) / inner.height));
}

export function centre(viewer: Viewer, on: Box, scale: number): void {
  const canvas = viewer.get('canvas');
  const { outer } = canvas.viewbox();
  const [width, height] = [outer.width / scale, outer.height / scale];
  canvas.viewbox({ x: on.x + (on.width - width) / 2, y: on.y + (on.height - height) / 2, width, height });
}
