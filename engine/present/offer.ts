// The answers that a request takes, and what somebody's entries come to. A channel draws an `Offer` with its
// own controls, gathers what was entered, and passes `answerFrom(offer, entered)` to `parley.complete`.

import type { OpenRequest } from '../api/run.ts';
import { findBranch } from '../values/branch.ts';
import { isObject, type Json, type JsonSchema } from '../values/json.ts';
import type { Reply } from '../values/reply.ts';

export type Offer = TaskOffer | BranchOffer | FactsOffer | EventOffer | ConfirmationOffer;

export type TaskOffer = ReplyOffer | OutputOffer;

/** A question that takes a `Reply`. It can always be declined. */
export interface ReplyOffer {
  readonly kind: 'reply';
  readonly picks: readonly OfferedPick[];
  /**
   * Whether there is a place to type. `other`: what is typed is sent as an answer outside the options.
   * `none`: only an option can settle the question.
   */
  readonly ownWords: 'plain' | 'other' | 'none';
  readonly form?: JsonSchema;
  /** Beside options, a form that requires nothing adds to the pick. Any other is a way to answer by itself. */
  readonly formAddsToPick: boolean;
}

/** A task, or a question with a schema of its own. Neither can be declined. */
export interface OutputOffer {
  readonly kind: 'output';
  readonly isQuestion: boolean;
  readonly picks: readonly OfferedPick[];
  /** Left out, any object will do, and so will none. */
  readonly schema?: JsonSchema;
}

export interface BranchOffer {
  readonly kind: 'branches';
  readonly branches: readonly OfferedBranch[];
  readonly multiple: boolean;
  /** The branches are steps of an ad-hoc sub-process, and it is an answer to pick none. */
  readonly adHoc: boolean;
}

/** A choice that a decision table makes, once it is given these facts. */
export interface FactsOffer {
  readonly kind: 'facts';
  readonly facts: readonly string[];
}

/** It takes a payload, or none. `name` is what `parley.send` calls it. */
export interface EventOffer {
  readonly kind: 'message' | 'signal';
  readonly name: string;
}

/** It takes nothing but the word that the time has come, or that the condition holds. */
export interface ConfirmationOffer {
  readonly kind: 'timer' | 'condition';
  /** A condition can also be given its yes or no. */
  readonly branches: readonly OfferedBranch[];
}

export interface OfferedPick {
  readonly id: string;
  readonly label: string;
  readonly isRecommended: boolean;
  readonly isHardToUndo: boolean;
  /** What to show under the label, where there is room. */
  readonly details: readonly { readonly text: string; readonly isWarning: boolean }[];
}

export interface OfferedBranch {
  readonly id: string;
  /** Empty if the diagram gives none. */
  readonly name: string;
  /** What to show if it has no name: the name of the step that it leads to, or else that step's id. */
  readonly target: string;
  /** What to type for it if it has no name: its target, unless that could mean another branch too. */
  readonly alias: string;
  /** What to show beside its name, where there is room. */
  readonly details: readonly string[];
}

export const somethingElse = 'Something else, in my own words';

export const nothingMore = 'Nothing more: finish';

/** An `asked` entry of the journal has these too, so a question that has closed can still be read. */
export type Asked = Pick<OpenRequest, 'prompt' | 'schema' | 'form' | 'options' | 'card'>;

export function offerOf(request: OpenRequest): Offer {
  const { kind, facts, multiple = false, adHoc = false } = request;
  switch (kind) {
    case 'task':
      return taskOffer(request);
    case 'choice':
      return facts
        ? { kind: 'facts', facts }
        : { kind: 'branches', branches: branchesOf(request), multiple, adHoc };
    case 'message':
    case 'signal':
      return { kind, name: request[kind] ?? request.element };
    case 'timer':
    case 'condition':
      return { kind, branches: branchesOf(request) };
  }
}

/** Only a task can put a question. */
export function taskOffer(asked: Asked): TaskOffer {
  const { prompt, schema, form, card } = asked;
  const picks = picksOf(asked);
  const isQuestion = prompt !== undefined;
  if (!isQuestion || schema !== undefined) return { kind: 'output', isQuestion, picks, schema };
  const hasPicks = picks.length > 0;
  return {
    kind: 'reply',
    picks,
    ownWords: card?.other === true ? 'other' : hasPicks && card?.other === false ? 'none' : 'plain',
    form,
    formAddsToPick: hasPicks && isObject(form) && isObject(form.properties) && form.required === undefined,
  };
}

function picksOf({ options = [], card }: Asked): OfferedPick[] {
  return options.map(({ id, label, cost, hardToUndo }) => ({
    id,
    label: label || id,
    isRecommended: id === card?.recommended,
    isHardToUndo: Boolean(hardToUndo),
    details: [
      ...(cost ? [{ text: `Cost: ${cost}`, isWarning: false }] : []),
      ...(hardToUndo && hardToUndo !== true
        ? [{ text: `Hard to undo: ${hardToUndo}`, isWarning: true }]
        : []),
    ],
  }));
}

function branchesOf({ branches = [] }: OpenRequest): OfferedBranch[] {
  return branches.map((branch) => {
    const { id, name, target, targetName = target, documentation, timesChosen } = branch;
    const alias = [targetName, target].find((each) => findBranch(branches, each) === branch) ?? id;
    const chosen = timesChosen && `Chosen ${timesChosen === 1 ? 'once' : `${timesChosen} times`} so far.`;
    const details = [documentation, chosen].flatMap((text) => text || []);
    return { id, name, target: targetName, alias, details };
  });
}

/** What somebody entered. What they left untouched is left out. */
export interface Entered {
  /** The id of a pick or a branch, or those of several branches. */
  readonly pick?: string | readonly string[];
  /** Their own words, or why they decline. */
  readonly words?: string;
  /** A form's values, a task's output, a payload or facts. */
  readonly data?: Json;
  readonly declines?: boolean;
}

/** As `parley.complete` takes it. */
export interface Answer {
  readonly output?: object;
  readonly choice?: string | readonly string[];
}

/** None if the entries say nothing. Nothing may be recorded then. */
export function answerFrom(offer: Offer, entered: Entered): Answer | undefined {
  const { pick, data } = entered;
  if (offer.kind === 'branches') return pick === undefined ? undefined : { choice: pick };
  if (offer.kind === 'reply') {
    const output = replyFrom(offer, entered);
    return output && { output };
  }
  if (pick !== undefined) return { output: { text: pick } };
  // The run checks the data, and journals what it refuses.
  if (data !== undefined) return { output: data as object };
  return offer.kind === 'output' && offer.schema !== undefined ? undefined : {};
}

function replyFrom({ ownWords }: ReplyOffer, { pick, words, data, declines }: Entered): Reply | undefined {
  // Words beside a pick may qualify it, so the judge gets both.
  const parts = [pick ?? [], words?.trim() ? words : []].flat();
  const said = parts.length > 0 && { text: parts.join('\n') };
  if (declines) return { declined: true, ...said };
  if (!said && data === undefined) return undefined;
  const isOther = said && pick === undefined && ownWords === 'other';
  return { ...said, ...(isOther && { other: true }), ...(data !== undefined && { data }) };
}
