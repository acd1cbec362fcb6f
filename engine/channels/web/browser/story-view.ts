import { capitalized } from '../../../values/wording.ts';
import { errorParts } from '../error-parts.ts';
import type { Fault, Line, Report, Story, Turn } from '../views.ts';
import { DiagramView } from './diagram-view.ts';
import { fill, h, type Child } from './dom.ts';
import { valueView } from './value-view.ts';
import { dayOf, onDate, timeOfDay } from './words.ts';

const mostFaults = 10;

/** The diagram, the exchange, the record and the journal: the heart of a run's page and of a report. */
export class StoryView {
  readonly element: HTMLElement;
  /** For what can be done now. */
  readonly now = h('div', 'now');
  readonly #diagram: DiagramView;
  readonly #fault = h('div', { class: 'faults', role: 'status' });
  readonly #exchange = h('ol', 'exchange');
  readonly #record = h('div');
  readonly #journal = h('ol', 'journal');
  readonly #sections: readonly (readonly [HTMLElement, HTMLElement])[];
  #shownFaults = '';
  /** The last entry and the last turn that are shown, counted from the journal's beginning. */
  #shownLines = 0;
  #shownTurns = 0;
  #day = '';

  constructor(shows: Report['shows']) {
    this.#diagram = new DiagramView(shows);
    const everything = h('label', 'switch', h('input', { type: 'checkbox' }), 'Show every entry');
    const exchange = section('Exchange', this.#exchange);
    const record = section('Record', this.#record);
    const journal = section('Journal', this.#journal, everything);
    this.#sections = [
      [exchange, this.#exchange],
      [record, this.#record],
      [journal, this.#journal],
    ];
    const parts = [
      this.#diagram.element,
      h('div', 'side', this.now, exchange),
      h('div', 'below', record, journal),
    ];
    this.element = h('div', {}, this.#fault, h('div', 'story', parts));
  }

  update(story: Story, { output }: Partial<Report['outcome']> = {}): void {
    this.#diagram.update(story);
    // Filled again, they would be read out again.
    if (this.#shownFaults !== (this.#shownFaults = JSON.stringify(story.faults))) {
      const more = story.faults.length - mostFaults;
      fill(
        this.#fault,
        story.faults.slice(0, mostFaults).map(faultView),
        more > 0 && h('p', 'muted', `And ${more} more, which the journal lists.`),
      );
    }
    const { lines: earlierLines = 0, turns: earlierTurns = 0 } = story.earlier ?? {};
    // After a migration the steps may have other names.
    const isMigrated = story.lines.some(({ type, seq }) => type === 'migrated' && seq > this.#shownLines);
    if (isMigrated || this.#shownLines < earlierLines) {
      fill(this.#journal, leftOut(earlierLines, 'entries'));
      [this.#shownLines, this.#day] = [earlierLines, ''];
    }
    if (this.#shownTurns < earlierTurns) {
      fill(this.#exchange, leftOut(earlierTurns, 'messages'));
      this.#shownTurns = earlierTurns;
    }
    // A journal only grows, so what is shown stays, and with it the reader's place.
    for (const turn of story.exchange.slice(this.#shownTurns - earlierTurns))
      this.#exchange.append(turnView(turn));
    for (const line of story.lines.slice(this.#shownLines - earlierLines)) {
      const day = dayOf(line.at);
      if (day !== this.#day) this.#journal.append(h('li', 'day', (this.#day = day)));
      this.#journal.append(lineView(line));
    }
    this.#shownLines = earlierLines + story.lines.length;
    this.#shownTurns = earlierTurns + story.exchange.length;
    fill(this.#record, output !== undefined && valueView(output));
    for (const [whole, content] of this.#sections) whole.hidden = content.childElementCount === 0;
  }
}

function section(title: string, content: HTMLElement, tool?: Child): HTMLElement {
  return h('section', { 'aria-label': title }, h('div', 'section-head', h('h2', {}, title), tool), content);
}

function leftOut(count: number, what: string): Child {
  return count > 0 && h('li', 'day', `Earlier ${what} left out: ${count}. “parley journal” gives them all.`);
}

function faultView({ step, error, retriedAt }: Fault): HTMLElement {
  const { place, sentence } = errorParts(error);
  const head = h('p', 'fault-head', h('strong', { dir: 'auto' }, step), h('code', {}, error.code));
  const retried = retriedAt && [
    'It was retried on ',
    onDate(retriedAt),
    ', but no program has taken it up. It needs a worker that has its handler. The last error was:',
  ];
  return h(
    'div',
    'fault',
    head,
    retried && h('p', {}, retried),
    h('p', 'prose', capitalized(sentence)),
    place && h('code', 'muted', place),
  );
}

function turnView({ kind, at, heading, text }: Turn): HTMLElement {
  return h('li', kind, h('p', 'turn-head', h('strong', {}, heading), onDate(at)), text && valueView(text));
}

function lineView({ at, type, text, data, minor }: Line): HTMLElement {
  // These sentences end with a time of the engine's, which people would rather read in their own zone.
  const [, before, time] =
    ((type === 'asked' || type === 'opened') && /^(.* )(\d{4}-\S+Z)\.$/s.exec(text)) || [];
  const sentence = h('span', 'prose', time === undefined ? text : [before, onDate(time), '.']);
  const body = data === undefined ? sentence : h('details', {}, h('summary', {}, sentence), valueView(data));
  return h('li', `${type}${minor ? ' minor' : ''}`, timeOfDay(at), body);
}
