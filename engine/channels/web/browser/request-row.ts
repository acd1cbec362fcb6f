import type { OpenRequest } from '../../../api/run.ts';
import { stepIn } from '../../../journal/request-id.ts';
import type { Answer } from '../../../present/offer.ts';
import { passingText, requestText } from '../../../present/request-text.ts';
import { mayAnswer } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import type { InboxItem, RequestStatus } from '../views.ts';
import { hasCode, requestPath, runPath, type Client } from './client.ts';
import { h } from './dom.ts';
import { Draft } from './drafts.ts';
import { checkAt } from './form-check.ts';
import { RequestCard } from './request-card.ts';
import { aboutOf, mayChange, originOf } from './request-view.ts';

export type Item = Pick<InboxItem, 'run' | 'request'> & Partial<InboxItem>;

/** A request that is passed on gets a new row. */
export const keyOf = ({ run, request: { id, passed } }: Item): string =>
  JSON.stringify([run, id, passed?.at, passed?.to]);

/** Longer than the pause within a double click or a double tap. */
const shieldMilliseconds = 600;

/** One request in a list: a heading that unfolds to its card. */
export class RequestRow {
  readonly element: HTMLElement;
  readonly item: Item;
  readonly #fold: HTMLDetailsElement;
  readonly #client: Client;
  readonly #me: Party;
  readonly #draft: Draft;
  readonly #onClosed: () => void;
  #card: RequestCard | undefined;
  /** Answered from this page. */
  isMine = false;
  /** Closed, and nothing more is to come of it. */
  isSettled = false;

  constructor(item: Item, client: Client, me: Party, onClosed: () => void) {
    const { run, request, processName, subject, more } = (this.item = item);
    [this.#client, this.#me, this.#onClosed] = [client, me, onClosed];
    this.#draft = new Draft(me, run, request.id);
    const title = h('h2', { dir: 'auto' }, requestText(request).title);
    const summary = h('summary', {}, title, aboutOf(request, subject), originOf(request, processName));
    this.#fold = h('details', {}, summary);
    const rest = more
      ? h('a', { class: 'more', href: runPath(run) }, `${more} more in the same run`)
      : undefined;
    this.element = h('li', {}, this.#fold, rest);
    summary.addEventListener('click', () => this.#build());
    this.#fold.addEventListener('toggle', () => this.#build());
  }

  get hasFocus(): boolean {
    return this.element.contains(document.activeElement);
  }

  get hasDraft(): boolean {
    return this.#draft.read() !== undefined;
  }

  get isUnfolded(): boolean {
    return this.#fold.open;
  }

  get isTouched(): boolean {
    return this.#card?.isTouched === true;
  }

  /** It is being read or filled in, or says what came of an answer from here. */
  get isInUse(): boolean {
    return this.#fold.open || this.hasFocus || this.isMine || this.isTouched;
  }

  get isAnswerable(): boolean {
    return this.#card?.isAnswerable ?? mayAnswer(this.item.request, this.#me);
  }

  isFollowedUpBy({ run, request }: Item): boolean {
    const isSameStep = run === this.item.run && stepIn(request.id) === stepIn(this.item.request.id);
    return isSameStep && request.card?.isFollowUp === true;
  }

  unfold(): void {
    this.#build();
    this.#fold.open = true;
  }

  /** The focus goes to the form as a whole, where no key answers anything. Tab leads on to its first control. */
  focus({ preventScroll = false } = {}): void {
    this.unfold();
    this.#card!.element.focus({ preventScroll: true });
    if (preventScroll) return;
    this.element.scrollIntoView({ block: this.element.offsetHeight > innerHeight ? 'start' : 'nearest' });
  }

  /** For a card that has just moved to where a button was pressed: a second press must not land on it. */
  shield(): void {
    this.element.classList.add('shielded');
    setTimeout(() => this.element.classList.remove('shielded'), shieldMilliseconds);
  }

  /** Finds out why the request is no longer listed, and shows that. Nothing, if it is still open as it was. */
  async follow(): Promise<RequestStatus | undefined> {
    const { run, request } = this.item;
    const status = await this.#client
      .get<RequestStatus>(requestPath(run, request.id))
      .catch((thrown: unknown): RequestStatus | undefined => {
        // With roles, a run goes out of sight once nothing in it is for the reader.
        if (hasCode(thrown, 'FORBIDDEN')) return undefined;
        if (!hasCode(thrown, 'UNKNOWN_RUN')) throw thrown;
        return { closed: { how: 'withdrawn', at: new Date().toISOString() } };
      });
    const open = status?.request;
    if (this.#card?.isSending || (open && keyOf({ run, request: open }) === keyOf(this.item)))
      return undefined;
    if (status?.closed) this.#build().close(status.closed, status.sequel);
    else this.#build().withdraw(open?.passed ? passingText(open.passed) : 'This is no longer open to you.');
    this.element.classList.add('closed');
    this.isSettled = !status || !mayChange(status) || status.followUp !== undefined;
    return status ?? {};
  }

  #build(): RequestCard {
    if (this.#card) return this.#card;
    const { run, request } = this.item;
    const href = runPath(run);
    this.#card = new RequestCard({
      request,
      me: this.#me,
      draft: this.#draft,
      aside: location.pathname !== href && h('a', { class: 'aside', href }, 'See the run'),
      send: (answer) => send(this.#client, href, request, answer),
      pass: (options) => this.#client.post(`${href}/pass`, { request: request.id, ...options, wait: false }),
      check: checkAt(this.#client, `${href}/check`, request.id),
      earlier: async () => (await this.#client.get<RequestStatus>(requestPath(run, request.id))).earlier,
      onClosed: (isMine) => {
        this.isMine = isMine;
        if (isMine) this.#fold.open = false;
        this.#onClosed();
      },
    });
    this.#fold.append(this.#card.element);
    this.#fold.after(this.#card.verdict);
    return this.#card;
  }
}

/** A signal is for everything in the run that waits for it; all else is for this request alone. */
function send(client: Client, run: string, { id, signal }: OpenRequest, answer: Answer): Promise<unknown> {
  if (signal === undefined) return client.post(`${run}/complete`, { request: id, ...answer, wait: false });
  return client.post(`${run}/send`, { signal, payload: answer.output, wait: false });
}
