import type { Card, OpenRequest } from '../../../api/run.ts';
import type { Closing } from '../../../journal/request-history.ts';
import { mayBe, type Party } from '../../../values/party.ts';
import type { RequestStatus } from '../views.ts';
import { facts, h, type Child } from './dom.ts';
import { valueView } from './value-view.ts';
import { capitalized, fromNow, nameOf, onDate } from './words.ts';

const longestTitle = 160;
const soonMilliseconds = 86_400_000;

export function titleOf({ card, prompt, name, index }: OpenRequest): string {
  const isShort = prompt && prompt.length <= longestTitle && !prompt.includes('\n');
  return card?.question ?? (isShort ? prompt : index === undefined ? name : `${name} (${index + 1})`);
}

/** Where a request comes from, whom it is for, and its times. */
export function originOf(request: OpenRequest, processName: string | undefined): HTMLElement {
  const { kind, prompt, lane, askedOf, openedAt, deadline = request.due } = request;
  const isSoon = deadline !== undefined && Date.parse(deadline) - Date.now() < soonMilliseconds;
  const whom = askedOf?.id === undefined && askedOf?.kind !== 'agent' ? lane : nameOf(askedOf);
  return facts(
    prompt === undefined && capitalized(kind),
    request.card?.isFollowUp && h('strong', {}, 'Follow-up'),
    processName,
    whom && `for ${whom}`,
    [prompt === undefined ? 'opened ' : 'asked ', fromNow(openedAt)],
    deadline && h('span', isSoon ? 'due caution' : 'due', 'due ', fromNow(deadline)),
  );
}

/** What is to be read before answering. */
export function briefingOf(request: OpenRequest): Child {
  const { card, prompt, documentation, condition, item, preconditions = [] } = request;
  if (card)
    return [paragraph(card.where, 'where'), card.context?.map((text) => paragraph(text)), knownIn(card)];
  return [
    paragraph(prompt === titleOf(request) ? undefined : (prompt ?? documentation)),
    condition && h('p', {}, 'The condition: ', h('code', {}, condition)),
    item !== undefined && h('div', 'known', h('p', 'label', 'Item'), valueView(item)),
    preconditions.length > 0 &&
      listing(
        'Before you begin',
        preconditions.map(({ text }) => text),
      ),
  ];
}

function knownIn({ known = [] }: Card): Child {
  const lines = known.map(({ fact, source }) => [fact, source && h('span', 'source', ` — ${source}`)]);
  return lines.length > 0 && listing('What is known', lines);
}

function listing(label: string, lines: readonly Child[]): HTMLElement {
  return h(
    'div',
    'known',
    h('p', 'label', label),
    h(
      'ul',
      {},
      lines.map((line) => h('li', {}, line)),
    ),
  );
}

/** The recommendation, and what silence will do and when. */
export function adviceOf({ card, deadline }: OpenRequest): Child {
  const silence = [
    card?.silence,
    deadline && [card?.silence && ' ', 'The deadline is ', onDate(deadline), '.'],
  ];
  const more = card?.moreQuestions;
  const lines = [
    paragraph(card?.recommendation),
    silence.some(Boolean) && h('p', 'prose muted', silence),
    !!more &&
      paragraph(`${more} more ${more === 1 ? 'question follows' : 'questions follow'} this one.`, 'muted'),
  ];
  return lines.some(Boolean) && h('div', 'advice', lines);
}

function paragraph(text: string | undefined, look = ''): Child {
  return text && h('p', { class: `prose ${look}`, dir: 'auto' }, text);
}

const closings: Readonly<Record<Closing['how'], string>> = {
  answered: 'Answered',
  declined: 'Declined',
  silent: 'Closed without an answer',
  deadline: 'Its time ran out',
  withdrawn: 'This was withdrawn',
  failed: 'Ended with an error',
};

export function closingInWords({ how, at, by }: Closing): Child {
  return [closings[how], by && ` by ${nameOf(by)}`, ' ', fromNow(at), '.'];
}

/** What came of a reply, to follow a sentence that has already said that it was recorded. */
export function sequelInWords(sequel: RequestStatus['sequel']): Child {
  return sequel && sequel.kind !== 'recorded' && [' ', h('strong', { dir: 'auto' }, sequel.text)];
}

/** Whether there may be more to tell of a request that has closed. */
export function mayChange({ busy, sequel }: RequestStatus): boolean {
  return busy === true || sequel?.kind === 'pending' || sequel?.kind === 'incident';
}

/** The engine's own rule, so that nobody writes an answer only to have it refused. */
export function mayAnswer({ askedOf }: OpenRequest, me: Party): boolean {
  return !askedOf || mayBe(askedOf, me);
}
