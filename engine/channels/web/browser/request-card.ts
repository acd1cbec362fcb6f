import { isDoable } from '../../../api/request-kinds.ts';
import type { OpenRequest } from '../../../api/run.ts';
import type { Closing } from '../../../journal/request-history.ts';
import { answerFrom, offerOf, type Answer, type Entered, type Offer } from '../../../present/offer.ts';
import { nameOf, requestText } from '../../../present/request-text.ts';
import { mayPassOn, mayAnswer } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { isSameParty } from '../../../values/same-party.ts';
import type { RequestStatus } from '../views.ts';
import { CardControls } from './card-controls.ts';
import { hasCode } from './client.ts';
import { button, fill, h, onSubmit, problemLine, type Child } from './dom.ts';
import type { Draft } from './drafts.ts';
import { FieldProblem, focusIn } from './fields.ts';
import type { CheckData } from './form-check.ts';
import { openPassDialog, type Pass } from './pass-dialog.ts';
import { adviceOf, answererOf, briefingOf, closingInWords, sequelInWords } from './request-view.ts';

interface CardOptions {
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

/** The body of a request's card, from open to closed: it sends the answer once, and says what became of it. */
export class RequestCard {
  readonly element = h('form', { class: 'card', novalidate: true, tabindex: -1 });
  /** Says how the request closed. Its owner places it, so that it shows when the card is folded. */
  readonly verdict = h('p', { class: 'verdict', role: 'status', tabindex: -1 });
  readonly #options: CardOptions;
  readonly #controls: CardControls;
  readonly #problem = problemLine();
  readonly #actions = h('div', 'actions');
  readonly #offer: Offer;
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
    this.#controls = new CardControls(this.#offer, options.check, () => fill(this.#problem));
    const { element: controls, buttons } = this.#controls;
    controls.disabled = !mayAnswer(request, me);
    const whose = `Only ${answererOf(request, me)} can answer this. You are signed in as ${nameOf(me)}.`;
    const pass =
      isDoable(request) && mayPassOn(request, me) && button('Pass on…', () => this.#pass(), 'quiet');
    fill(this.#actions, controls.disabled ? h('p', 'muted', whose) : buttons, pass, aside);
    fill(this.element, briefingOf(request), controls, adviceOf(request), this.#problem, this.#actions);
    this.element.setAttribute('aria-label', requestText(request).title);
    if (this.isAnswerable) this.#keepDraft();
    if (this.isAnswerable && request.card?.isFollowUp) this.#controls.resume(options.earlier());
    this.#listen();
  }

  get isAnswerable(): boolean {
    return this.#state === 'open' && !this.#controls.element.disabled;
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
    if (!isSameParty(by, this.#options.me)) return ` ${lost}`;
    return this.#isInDoubt
      ? ' The connection broke while you were sending, so that may be the answer from here.'
      : ` That came from another tab or device, under your name. ${lost}`;
  }

  #keepDraft(): void {
    const { draft } = this.#options;
    this.isTouched = this.#controls.restoreFrom(draft);
    // A click may add or remove a row, or clear a pick.
    for (const type of ['input', 'change', 'click', 'keyup']) {
      this.element.addEventListener(type, () => {
        if (this.#state === 'open' && (this.isTouched || type === 'input')) this.#controls.saveTo(draft);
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
    onSubmit(this.element, () => {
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
      entered = await this.#controls.read();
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
    this.#controls.freeze();
    fill(this.#problem);
    fill(this.#actions, this.#options.aside);
    this.verdict.classList.add(look);
    fill(this.verdict, (this.#lead = words));
    const isWriting = this.#state === 'closed' && focused?.matches('[readonly]');
    if (hadFocus && !isWriting) this.verdict.focus();
  }
}
