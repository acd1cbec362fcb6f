import type { InstancePath } from '../views.ts';
import { button, fill, h } from './dom.ts';
import { noCall, type Scene, type Selection } from './selection.ts';

/** Above a called process: which of its calls is shown, and the way back to its caller. */
export class CallPicker {
  readonly element: HTMLElement;
  readonly #calls = h('select', { 'aria-label': 'Call' });
  readonly #up: HTMLElement;
  #caller: Selection = {};
  #process: string | undefined;
  #options = '';

  constructor(open: (selection: Selection) => void) {
    this.#up = button('', () => open(this.#caller), 'quiet');
    this.#calls.addEventListener('change', () => open({ process: this.#process, call: this.#calls.value }));
    this.element = h('div', { class: 'calls-bar', hidden: true }, this.#up, this.#calls);
  }

  update(scene: Scene, instances: readonly InstancePath[], shown: InstancePath | undefined): void {
    const byPath = new Map(scene.instances.map((instance) => [instance.path, instance]));
    const pictures = new Map(scene.pictures.map((picture) => [picture.process, picture]));
    const states = new Map<string, string>();
    for (const { path, state } of scene.places)
      if (state === 'fault' || !states.has(path)) states.set(path, state === 'fault' ? 'went wrong' : state);
    /** The call activities that lead to it, outermost first. */
    const chainOf = ({ caller }: InstancePath): string[] => {
      const calling = caller && byPath.get(caller.path);
      if (!calling) return [];
      const step = pictures.get(calling.process)?.parts.find(({ id }) => id === caller.element);
      return [...chainOf(calling), step?.name ?? caller.element];
    };
    const options = instances.map((instance, index) => {
      const facts = [chainOf(instance).join(' › '), states.get(instance.path)].filter(Boolean).join(', ');
      return [instance.path, `${index + 1} of ${instances.length}${facts && `: ${facts}`}`];
    });
    if (shown === undefined) options.unshift([noCall, 'Not called from there']);
    // An open list closes when its options are replaced.
    if (this.#options !== (this.#options = JSON.stringify(options)))
      fill(
        this.#calls,
        options.map(([value, label]) => h('option', { value }, label)),
      );
    this.#calls.value = shown?.path ?? noCall;
    this.#calls.hidden = options.length < 2;
    this.#process = instances[0]?.process;
    const calling = shown?.caller && byPath.get(shown.caller.path);
    this.#caller = { process: calling?.process, call: calling?.path || undefined };
    this.#up.textContent = calling ? `← ${pictures.get(calling.process)?.name}` : '';
    this.#up.hidden = !calling;
    this.element.hidden = this.#calls.hidden && this.#up.hidden;
  }
}
