import type { Part, Picture, Place, Report, Story } from '../views.ts';
import { button, fill, h, type Child } from './dom.ts';
import { centre, createViewer, fit, type Box, type Viewer } from './viewer.ts';

type Shows = Report['shows'];

const legends: Readonly<Record<Shows, Readonly<Record<string, string>>>> = {
  path: { passed: 'Passed', waiting: 'Waiting', fault: 'Went wrong' },
  coverage: { passed: 'Covered', missed: 'Not covered' },
  diagrams: {},
};
const markers = ['passed', 'waiting', 'fault', 'missed', 'calls'] as const;
/** Below this scale labels cannot be read, so the view opens on the step that matters instead. */
const leastLegible = 0.45;

/** One process at a time, with its marks. A tab or a click on a call activity leads to another. */
export class DiagramView {
  readonly element: HTMLElement;
  readonly #shows: Shows;
  readonly #tabs = h('div', { class: 'tabs', role: 'group', 'aria-label': 'Processes' });
  readonly #frame = h('div', 'frame');
  readonly #failure = h('p', 'muted undrawn');
  readonly #gaps = h('div', 'gaps');
  #viewer: Viewer | undefined;
  #story: Pick<Story, 'pictures' | 'places'> = { pictures: [], places: [] };
  #process: string | undefined;
  #imported: Picture | undefined;
  #drawing = Promise.resolve();

  constructor(shows: Shows) {
    this.#shows = shows;
    const zoom = (factor: number) => (): void => {
      const canvas = this.#viewer?.get('canvas');
      canvas?.zoom(Math.min(4, Math.max(0.05, canvas.viewbox().scale * factor)));
    };
    const widen = button(
      'Wide',
      () => widen.setAttribute('aria-pressed', String(widen.ariaPressed !== 'true')),
      { class: 'widen', 'aria-pressed': 'false' },
    );
    const tools = h(
      'div',
      'tools',
      button('−', zoom(1 / 1.3), { 'aria-label': 'Zoom out' }),
      button('+', zoom(1.3), { 'aria-label': 'Zoom in' }),
      button('Fit', () => this.#viewer && fit(this.#frame, this.#viewer)),
      widen,
    );
    const legend = Object.entries(legends[shows]).map(([mark, label]) => h('li', mark, label));
    const figure = h(
      'div',
      'figure',
      this.#frame,
      this.#failure,
      h('div', 'caption', h('ul', 'legend', legend), tools),
    );
    this.element = h(
      'section',
      { class: `diagram ${shows}`, 'aria-label': 'Diagram' },
      this.#tabs,
      figure,
      this.#gaps,
    );
    let width: number | undefined;
    new ResizeObserver(() => {
      if (width !== undefined && width !== this.#frame.clientWidth) this.#look();
      width = this.#frame.clientWidth;
    }).observe(this.#frame);
  }

  update(story: Pick<Story, 'pictures' | 'places'>): void {
    this.#story = story;
    if (this.#tabs.childElementCount === 0) {
      fill(
        this.#tabs,
        story.pictures.map((picture) => this.#tabFor(picture)),
      );
      this.#tabs.hidden = story.pictures.length < 2 && this.#shows !== 'coverage';
    }
    this.#open(this.#process ?? story.pictures[0]?.process);
  }

  #tabFor({ process, name, parts }: Picture): HTMLElement {
    const tab = button(name, () => this.#open(process));
    const share = Math.floor((100 * parts.filter(({ passed }) => passed).length) / parts.length);
    if (this.#shows === 'coverage') tab.append(h('span', 'share', ` ${share}%`));
    return tab;
  }

  #open(process: string | undefined): void {
    const { pictures, places } = this.#story;
    const picture = pictures.find((each) => each.process === process);
    if (picture === undefined) return;
    this.#process = process;
    pictures.forEach((each, index) => {
      const tab = this.#tabs.children[index]!;
      tab.setAttribute('aria-pressed', String(each === picture));
      tab.classList.toggle(
        'active',
        places.some((place) => place.process === each.process),
      );
    });
    fill(this.#gaps, this.#shows === 'coverage' && gapsIn(picture));
    this.#drawing = this.#drawing
      .then(() => this.#draw(picture))
      .catch(() => {
        this.#imported = undefined;
        this.#frame.hidden = true;
        fill(this.#failure, 'This process cannot be drawn here. A modeler can give it a layout.');
      });
  }

  async #draw(picture: Picture): Promise<void> {
    const viewer = (this.#viewer ??= this.#newViewer());
    const isNew = this.#imported?.process !== picture.process;
    this.#frame.hidden = false;
    fill(this.#failure);
    if (isNew) await viewer.importXML(picture.xml ?? '');
    this.#imported = picture;
    const [canvas, registry] = [viewer.get('canvas'), viewer.get('elementRegistry')];
    const states = new Map<string, Place['state']>();
    for (const { process, element, state } of this.#story.places) {
      if (process === picture.process && states.get(element) !== 'fault') states.set(element, state);
    }
    for (const part of picture.parts.filter(({ drawnAs }) => registry.get(drawnAs))) {
      const state = states.get(part.id) ?? (part.passed ? 'passed' : this.#shows === 'coverage' && 'missed');
      const wanted = [state, this.#story.pictures.some(({ process }) => process === part.callee) && 'calls'];
      for (const marker of markers) {
        if (canvas.hasMarker(part.drawnAs, marker) !== wanted.includes(marker))
          canvas.toggleMarker(part.drawnAs, marker);
      }
    }
    const svg = this.#frame.querySelector('svg');
    svg?.setAttribute('role', 'img');
    svg?.setAttribute('aria-label', `Diagram of ${picture.name}. Ctrl and the arrow keys move it.`);
    if (isNew) this.#look();
  }

  #look(): void {
    const [viewer, picture] = [this.#viewer, this.#imported];
    if (!viewer || !picture) return;
    fit(this.#frame, viewer);
    const place = this.#story.places.find(({ process }) => process === picture.process);
    const part = picture.parts.find(({ id }) => id === place?.element);
    const shape = part && (viewer.get('elementRegistry').get(part.drawnAs) as Box | undefined);
    if (shape && viewer.get('canvas').viewbox().scale < leastLegible) centre(viewer, shape, 0.7);
  }

  #newViewer(): Viewer {
    const viewer = createViewer(this.#frame);
    viewer.on('element.click', ({ element }) => {
      this.#open(this.#imported?.parts.find(({ drawnAs }) => drawnAs === element.id)?.callee);
    });
    return viewer;
  }
}

function gapsIn({ parts }: Picture): Child {
  return (['step', 'flow'] as const).map((kind) => {
    const all = parts.filter((part) => part.kind === kind);
    const missed = all.filter(({ passed }) => !passed);
    const line = ({ id, name, from }: Part): HTMLElement =>
      h('li', {}, from && `${from} → `, name, ' ', h('code', {}, id));
    return h(
      'section',
      {},
      h('h2', {}, `${all.length - missed.length} of ${all.length} ${kind}s covered`),
      missed.length > 0 && [
        h('p', 'muted', kind === 'step' ? 'Never reached:' : 'Never taken:'),
        h('ul', {}, missed.map(line)),
      ],
    );
  });
}
