import type { OpenRequest } from '../../../api/run.ts';
import type { Answer } from '../../../present/offer.ts';
import { requestText } from '../../../present/request-text.ts';
import type { Party } from '../../../values/party.ts';
import type { RequestStatus } from '../views.ts';
import { hasCode, runPath, type Client } from './client.ts';
import { arrange, h } from './dom.ts';
import { RequestCard } from './request-card.ts';
import { mayChange, originOf } from './request-view.ts';

export interface Item {
  readonly run: string;
  readonly request: OpenRequest;
  readonly processName?: string;
  readonly more?: number;
}

interface Row extends Item {
  readonly element: HTMLElement;
  readonly fold: HTMLDetailsElement;
  card?: RequestCard;
  /** Answered from this page. */
  isMine?: boolean;
  /** Closed, and nothing more is to come of it. */
  isSettled?: boolean;
}

const keyOf = ({ run, request }: Item): string => `${run}/${request.id}`;

/** Requests as cards that unfold. No update takes away a card that is being read or filled in. */
export class RequestList {
  readonly element = h('ul', 'requests');
  readonly #client: Client;
  readonly #me: Party;
  readonly #refresh: () => void;
  #rows: Row[] = [];

  constructor(client: Client, me: Party, refresh: () => void) {
    this.#client = client;
    this.#me = me;
    this.#refresh = refresh;
  }

  /**
   * Rows that are shown keep their order, so nothing moves from under the pointer; new ones go where they belong.
   * The first to show is unfolded, unless the page was opened for the request `wanted`: then only that one is.
   */
  async update(items: readonly Item[], wanted?: string): Promise<void> {
    const listed = new Set(items.map(keyOf));
    const isFirst = this.#rows.length === 0;
    this.#rows = this.#rows.filter(
      (row) => listed.has(keyOf(row)) || row.fold.open || row.isMine || row.card?.isTouched,
    );
    const shown = new Map(this.#rows.map((row) => [keyOf(row), row]));
    let place = this.#rows.length;
    for (const item of items.toReversed()) {
      const row = shown.get(keyOf(item));
      if (row) place = this.#rows.indexOf(row);
      else this.#rows.splice(place, 0, this.#rowFor(item));
    }
    const first = this.#rows.find(({ request }) => wanted === undefined || request.id === wanted);
    if (isFirst && first) this.#unfold(first);
    this.#show();
    const gone = this.#rows.filter((row) => !listed.has(keyOf(row)) && !row.isSettled && row.card);
    for (const row of gone) await this.#follow(row);
  }

  #show(): void {
    arrange(
      this.element,
      this.#rows.map(({ element }) => element),
    );
  }

  /** Finds out why a request is no longer listed. A follow-up is put right under the question it follows. */
  async #follow(row: Row): Promise<void> {
    const { run, request, processName } = row;
    const status = await this.#client
      .get<RequestStatus>(`${runPath(run)}/request?id=${encodeURIComponent(request.id)}`)
      .catch((thrown: unknown): RequestStatus => {
        if (!hasCode(thrown, 'UNKNOWN_RUN')) throw thrown;
        return { closed: { how: 'withdrawn', at: new Date().toISOString() } };
      });
    const { closed, sequel, followUp } = status;
    if (closed === undefined || row.card?.isSending) return;
    row.card?.close(closed, sequel);
    row.element.classList.add('closed');
    row.isSettled = !mayChange(status) || followUp !== undefined;
    if (!followUp || !row.isMine) return;
    const item = { run, request: followUp, processName };
    const listedAt = this.#rows.findIndex((each) => keyOf(each) === keyOf(item));
    const next = listedAt < 0 ? this.#rowFor(item) : this.#rows.splice(listedAt, 1)[0]!;
    this.#rows.splice(this.#rows.indexOf(row) + 1, 0, next);
    this.#unfold(next);
    this.#show();
    if (row.element.contains(document.activeElement)) next.fold.querySelector('summary')!.focus();
  }

  #rowFor(item: Item): Row {
    const { request, processName } = item;
    const summary = h(
      'summary',
      {},
      h('h2', { dir: 'auto' }, requestText(request).title),
      originOf(request, processName),
    );
    const fold = h('details', {}, summary);
    const more =
      item.more && h('a', { class: 'more', href: runPath(item.run) }, `${item.more} more in the same run`);
    const row: Row = { ...item, fold, element: h('li', {}, fold, more || undefined) };
    summary.addEventListener('click', () => this.#build(row));
    fold.addEventListener('toggle', () => this.#build(row));
    return row;
  }

  #unfold(row: Row): void {
    this.#build(row);
    row.fold.open = true;
  }

  #build(row: Row): void {
    if (row.card) return;
    const { run, request, fold } = row;
    const href = runPath(run);
    row.card = new RequestCard({
      request,
      me: this.#me,
      aside: location.pathname !== href && h('a', { class: 'aside', href }, 'See the run'),
      send: (answer) => this.#send(row, answer),
      onClosed: (isMine) => {
        row.isMine = isMine;
        if (isMine) fold.open = false;
        this.#refresh();
      },
    });
    fold.append(row.card.element);
    fold.after(row.card.verdict);
  }

  /** A signal is for everything in the run that waits for it; all else is for this request alone. */
  #send({ run, request: { id, signal } }: Row, answer: Answer): Promise<unknown> {
    if (signal === undefined)
      return this.#client.post(`${runPath(run)}/complete`, { request: id, ...answer, wait: false });
    return this.#client.post(`${runPath(run)}/send`, { signal, payload: answer.output, wait: false });
  }
}
