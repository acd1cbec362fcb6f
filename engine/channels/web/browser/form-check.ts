import type { FormProblem } from '../../../values/form-schema.ts';
import type { Json } from '../../../values/json.ts';
import type { Client } from './client.ts';
import { h, newId } from './dom.ts';
import { controlsIn, FieldProblem, type Field } from './fields.ts';

/** Asks the server what the request's schema finds wrong with these values. Nothing is recorded. */
export type CheckData = (data: Json) => Promise<readonly FormProblem[]>;

export function checkAt(client: Client, path: string, request: string): CheckData {
  return async (data) => (await client.post<{ problems: FormProblem[] }>(path, { request, data })).problems;
}

let isPressed = false;
addEventListener('pointerdown', () => (isPressed = true), true);
for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => (isPressed = false), true);

/** A message that appears between press and release would move the button from under the pointer. */
async function untilReleased(): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (isPressed);
}

/** Checks a form's values when a field is left and before they are sent, and says at each field what is wrong. */
export class FormCheck {
  readonly #field: Field;
  readonly #check: CheckData | undefined;
  readonly #changed = new WeakSet<Element>();
  readonly #shown = new Map<HTMLElement, HTMLElement>();
  /** Counts edits and checks, so that the verdict on older values is not shown. */
  #turn = 0;

  constructor(field: Field, check?: CheckData) {
    this.#field = field;
    this.#check = check;
    field.element.addEventListener('input', ({ target }) => {
      this.#turn++;
      const place = (target as Element).closest<HTMLElement>('.field')!;
      this.#changed.add(place);
      this.#hide(place);
    });
    // If the server cannot be reached, sending says so.
    field.element.addEventListener('focusout', () => void this.#checkSoFar().catch(() => {}));
  }

  /** Gives the values, or `ifUntouched`. Throws the first problem, having shown them all. */
  async read(ifUntouched?: Json): Promise<Json | undefined> {
    for (;;) {
      const turn = ++this.#turn;
      const before = JSON.stringify(this.#field.read());
      const { data, problems } = await this.#examine(ifUntouched);
      // What is sent has to be what is on the page.
      if (turn !== this.#turn && before !== JSON.stringify(this.#field.read())) continue;
      this.#turn++;
      this.#show(problems);
      const [first, ...others] = problems;
      if (first === undefined) return data;
      const count = others.length === 0 ? 'One field needs' : `${problems.length} fields need`;
      throw new FieldProblem(`Nothing was sent. ${count} a change.`, first.place);
    }
  }

  /** Fields that the person has not come to yet are not held against them. */
  async #checkSoFar(): Promise<void> {
    const turn = ++this.#turn;
    const { problems } = await this.#examine(undefined);
    await untilReleased();
    if (turn !== this.#turn) return;
    const isDone = (place: HTMLElement): boolean =>
      this.#changed.has(place) && !place.contains(document.activeElement);
    // An untouched form is not checked, so what sending it has shown still holds.
    if (this.#field.read() !== undefined)
      this.#show(problems.filter(({ place }) => this.#shown.has(place) || isDone(place)));
  }

  /** One problem for each field, in the order of the page. */
  async #examine(
    ifUntouched: Json | undefined,
  ): Promise<{ data: Json | undefined; problems: FieldProblem[] }> {
    const all: FieldProblem[] = [];
    const entered = this.#field.read(all);
    const data = entered === undefined ? ifUntouched : entered;
    const found = data === undefined ? [] : ((await this.#check?.(data)) ?? []);
    all.push(...found.map((problem) => this.#placed(problem)));
    const firstAt = new Map(all.toReversed().map((problem) => [problem.place, problem]));
    const places = [this.#field.element, ...this.#field.element.querySelectorAll<HTMLElement>('.field')];
    return { data, problems: places.flatMap((place) => firstAt.get(place) ?? []) };
  }

  #placed({ path, text }: FormProblem): FieldProblem {
    let field = this.#field;
    for (const [depth, key] of path.entries()) {
      const part = field.partAt?.(key);
      if (part === undefined) {
        const inner = path
          .slice(depth)
          .map((each) => (/^\d+$/.test(each) ? `entry ${Number(each) + 1}` : `“${each}”`));
        return new FieldProblem(`At ${inner.join(', ')}: ${text}`, field.element);
      }
      field = part;
    }
    return new FieldProblem(text, field.element);
  }

  #show(problems: readonly FieldProblem[]): void {
    const texts = new Map(problems.map(({ place, message }) => [place, message]));
    for (const [place, note] of this.#shown) if (texts.get(place) !== note.textContent) this.#hide(place);
    for (const [place, text] of texts) {
      if (this.#shown.has(place)) continue;
      const note = h('p', { class: 'field-problem', id: newId(), 'aria-live': 'polite' });
      place.append(note);
      note.textContent = text;
      this.#shown.set(place, note);
      mark(place, note.id, true);
    }
  }

  #hide(place: HTMLElement): void {
    const note = this.#shown.get(place);
    if (note === undefined) return;
    note.remove();
    this.#shown.delete(place);
    mark(place, note.id, false);
  }
}

/** Ties a message to the field's own controls, or to the group if it only holds other fields. */
function mark(place: HTMLElement, id: string, isInvalid: boolean): void {
  const controls = controlsIn(place).filter((control) => control.closest('.field') === place);
  for (const each of place.matches('fieldset') ? [place, ...controls] : controls) {
    const others = (each.getAttribute('aria-describedby') ?? '')
      .split(' ')
      .filter((one) => one && one !== id);
    each.setAttribute('aria-describedby', [...(isInvalid ? [id] : []), ...others].join(' '));
    if (each !== place) each.ariaInvalid = isInvalid ? 'true' : null;
  }
}
