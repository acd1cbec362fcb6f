// A request in words. All of it is plain text, much of it from users, which a channel has to escape. Times
// are left to the channel, as each shows them in its own way.

import type { OpenRequest, Passing, RequestKind, Run } from '../api/run.ts';
import type { Closing } from '../journal/request-history.ts';
import { addresseeOf } from '../values/audience.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { describeParty, type Party } from '../values/party.ts';
import { counted, singleSpaced } from '../values/wording.ts';

/** A channel shows either `heading` and `lines`, or `title`, `briefing` and `advice`. */
export interface RequestText {
  readonly kind: RequestKind | 'question';
  /** Whom it is for, if it says. */
  readonly audience?: string;
  /** Its deadline, or a timer's time. */
  readonly dueAt?: string;

  /** For running text. It leaves a question to the lines, whose prompt ends in it. */
  readonly heading: string;
  readonly lines: readonly string[];

  /** For a channel that lays a request out. It is the question itself, where that is short. */
  readonly title: string;
  /** What is to be read before the answers on offer, and what after them. */
  readonly briefing: readonly Block[];
  readonly advice: { readonly recommendation?: string; readonly silence?: string; readonly more?: string };
}

export type Block =
  | { readonly type: 'where' | 'paragraph'; readonly text: string }
  | { readonly type: 'code'; readonly label: string; readonly text: string }
  | { readonly type: 'value'; readonly label: string; readonly value: Json }
  | {
      readonly type: 'list';
      readonly label: string;
      readonly items: readonly { readonly text: string; readonly source?: string }[];
    };

export function requestText(request: OpenRequest): RequestText {
  const { prompt, card, askedOf } = request;
  const title = titleOf(request);
  const more = card?.moreQuestions;
  const passed = request.passed ? [passingText(request.passed)] : [];
  return {
    kind: prompt === undefined ? request.kind : 'question',
    audience: audienceIn(request),
    dueAt: request.deadline ?? request.due,
    heading: card
      ? `A ${card.isFollowUp ? 'follow-up' : 'question'} for ${describeParty(askedOf)}`
      : labelOf(request),
    lines: [...passed, ...(prompt === undefined ? linesOf(request) : [prompt])],
    title,
    briefing: [
      ...passed.map((text) => ({ type: 'paragraph', text }) as const),
      ...briefingOf(request, title).filter((block) => block !== undefined),
    ],
    advice: {
      recommendation: card?.recommendation,
      silence: card?.silence,
      more: more ? `${counted(more, 'more question follows', 'more questions follow')} this one.` : undefined,
    },
  };
}

function audienceIn(request: OpenRequest): string | undefined {
  const party = addresseeOf(request);
  if (party?.id !== undefined || party?.kind === 'agent') return nameOf(party);
  return candidatesOf(request) ?? request.lane;
}

function candidatesOf({ candidateUsers = [], candidateGroups = [] }: OpenRequest): string | undefined {
  return [...new Set([...candidateUsers, ...candidateGroups])].join(', ') || undefined;
}

export function passingText({ to, by, reason }: Omit<Passing, 'at'>): string {
  const why = reason?.trim() ? ` Reason: ${reason}` : '';
  return `This was passed to ${describeParty(to)}${by ? ` by ${describeParty(by)}` : ''}.${why}`;
}

/** A request, or a step that a handler has, as one line of a list. */
export function labelOf({
  name,
  element,
  index,
  card,
}: Pick<OpenRequest, 'name' | 'element' | 'index' | 'card'>): string {
  return `${singleSpaced(card?.question ?? name) || element}${index === undefined ? '' : ` (item ${index + 1})`}`;
}

/** What the run is about, to tell a request from those of other runs. None if the request's title says as much. */
export function subjectFor({ subject }: Run, request: OpenRequest): string | undefined {
  // A long subject has been cut short.
  return subject && singleSpaced(titleOf(request)).includes(subject.replace(/…$/, '')) ? undefined : subject;
}

const longestTitle = 160;

function titleOf({ card, prompt, name, index }: OpenRequest): string {
  const isShort = prompt && prompt.length <= longestTitle && !prompt.includes('\n');
  return card?.question ?? (isShort ? prompt : index === undefined ? name : `${name} (${index + 1})`);
}

function linesOf(request: OpenRequest): string[] {
  const { branches = [] } = request;
  const assigned = request.assignee ?? candidatesOf(request);
  const { documentation, lane, role, skills = [], preconditions = [], item, inputs, condition } = request;
  return [
    documentation,
    lane && `Lane: ${singleSpaced(lane)}`,
    role && `Role: ${role}`,
    assigned && `For: ${singleSpaced(assigned)}`,
    skills.length > 0 && `Skills: ${skills.join(', ')}`,
    ...preconditions.map(({ text }) => `Precondition: ${text}`),
    request.correlationKey !== undefined && `Correlation key: ${JSON.stringify(request.correlationKey)}`,
    item !== undefined && `Item: ${JSON.stringify(item)}`,
    hasAny(inputs) && `Inputs: ${JSON.stringify(inputs)}`,
    condition && `${request.adHoc ? 'It is complete when' : 'Condition'}: ${condition}`,
    ...branches.map((step) => step.documentation && `- ${step.name}: ${singleSpaced(step.documentation)}`),
  ].flatMap((line) => line || []);
}

function briefingOf(request: OpenRequest, title: string): (Block | undefined)[] {
  const {
    card,
    prompt,
    documentation,
    condition,
    correlationKey,
    item,
    inputs,
    preconditions = [],
  } = request;
  if (card) {
    const known = card.known?.map(({ fact, source }) => ({ text: fact, source })) ?? [];
    const context = card.context?.map((text) => prose('paragraph', text)) ?? [];
    return [prose('where', card.where), ...context, list('What is known', known)];
  }
  return [
    prompt === title ? undefined : prose('paragraph', prompt ?? documentation),
    condition
      ? { type: 'code', label: request.adHoc ? 'It is complete when' : 'The condition', text: condition }
      : undefined,
    correlationKey === undefined
      ? undefined
      : { type: 'value', label: 'Correlation key', value: correlationKey },
    item === undefined ? undefined : { type: 'value', label: 'Item', value: item },
    // A question's handler has chosen what to show.
    prompt === undefined && hasAny(inputs) ? { type: 'value', label: 'Inputs', value: inputs } : undefined,
    list('Before you begin', preconditions),
  ];
}

function hasAny(inputs: JsonObject | undefined): inputs is JsonObject {
  return inputs !== undefined && Object.keys(inputs).length > 0;
}

function prose(type: 'where' | 'paragraph', text: string | undefined): Block | undefined {
  return text ? { type, text } : undefined;
}

function list(label: string, items: (Block & { type: 'list' })['items']): Block | undefined {
  return items.length > 0 ? { type: 'list', label, items } : undefined;
}

const closings: Readonly<Record<Closing['how'], string>> = {
  answered: 'Answered',
  declined: 'Declined',
  silent: 'Closed without an answer',
  deadline: 'Its time ran out',
  withdrawn: 'This was withdrawn',
  failed: 'Ended with an error',
};

/** What became of a request. The time and the full stop are for the channel to add. */
export function closingText({ how, by }: Closing): string {
  return by ? `${closings[how]} by ${nameOf(by)}` : closings[how];
}

/** The sequel of a question whose process does not say what it made of the reply. */
export function recordedText(how: Closing['how']): string {
  const what = how === 'answered' ? 'The reply' : how === 'declined' ? 'The decline' : undefined;
  return what ? `${what} was recorded.` : 'It was recorded that no answer came.';
}

/** As people are addressed. `describeParty` is the exact form, for journals and errors. */
export function nameOf(party: Party | undefined): string {
  if (party?.id === undefined) return describeParty(party);
  return party.kind === 'agent' ? `the agent ${party.id}` : party.id;
}
