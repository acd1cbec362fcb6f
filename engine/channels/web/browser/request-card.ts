import type { OpenRequest } from '../../../api/run.ts';
import type { Closing } from '../../../journal/request-history.ts';
import { answerFrom, offerOf, type Answer, type Entered, type Offer } from '../../../present/offer.ts';
import { isDoable, mayAnswer } from '../../../present/open-requests.ts';
import { nameOf, requestText } from '../../../present/request-text.ts';
import { mayPassOn } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import type { RequestStatus } from '../views.ts';
import { answerForm } from './answer-form.ts';
import { hasCode } from './client.ts';
import { button, fill, h, type Child } from './dom.ts';
import type { Draft } from './drafts.ts';
import { FieldProblem, focusIn, typedField } from './fields.ts';
import type { CheckData } from './form-check.ts';
import { draftOf, restoreDraft, resumeFollowUp } from './form-draft.ts';
import { openPassDialog, type Pass } from './pass-dialog.ts';
import { adviceOf, answererOf, briefingOf, closingInWords, sequelInWords } from './request-view.ts';

export interface CardOptions {
  readonly request: OpenRequest;
  readonly me: Party;
  readonly draft: Draft;
  /** Beside the buttons. */
  readonly aside?: Child;
  readonly send: (answer: Answer) => Promise<unknown>;
  readonly pass: Pass;
  readonly check: CheckData;
  /** Called for a follow-up only. */
  readonly earlier: () => Promise<RequestStatus['earlier']>;
  /** The request was answered or passed on from this card, or had closed before that. */
  readonly onClosed: (isMine: boolean) => void;
}

const lost = 'What you entered here was not recorded as the answer.';

/** The body of a request's card: what there is to know, and the form that answers it. */
export class RequestCard {
  readonly element = h('form', { class: 'card', novalidate: true, tabindex: -1 });
  /** Says how the request closed. Its owner places it, so that it shows when the card is folded. */
  readonly verdict = h('p', { class: 'verdict', role: 'status', tabindex: -1 });
  readonly #options: CardOptions;
  readonly #controls = h('fieldset', 'controls');
  readonly #problem = h('p', { class: 'problem', role: 'alert' });
  readonly #actions = h('div', 'actions');
  readonly #offer: Offer;
  readonly #read: () => Entered | Promise<Entered>;
  #state: 'open' | 'sending' | 'mine' | 'closed' = 'open';
  /** The verdict's first part, which stays when more is known of what followed. */
  #lead: Child;
  #sequel: RequestStatus['sequel'];
  /** An answer was sent and no response came, so it may have been recorded. */
  #isInDoubt = false;
  /** Something was entered here, or sent from here. */
  isTouched = false;

  constructor(options: CardOptions) {
    const { request, me, aside } = (this.#options = options);
    this.#offer = offerOf(request);
    const form = answerForm(this.#offer, options.check);
    const answering = h('div', 'stack', form.fields);
    const reason = typedField({ label: 'Why do you decline?', need: 'optional' }, h('textarea', { rows: 2 }));
    const submit = h('button', 'primary', form.verb);
    reason.element.hidden = true;
    const setDeclining = (isDeclining: boolean): void => {
      answering.hidden = isDeclining;
      reason.element.hidden = !isDeclining;
      submit.textContent = isDeclining ? 'Decline' : form.verb;
      toggle.textContent = isDeclining ? 'Back' : 'Decline…';
    };
    const toggle = button('Decline…', () => {
      setDeclining(!answering.hidden);
      fill(this.#problem);
      focusIn(answering.hidden ? reason.element : answering);
    });
    this.#read = () =>
      answering.hidden ? { declines: true, words: reason.read() as string | undefined } : form.read();

    this.#controls.disabled = !mayAnswer(request, me);
    const whose = `Only ${answererOf(request, me)} can answer this. You are signed in as ${nameOf(me)}.`;
    const pass =
      isDoable(request) && mayPassOn(request, me) && button('Pass on…', () => this.#pass(), 'quiet');
    fill(this.#controls, answering, reason.element);
    fill(
      this.#actions,
      this.#controls.disabled ? h('p', 'muted', whose) : [submit, this.#offer.kind === 'reply' && toggle],
      pass,
      aside,
    );
    fill(this.element, briefingOf(request), this.#controls, adviceOf(request), this.#problem, this.#actions);
    this.element.setAttribute('aria-label', requestText(request).title);
    if (this.isAnswerable) this.#keepDraft(answering, setDeclining);
    if (this.isAnswerable && request.card?.isFollowUp) resumeFollowUp(answering, form, options.earlier());
    this.#listen();
  }

  get isAnswerable(): boolean {
    return this.#state === 'open' && !this.#controls.disabled;
  }

  get isSending(): boolean {
    return this.#state === 'sending';
  }

  /** Whatever was typed stays on the page. While an answer is being sent, its response decides what is shown. */
  close(closing: Closing, sequel: RequestStatus['sequel']): void {
    if (this.#state === 'sending') return;
    if (this.#state === 'open') {
      this.#state = 'closed';
      this.#shut('warning', closingInWords(closing), this.isTouched && this.#fateOfEntries(closing));
    }
    // A screen reader reads the verdict out whenever it is filled.
    if (sequel === undefined || sequel.text === this.#sequel?.text) return;
    this.#sequel = sequel;
    fill(this.verdict, this.#lead, sequelInWords(closing, sequel));
    if (this.#state !== 'mine') return;
    this.verdict.classList.toggle('done', sequel.kind === 'settled');
    this.verdict.classList.toggle('warning', !['settled', 'recorded', 'pending'].includes(sequel.kind));
  }

  /** For a request that may still be open, but not to this card. */
  withdraw(why: string): void {
    if (this.#state !== 'open') return;
    this.#state = 'closed';
    this.#shut('warning', why, this.isTouched && !this.#isInDoubt && ` ${lost}`);
  }

  #pass(): void {
    const { pass, onClosed } = this.#options;
    const send: Pass = async (options) => {
      if (this.#state === 'open') this.#state = 'sending';
      try {
        return await pass(options);
      } catch (thrown) {
        if (this.#state === 'sending') this.#state = 'open';
        throw thrown;
      }
    };
    if (this.#state !== 'open') return;
    openPassDialog(send, (to) => {
      this.#state = 'mine';
      this.#shut('neutral', `You passed this to ${nameOf(to)}.`);
      onClosed(true);
    });
  }

  #fateOfEntries({ by }: Closing): string {
    const { me } = this.#options;
    if (by?.id !== me.id || by?.kind !== me.kind) return ` ${lost}`;
    return this.#isInDoubt
      ? ' The connection broke while you were sending, so that may be the answer from here.'
      : ` That came from another tab or device, under your name. ${lost}`;
  }

  #keepDraft(answering: HTMLElement, setDeclining: (isDeclining: boolean) => void): void {
    const { draft } = this.#options;
    // Values are kept by position, so they fit only the very same form.
    const offer = JSON.stringify(this.#offer);
    const kept = draft.read();
    if (kept?.offer === offer) {
      restoreDraft(this.#controls, kept.form ?? null);
      setDeclining(kept.isDeclining === true);
      for (const fold of this.#controls.querySelectorAll('details')) fold.open = true;
      this.isTouched = true;
    }
    // A click may add or remove a row, or clear a pick.
    for (const type of ['input', 'change', 'click', 'keyup']) {
      this.element.addEventListener(type, () => {
        if (this.#state !== 'open' || !(this.isTouched || type === 'input')) return;
        draft.write({ offer, form: draftOf(this.#controls), isDeclining: Boolean(answering.hidden) });
      });
    }
  }

  #listen(): void {
    this.element.addEventListener('input', () => {
      this.isTouched = true;
      fill(this.#problem);
    });
    this.element.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      // The form itself gets the focus when it comes up next. A key that was meant for the last must not send it.
      if (event.target !== this.element && !event.repeat) this.element.requestSubmit();
    });
    this.element.addEventListener('submit', (event) => {
      event.preventDefault();
      if (this.isAnswerable) void this.#submit();
    });
  }

  async #submit(): Promise<void> {
    const { request, me, send, onClosed } = this.#options;
    fill(this.#problem);
    this.#state = 'sending';
    this.element.setAttribute('aria-busy', 'true');
    let entered: Entered | undefined;
    try {
      entered = await this.#read();
      await send(answerFrom(this.#offer, entered)!);
      this.#state = 'mine';
      const what = request.prompt === undefined ? 'This' : entered.declines ? 'Your decline' : 'Your reply';
      // A reply looks like success only once it is known to have settled the question.
      this.#shut(
        request.prompt === undefined ? 'done' : 'neutral',
        `${what} was recorded as the word of ${nameOf(me)}.`,
      );
      onClosed(true);
    } catch (thrown) {
      this.#state = 'open';
      if (entered && hasCode(thrown, 'OFFLINE')) this.#isInDoubt = this.isTouched = true;
      if (hasCode(thrown, 'ALREADY_ANSWERED', 'TOO_LATE')) {
        [this.#isInDoubt, this.isTouched] = [false, true];
        return onClosed(false);
      }
      if (thrown instanceof FieldProblem) focusIn(thrown.place);
      fill(
        this.#problem,
        (thrown as Error).message,
        hasCode(thrown, 'OFFLINE') && ' Sending again is harmless.',
      );
    } finally {
      this.element.removeAttribute('aria-busy');
    }
  }

  #shut(look: 'done' | 'neutral' | 'warning', ...words: readonly Child[]): void {
    const focused = document.activeElement;
    // Safari gives no focus to a button that is pressed.
    const hadFocus = this.element.contains(focused) || (this.#state === 'mine' && focused === document.body);
    this.#options.draft.forget();
    for (const control of this.#controls.querySelectorAll<HTMLInputElement>(
      'input, textarea, select, button',
    )) {
      // Text that is read-only can still be copied.
      if (control.matches('textarea, [type=text]')) control.readOnly = true;
      else control.disabled = true;
    }
    fill(this.#problem);
    fill(this.#actions, this.#options.aside);
    this.verdict.classList.add(look);
    fill(this.verdict, (this.#lead = words));
    const isWriting = this.#state === 'closed' && focused?.matches('[readonly]');
    if (hadFocus && !isWriting) this.verdict.focus();
  }
}
