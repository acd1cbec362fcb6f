import type { InstancePath, Part, Picture, Report } from '../views.ts';
import { CallPicker } from './call-picker.ts';
import { DiagramFrame } from './diagram-frame.ts';
import { button, fill, h } from './dom.ts';
import { coverageMarks, gapsIn, legends, pathMarks } from './marks.ts';
import {
  foremost,
  noCall,
  pushSelection,
  resolve,
  selectionInAddress,
  type Scene,
  type Selection,
} from './selection.ts';

/** One call of one process at a time, with its marks. A tab or a click on a call activity leads to another. */
export class DiagramView {
  readonly element: HTMLElement;
  readonly #shows: Report['shows'];
  readonly #tabs = h('div', { class: 'tabs', role: 'group', 'aria-label': 'Processes' });
  readonly #picker = new CallPicker((selection) => this.#open(selection));
  readonly #frame: DiagramFrame;
  readonly #gaps = h('div', 'gaps');
  #scene: Scene = { pictures: [], places: [], instances: [] };
  #selection = selectionInAddress();
  #instance: InstancePath | undefined;

  constructor(shows: Report['shows']) {
    this.#shows = shows;
    const frame = (this.#frame = new DiagramFrame({
      keepsColours: shows === 'diagrams',
      onClick: (part) => this.#open(this.#callAt(part)),
      onDrill: (inside) => this.#open({ ...this.#selection, inside }),
    }));
    const widen = button(
      'Wide',
      () => widen.setAttribute('aria-pressed', String(widen.ariaPressed !== 'true')),
      { class: 'widen', 'aria-pressed': 'false' },
    );
    const tools = h(
      'div',
      'tools',
      button('−', () => frame.zoom(1 / 1.3), { 'aria-label': 'Zoom out' }),
      button('+', () => frame.zoom(1.3), { 'aria-label': 'Zoom in' }),
      button('Fit', () => frame.fit()),
      widen,
    );
    const legend = Object.entries(legends[shows]).map(([mark, label]) => h('li', mark, label));
    const caption = h('div', 'caption', h('ul', 'legend', legend), tools);
    this.element = h(
      'section',
      { class: `diagram ${shows}`, 'aria-label': 'Diagram' },
      this.#tabs,
      h('div', 'figure', this.#picker.element, frame.elements, caption),
      this.#gaps,
    );
    addEventListener('popstate', () => {
      this.#selection = selectionInAddress();
      this.#show();
    });
  }

  update(scene: Scene): void {
    const tabsOf = ({ pictures }: Scene): string =>
      JSON.stringify(pictures.map(({ process, name }) => [process, name]));
    if (tabsOf(scene) !== tabsOf(this.#scene)) {
      fill(
        this.#tabs,
        scene.pictures.map((picture) => this.#tabFor(picture)),
      );
    }
    this.#tabs.hidden = scene.pictures.length < 2 && this.#shows !== 'coverage';
    this.#scene = scene;
    this.#show();
  }

  #tabFor({ process, name, parts }: Picture): HTMLElement {
    const tab = button(name, () => this.#open({ process }));
    const share = Math.floor((100 * parts.filter(({ passed }) => passed).length) / parts.length);
    if (this.#shows === 'coverage') tab.append(h('span', 'share', ` ${share}%`));
    return tab;
  }

  #callsAt({ id }: Part): InstancePath[] {
    return this.#scene.instances.filter(
      ({ caller }) => caller?.element === id && caller.path === this.#instance?.path,
    );
  }

  #callAt(part: Part): Selection {
    const called = foremost(this.#callsAt(part), this.#scene);
    if (called) return { process: called.process, call: called.path };
    return { process: part.callee, call: this.#shows === 'path' ? noCall : undefined };
  }

  #open(selection: Selection): void {
    pushSelection((this.#selection = selection));
    this.#show();
  }

  #show(): void {
    const { pictures, places } = this.#scene;
    const { picture, instances, instance } = resolve(this.#selection, this.#scene);
    if (picture === undefined) return;
    this.#instance = instance;
    pictures.forEach((each, index) => {
      const tab = this.#tabs.children[index]!;
      const here = places.filter(({ process }) => process === each.process);
      tab.setAttribute('aria-pressed', String(each === picture));
      tab.classList.toggle('active', here.length > 0);
      tab.classList.toggle(
        'troubled',
        here.some(({ state }) => state === 'fault'),
      );
    });
    this.#picker.update(this.#scene, instances, instance);
    const isCoverage = this.#shows === 'coverage';
    fill(this.#gaps, isCoverage && gapsIn(picture));
    const marked = isCoverage ? coverageMarks(picture) : pathMarks(instance, places);
    const known = new Set(pictures.map(({ process }) => process));
    const callers = this.#scene.instances.flatMap(({ caller }) =>
      caller && caller.path === instance?.path ? caller.element : [],
    );
    const here = places.filter(({ path }) => path === instance?.path);
    this.#frame.show({
      picture,
      inside: this.#selection.inside,
      marked,
      calls: new Set([
        ...callers,
        ...picture.parts.filter(({ callee }) => known.has(callee!)).map(({ id }) => id),
      ]),
      focus: [
        ...[...here.filter(({ state }) => state === 'fault'), ...here].map(({ element }) => element),
        ...(instance?.reached ?? []),
      ],
    });
  }
}
