import type { Part, Picture } from '../views.ts';
import { fill, h } from './dom.ts';
import { marks, type Mark } from './marks.ts';
import { centre, createViewer, fit, isInView, zoom, type Shape, type Viewer } from './viewer.ts';

export interface Drawing {
  readonly picture: Picture;
  /** The collapsed sub-process whose inside is shown. */
  readonly inside?: string;
  readonly marked: ReadonlyMap<string, Mark>;
  /** The call activities that lead somewhere. */
  readonly calls: ReadonlySet<string>;
  /** The steps that matter now, most of all the first. */
  readonly focus: readonly string[];
}

interface Options {
  readonly keepsColours: boolean;
  readonly onClick: (part: Part) => void;
  /** The reader has gone into a collapsed sub-process, or out of one. */
  readonly onDrill: (inside: string | undefined) => void;
}

/** Below this scale labels cannot be read, so the view opens on the step that matters instead. */
const leastLegible = 0.45;

/** Draws one process with its marks, and keeps the step that matters in view. */
export class DiagramFrame {
  readonly #frame = h('div', 'frame');
  readonly #failure = h('p', 'muted undrawn');
  readonly elements = [this.#frame, this.#failure];
  readonly #options: Options;
  #viewer: Viewer | undefined;
  /** None while one is being drawn. */
  #shown: Drawing | undefined;
  #top: Shape | undefined;
  #queue = Promise.resolve();

  constructor(options: Options) {
    this.#options = options;
    let width: number | undefined;
    new ResizeObserver(() => {
      if (width !== undefined && width !== this.#frame.clientWidth) this.#look();
      width = this.#frame.clientWidth;
    }).observe(this.#frame);
  }

  show(drawing: Drawing): void {
    this.#queue = this.#queue
      .then(() => this.#draw(drawing))
      .catch(() => {
        this.#frame.hidden = true;
        fill(this.#failure, 'This process cannot be drawn here. A modeler can give it a layout.');
      });
  }

  zoom(factor: number): void {
    if (this.#shown) zoom(this.#viewer!, factor);
  }

  fit(): void {
    if (this.#shown) fit(this.#frame, this.#viewer!);
  }

  async #draw(drawing: Drawing): Promise<void> {
    const { picture, inside, marked, calls, focus } = drawing;
    const viewer = (this.#viewer ??= this.#newViewer());
    const [canvas, registry] = [viewer.get('canvas'), viewer.get('elementRegistry')];
    const before = this.#shown;
    this.#shown = undefined;
    this.#frame.hidden = false;
    fill(this.#failure);
    const isNew = before?.picture.process !== picture.process || before.picture.xml !== picture.xml;
    if (isNew) {
      await viewer.importXML(picture.xml ?? '');
      this.#top = canvas.getRootElement();
    }
    const plane = picture.parts.find(({ id }) => id === inside)?.drawnAs;
    const root = (plane !== undefined && registry.get(`${plane}_plane`)) || this.#top!;
    if (root !== canvas.getRootElement()) canvas.setRootElement(root);
    for (const { id, drawnAs } of picture.parts.filter((part) => registry.get(part.drawnAs))) {
      const wanted = [marked.get(id), calls.has(id) && 'calls'];
      for (const marker of [...marks, 'calls'])
        if (canvas.hasMarker(drawnAs, marker) !== wanted.includes(marker))
          canvas.toggleMarker(drawnAs, marker);
    }
    const svg = this.#frame.querySelector('svg');
    svg?.setAttribute('role', 'img');
    svg?.setAttribute('aria-label', `Diagram of ${picture.name}. Ctrl and the arrow keys move it.`);
    this.#shown = drawing;
    if (isNew || before.inside !== inside) return this.#look();
    const shape = focus[0] !== before.focus[0] && this.#focused();
    if (shape && !isInView(viewer, shape)) centre(viewer, shape, canvas.viewbox().scale);
  }

  /** The first of the steps that matter that is in sight of this root. */
  #focused(): Shape | undefined {
    const { picture, focus } = this.#shown!;
    const [canvas, registry] = [this.#viewer!.get('canvas'), this.#viewer!.get('elementRegistry')];
    const drawnIds = new Map(picture.parts.map(({ id, drawnAs }) => [id, drawnAs]));
    return focus
      .map((id) => registry.get(drawnIds.get(id) ?? id))
      .find((shape) => shape && canvas.findRoot(shape) === canvas.getRootElement());
  }

  #look(): void {
    if (!this.#shown) return;
    this.fit();
    const [viewer, shape] = [this.#viewer!, this.#focused()];
    if (shape && viewer.get('canvas').viewbox().scale < leastLegible) centre(viewer, shape, 0.7);
  }

  #newViewer(): Viewer {
    const { keepsColours, onClick, onDrill } = this.#options;
    const viewer = createViewer(this.#frame, keepsColours);
    const partOf = ({ businessObject }: Shape): Part | undefined =>
      this.#shown?.picture.parts.find(({ drawnAs }) => drawnAs === businessObject?.id);
    viewer.on('element.click', ({ element }) => {
      const part = partOf(element);
      if (part && this.#shown!.calls.has(part.id)) onClick(part);
    });
    viewer.on('root.set', ({ element }) => {
      if (this.#shown) onDrill(partOf(element)?.id);
    });
    return viewer;
  }
}
