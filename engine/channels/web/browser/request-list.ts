import type { Party } from '../../../values/party.ts';
import type { Client } from './client.ts';
import { arrange, h } from './dom.ts';
import { keyOf, RequestRow, type Item } from './request-row.ts';

/** How long a reply that is being judged holds up the next request, in case a follow-up comes first. */
const patienceMilliseconds = 2_000;
const recheckMilliseconds = 150;

/** Requests as cards that unfold. No update takes away a card that has the focus, or is being read or filled in. */
export class RequestList {
  readonly element = h('ul', 'requests');
  readonly #client: Client;
  readonly #me: Party;
  readonly #refresh: () => void;
  #rows: RequestRow[] = [];
  /** The row that was answered last, until the focus has moved on from it. */
  #answered: { readonly row: RequestRow; readonly at: number; isJudged: boolean } | undefined;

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
    const shown = new Map(this.#rows.map((row) => [keyOf(row.item), row]));
    const gone = this.#rows.filter(({ item }) => !listed.has(keyOf(item)));
    let next: RequestRow | undefined;
    for (const item of items.toReversed()) {
      const known = shown.get(keyOf(item));
      const followed = known ? undefined : gone.findLast((row) => row.isFollowedUpBy(item));
      if (known) next = known;
      else if (followed) this.#insert(item, this.#rows.indexOf(followed) + 1);
      else next = this.#insert(item, next ? this.#rows.indexOf(next) : this.#rows.length);
    }
    this.#rows = this.#rows.filter((row) => listed.has(keyOf(row.item)) || row.isInUse);
    if (isFirst) this.#first(wanted)?.unfold();
    this.#show();
    for (const row of gone) if (row.isInUse && !row.isSettled) await this.#follow(row);
    this.#moveOn();
  }

  /**
   * `update` for the page of one run, which keeps up with it: a card that nothing was entered in makes way for the
   * next when somebody else closes it, and is made anew when a migration changes it.
   */
  async keepUpWith(items: readonly Item[]): Promise<void> {
    const listed = new Map(items.map((item) => [keyOf(item), item]));
    const before = new Set(this.#rows.map(({ item }) => keyOf(item)));
    for (const [place, row] of this.#rows.slice().entries()) {
      const item = listed.get(keyOf(row.item));
      if (!item || row.isTouched || JSON.stringify(item) === JSON.stringify(row.item)) continue;
      this.#rows.splice(place, 1);
      const renewed = this.#insert(item, place);
      if (row.isUnfolded) this.#bringUp(renewed, row.hasFocus);
    }
    await this.update(items);
    const open = this.#rows.filter(({ item }) => listed.has(keyOf(item)));
    const inFront = this.#rows.filter((row) => row.isUnfolded);
    const isNews = inFront.length > 0 || open.some(({ item }) => !before.has(keyOf(item)));
    const next = open.find((row) => row.isAnswerable) ?? open[0];
    if (!next || !isNews || inFront.some((row) => row.isTouched || row.isMine || open.includes(row))) return;
    this.#rows = this.#rows.filter((row) => !inFront.includes(row));
    this.#bringUp(
      next,
      inFront.some((row) => row.hasFocus),
    );
  }

  #bringUp(row: RequestRow, takesFocus: boolean): void {
    row.unfold();
    row.shield();
    this.#show();
    if (takesFocus) row.focus();
  }

  /** Puts the focus on the card that `update` unfolded first. */
  focus(): void {
    const first = this.#first();
    // The top row is in view already, with the count above it.
    first?.focus({ preventScroll: first === this.#rows[0] });
  }

  #first(wanted?: string): RequestRow | undefined {
    const rows = this.#rows;
    if (wanted !== undefined) return rows.find(({ item }) => item.request.id === wanted);
    return rows.find((row) => row.hasDraft) ?? rows.find((row) => row.isAnswerable) ?? rows[0];
  }

  #insert(item: Item, place: number): RequestRow {
    const row = new RequestRow(item, this.#client, this.#me, () => {
      if (row.isMine) {
        this.#answered = { row, at: performance.now(), isJudged: item.request.prompt === undefined };
        for (const below of this.#rows.slice(this.#rows.indexOf(row))) below.shield();
      }
      this.#refresh();
    });
    this.#rows.splice(place, 0, row);
    return row;
  }

  #show(): void {
    arrange(
      this.element,
      this.#rows.map(({ element }) => element),
    );
  }

  /** The question that the same step puts next goes right under this one, even if it is listed on another page. */
  async #follow(row: RequestRow): Promise<void> {
    const status = await row.follow();
    if (status === undefined) return;
    if (this.#answered?.row === row) this.#answered.isJudged = status.sequel?.kind !== 'pending';
    if (!status.followUp || !row.isMine) return;
    const item = { ...row.item, request: status.followUp, more: undefined };
    const listed = this.#rows.find((each) => keyOf(each.item) === keyOf(item));
    this.#rows = this.#rows.filter((each) => each !== listed);
    const place = this.#rows.indexOf(row) + 1;
    if (listed) this.#rows.splice(place, 0, listed);
    // Unfolded above a card that is being filled in, it would push that away.
    const isElsewhere = !row.hasFocus && this.element.contains(document.activeElement);
    const next = listed ?? this.#insert(item, place);
    if (!isElsewhere) next.unfold();
    this.#show();
  }

  /** Brings up the next request after an answer, unless the focus has been taken elsewhere. */
  #moveOn(): void {
    if (!this.#answered?.row.hasFocus) this.#answered = undefined;
    if (this.#answered === undefined) return;
    const { row, at, isJudged } = this.#answered;
    if (!isJudged && performance.now() - at < patienceMilliseconds)
      return void setTimeout(this.#refresh, recheckMilliseconds);
    const place = this.#rows.indexOf(row);
    const above = this.#rows.slice(0, place);
    // A follow-up that came late has been passed over, and not by choice.
    const late = above.filter(({ item }, index) => above[index - 1]?.isMine && item.request.card?.isFollowUp);
    const below = this.#rows.slice(place + 1);
    const own = below.slice(0, 1).filter(({ item }) => row.isFollowedUpBy(item));
    const next = [...own, ...late, ...below, ...above].find((each) => each.isAnswerable);
    if (next === undefined) return;
    this.#answered = undefined;
    next.shield();
    next.focus();
  }
}
