import { onTouch, type Gesture } from './touch.ts';

/** What is used of bpmn-js's prebuilt navigated viewer, which a script tag has put on the window. */
export interface Viewer {
  importXML(xml: string): Promise<unknown>;
  get(service: 'canvas'): Canvas;
  get(service: 'elementRegistry'): { get(id: string): Shape | undefined };
  on(event: 'element.click' | 'root.set', listener: (event: { element: Shape }) => void): void;
  on(event: 'import.parse.complete', listener: (event: { definitions?: Definitions }) => void): void;
}

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Shape extends Box {
  readonly id: string;
  /** A label and the inside of a collapsed sub-process have ids of their own, and this in common with their element. */
  readonly businessObject?: { readonly id: string };
}

interface Canvas {
  viewbox(box?: Box): Box & { readonly scale: number; readonly inner: Box; readonly outer: Box };
  resized(): void;
  toggleMarker(id: string, marker: string): void;
  hasMarker(id: string, marker: string): boolean;
  /** A root is the process, or the inside of a collapsed sub-process. */
  getRootElement(): Shape;
  setRootElement(root: Shape): void;
  findRoot(shape: Shape): Shape | undefined;
}

interface Drawn {
  readonly label?: Drawn;
  get(name: string): unknown;
  set(name: string, value: undefined): void;
}

interface Definitions {
  readonly diagrams?: readonly { readonly plane?: { readonly planeElement?: readonly Drawn[] } }[];
}

declare const BpmnJS: new (options: object) => Viewer;

const colours = ['bioc:fill', 'bioc:stroke', 'color:background-color', 'color:border-color', 'color:color'];

/** Where colours are marks, a diagram's own are dropped: a green step would read as one that was passed. */
export function createViewer(container: HTMLElement, keepsColours: boolean): Viewer {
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
  viewer.on('import.parse.complete', ({ definitions }) => {
    const shapes = (definitions?.diagrams ?? []).flatMap(({ plane }) => plane?.planeElement ?? []);
    const drawn = shapes.flatMap((shape) => (shape.label ? [shape, shape.label] : [shape]));
    if (!keepsColours) for (const each of drawn) for (const name of colours) each.set(name, undefined);
    container.classList.toggle(
      'coloured',
      drawn.some((each) => colours.some((name) => each.get(name))),
    );
  });
  // The wheel scrolls the page, as it does elsewhere; with Ctrl it zooms the diagram.
  container.addEventListener(
    'wheel',
    (event) => event.ctrlKey || event.metaKey || event.stopPropagation(),
    true,
  );
  // bpmn-js knows only the mouse.
  onTouch(container, (gesture) => move(viewer, gesture));
  return viewer;
}

const [leastScale, greatestScale] = [0.05, 4];

function move(viewer: Viewer, { from, to, factor }: Gesture): void {
  const canvas = viewer.get('canvas');
  const { x, y, scale: before, outer } = canvas.viewbox();
  const scale = Math.min(greatestScale, Math.max(Math.min(leastScale, before), before * factor));
  canvas.viewbox({
    x: x + from.x / before - to.x / scale,
    y: y + from.y / before - to.y / scale,
    width: outer.width / scale,
    height: outer.height / scale,
  });
}

export function zoom(viewer: Viewer, factor: number): void {
  const { width, height } = viewer.get('canvas').viewbox().outer;
  const middle = { x: width / 2, y: height / 2 };
  move(viewer, { from: middle, to: middle, factor });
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

export function isInView(viewer: Viewer, { x, y, width, height }: Box): boolean {
  const view = viewer.get('canvas').viewbox();
  const [across, down] = [x + width / 2 - view.x, y + height / 2 - view.y];
  return across > 0 && across < view.width && down > 0 && down < view.height;
}
