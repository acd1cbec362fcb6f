import type { OpenRequest } from '../../../api/run.ts';
import type { Closing } from '../../../journal/request-history.ts';
import { closingText, nameOf, recordedText, requestText, type Block } from '../../../present/request-text.ts';
import { isList, isObject, type Json } from '../../../values/json.ts';
import type { Party } from '../../../values/party.ts';
import { capitalized, shortLine } from '../../../values/wording.ts';
import { day } from '../../../values/written-time.ts';
import type { RequestStatus } from '../views.ts';
import { facts, h, type Child } from './dom.ts';
import { valueView } from './value-view.ts';
import { fromNow, inWords, onDate } from './words.ts';

const longestItem = 100;
/** A longer one is shown as JSON, in a box that scrolls. */
const longestList = 12;

/** Where a request comes from, whom it is for, and its times. */
export function originOf(request: OpenRequest, processName: string | undefined): HTMLElement {
  const { kind, audience, dueAt } = requestText(request);
  const isSoon = dueAt !== undefined && Date.parse(dueAt) - Date.now() < day;
  return facts(
    kind !== 'question' && capitalized(kind),
    request.card?.isFollowUp && h('strong', {}, 'Follow-up'),
    processName,
    audience && `for ${audience}`,
    [kind === 'question' ? 'asked ' : 'opened ', fromNow(request.openedAt)],
    dueAt && h('span', isSoon ? 'due caution' : 'due', 'due ', fromNow(dueAt)),
  );
}

/** What tells a request from others of its step, in a line: the subject of its run, and its item. */
export function aboutOf({ item, prompt }: OpenRequest, subject: string | undefined): Child {
  const parts = [
    subject,
    prompt === undefined && item !== undefined && shortLine(inBrief(item), longestItem),
  ];
  const text = parts.filter(Boolean).join(' — ');
  return text !== '' && h('span', { class: 'about', dir: 'auto' }, text);
}

const isPlain = (value: Json | undefined): value is string | number | boolean =>
  value !== undefined && typeof value !== 'object';

function inBrief(value: Json): string {
  if (isPlain(value)) return String(value);
  if (!isObject(value)) return JSON.stringify(value);
  return Object.entries(value)
    .flatMap(([name, part]) => (isPlain(part) ? `${name}: ${part}` : []))
    .join(', ');
}

function plainView(value: Json): HTMLElement {
  if (isPlain(value)) return valueView(String(value) || '(empty)');
  const isShortList = isList(value) && value.length > 0 && value.length <= longestList;
  if (!isShortList || !value.every(isPlain)) return valueView(value);
  return h(
    'ul',
    {},
    value.map((each) => h('li', {}, plainView(each))),
  );
}

/** An object is shown name by name. */
function namedValues(value: Json): HTMLElement {
  if (!isObject(value) || Object.keys(value).length === 0) return plainView(value);
  const rows = Object.entries(value).map(([name, part]) => [
    h('dt', {}, inWords(name)),
    h('dd', {}, plainView(part ?? null)),
  ]);
  return h('dl', 'values', rows);
}

/** Who may answer a request that `me` may not. */
export function answererOf(request: OpenRequest, me: Party): string {
  const kinds = request.askedOf ? [request.askedOf.kind] : request.fulfilment;
  const otherKind = kinds?.find((kind) => kind !== me.kind);
  if (otherKind && !kinds?.includes(me.kind)) return nameOf(request.askedOf ?? { kind: otherKind });
  return requestText(request).audience ?? 'somebody else';
}

export function briefingOf(request: OpenRequest): Child {
  return requestText(request).briefing.map(blockView);
}

function blockView(block: Block): Child {
  switch (block.type) {
    case 'where':
      return paragraph(block.text, 'where');
    case 'paragraph':
      return paragraph(block.text);
    case 'code':
      return h('p', {}, `${block.label}: `, h('code', {}, block.text));
    case 'value':
      return h('div', 'known', h('p', 'label', block.label), namedValues(block.value));
    case 'list': {
      const items = block.items.map(({ text, source }) =>
        h('li', {}, text, source && h('span', 'source', ` — ${source}`)),
      );
      return h('div', 'known', h('p', 'label', block.label), h('ul', {}, items));
    }
  }
}

/** The recommendation, and what silence will do and when. */
export function adviceOf(request: OpenRequest): Child {
  const { recommendation, silence, more } = requestText(request).advice;
  const deadline = request.deadline && [silence && ' ', 'The deadline is ', onDate(request.deadline), '.'];
  const lines = [
    paragraph(recommendation),
    (silence || deadline) && h('p', 'prose muted', silence, deadline),
    paragraph(more, 'muted'),
  ];
  return lines.some(Boolean) && h('div', 'advice', lines);
}

function paragraph(text: string | undefined, look = ''): Child {
  return text && h('p', { class: `prose ${look}`, dir: 'auto' }, text);
}

export function closingInWords(closing: Closing): Child {
  return [closingText(closing), ' ', fromNow(closing.at), '.'];
}

/** What came of a reply, to follow a sentence that has already said that it was recorded. */
export function sequelInWords({ how }: Closing, sequel: RequestStatus['sequel']): Child {
  return sequel && sequel.text !== recordedText(how) && [' ', h('strong', { dir: 'auto' }, sequel.text)];
}

/** Whether there may be more to tell of a request that has closed. */
export function mayChange({ busy, sequel }: RequestStatus): boolean {
  return busy === true || sequel?.kind === 'pending' || sequel?.kind === 'incident';
}
