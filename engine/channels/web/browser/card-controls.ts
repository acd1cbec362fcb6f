import type { Entered, Offer } from '../../../present/offer.ts';
import type { RequestStatus } from '../views.ts';
import { answerForm } from './answer-form.ts';
import { button, h } from './dom.ts';
import type { Draft } from './drafts.ts';
import { focusIn, typedField, type AnswerForm } from './fields.ts';
import type { CheckData } from './form-check.ts';
import { draftOf, restoreDraft, resumeFollowUp } from './form-draft.ts';

/** What is entered in a card: an answer, or else the reason for a decline. */
export class CardControls {
  readonly element: HTMLFieldSetElement;
  readonly buttons: readonly HTMLButtonElement[];
  readonly #form: AnswerForm;
  readonly #answering: HTMLElement;
  readonly #reason = typedField(
    { label: 'Why do you decline?', need: 'optional' },
    h('textarea', { rows: 2 }),
  );
  readonly #submit = h('button', 'primary');
  readonly #toggle: HTMLButtonElement;
  /** A draft's values are kept by position, so they fit only the very same offer. */
  readonly #offerKey: string;
  #isDeclining = false;

  /** `onToggle` is called when the person changes between answering and declining. */
  constructor(offer: Offer, check: CheckData, onToggle: () => void) {
    this.#offerKey = JSON.stringify(offer);
    this.#form = answerForm(offer, check);
    this.#answering = h('div', 'stack', this.#form.fields);
    this.element = h('fieldset', 'controls', this.#answering, this.#reason.element);
    this.#toggle = button('', () => {
      this.#setDeclining(!this.#isDeclining);
      onToggle();
      focusIn(this.#isDeclining ? this.#reason.element : this.#answering);
    });
    this.buttons = offer.kind === 'reply' ? [this.#submit, this.#toggle] : [this.#submit];
    this.#setDeclining(false);
  }

  read(): Entered | Promise<Entered> {
    if (!this.#isDeclining) return this.#form.read();
    return { declines: true, words: this.#reason.read() as string | undefined };
  }

  saveTo(draft: Draft): void {
    draft.write({ offer: this.#offerKey, form: draftOf(this.element), isDeclining: this.#isDeclining });
  }

  /** Whether the draft was one for these controls. */
  restoreFrom(draft: Draft): boolean {
    const kept = draft.read();
    if (kept?.offer !== this.#offerKey) return false;
    restoreDraft(this.element, kept.form ?? null);
    this.#setDeclining(kept.isDeclining === true);
    for (const fold of this.element.querySelectorAll('details')) fold.open = true;
    return true;
  }

  resume(earlier: Promise<RequestStatus['earlier']>): void {
    resumeFollowUp(this.#answering, this.#form, earlier);
  }

  freeze(): void {
    for (const control of this.element.querySelectorAll<HTMLInputElement>(
      'input, textarea, select, button',
    )) {
      // Text that is read-only can still be copied.
      if (control.matches('textarea, [type=text]')) control.readOnly = true;
      else control.disabled = true;
    }
  }

  #setDeclining(isDeclining: boolean): void {
    this.#isDeclining = this.#answering.hidden = isDeclining;
    this.#reason.element.hidden = !isDeclining;
    this.#submit.textContent = isDeclining ? 'Decline' : this.#form.verb;
    this.#toggle.textContent = isDeclining ? 'Back' : 'Decline…';
  }
}
