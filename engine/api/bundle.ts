// What the engine and a bundled process know of each other. None of it is public.

import type { Json, JsonObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Question } from '../values/question.ts';
import type { Reply } from '../values/reply.ts';
import type { Bindings, Context, Judge } from './bindings.ts';
import type { RememberedDecision } from './decisions.ts';
import type { Rules } from './rules.ts';
import type { Caller, Sequel } from './run.ts';
import type { Invariants } from './testing.ts';

/** A process that ships with Parley. */
export interface Bundle extends Bindings {
  /** Its name on the command line; its diagram is `processes/<name>.bpmn`. */
  readonly name: string;
  readonly process: string;
  /**
   * Only on a process that 0.1.0 lacked, whose id and name a user may have taken. A diagram with its id is a copy
   * of it if it has this step, and is otherwise the user's own.
   */
  readonly knownBy?: string;
  /** False for a process that is only ever called, and is not offered as a place to begin. */
  readonly entry: boolean;
  /** Only on the process that puts one question, which `parley ask` and the MCP tool `ask` start. */
  readonly asking?: Asking;
  /** Only on the process whose records the store may remember for later runs. */
  readonly memory?: Memory;
  /** Only on the process that calls that one for each of several parties, and counts their answers. */
  readonly polling?: Polling;
  /** What `parley check` holds other processes to. */
  readonly usage?: {
    /** The end that a caller must not take for success. */
    readonly unsettledEnd: string;
    /** Whether a task does by hand what calling this process is for. `tag` is as in `userTask`. */
    isRedrawnBy(task: { readonly name: string; readonly tag: string }): boolean;
  };
  /** Makes a replay of one of its records, or gives `undefined` if this is none. `input` is the user's. */
  recover?(record: Json, input: JsonObject | undefined): Recovery | undefined;
  /** Keys of its steps' results that a recording of an earlier format need not agree on. */
  readonly mayDiffer?: {
    /** They hold only what it says to people. */
    readonly wording: readonly string[];
    /** An earlier format did not have them. */
    readonly gained: readonly string[];
  };
  /**
   * Where a judge's quote from a reply stands, as paths of keys: in the judge's output, before and after its guard,
   * and in the record. A live replay lets a judge that is not pure quote other words.
   */
  readonly quotePaths?: readonly (readonly string[])[];
  /** What to tell whoever replied to `question`, the last that it put before it wrote `record`. */
  receipt?(record: Json, question: Question): Receipt;
  /** Why a question that its step `call` has led to may not be passed on. `asked` have its open questions. */
  readonly objectionToPassing?: (passing: {
    readonly call: string;
    readonly data: JsonObject;
    readonly asked: readonly Party[];
    readonly to: Party;
  }) => string | undefined;
  /** Inputs that between them lead down every path, for exploring it when none is given. */
  readonly examples?: readonly JsonObject[];
  /** By task: what a handler that touches the world may return on this data, for exploring without it. */
  readonly standIns?: Readonly<Record<string, (data: JsonObject) => readonly object[]>>;
  /** What exploring it checks on every path. */
  readonly invariants?: Invariants;
}

/** All that the engine and the channels know of that process's input and record. */
interface Asking {
  /** The input for an agent's question. Unless that names somebody, it is put to a person. */
  inputFor(question: JsonObject): JsonObject;
  /** The input with the records of earlier questions, so that what they settled is not asked again. */
  after(input: JsonObject, records: readonly Json[]): JsonObject;
  /** The input for the same question, put to an agent that passes it on and brings the reply. */
  through(input: JsonObject, agent: Party): JsonObject;
  askedOf(input: JsonObject): Party;
  /** Whether a caller's data puts a question at all, valid or not. */
  hasQuestion(data: JsonObject): boolean;
  /** A sentence for an agent whose input was refused. */
  readonly inputHint: string;
  /** The field of a record that says whose word it is. */
  readonly answererField: string;
  /** Whether this is a record in which that field names somebody who gave no answer. */
  isUnanswered(value: JsonObject): boolean;
}

/** What a decision is found by. An answerer without an id stands for anybody of that kind. */
export type DecisionSubject = Pick<RememberedDecision, 'scope' | 'questionId' | 'answeredBy'>;

/** Each function is pure, and is given the data of one instance of the process. */
export interface Memory {
  /** The element before which the store is asked. */
  readonly recallsAt: string;
  /** None if this instance does not use the store's memory. */
  subjectOf(data: JsonObject): DecisionSubject | undefined;
  /** What enters the data, given the latest decision on the subject unless that was withdrawn. */
  recall(found: RememberedDecision | undefined, data: JsonObject, now: number): JsonObject | undefined;
  /** The words that give the record's answer its meaning, were it the answer to this instance's question. */
  wordingOf(record: Json, data: JsonObject): readonly (string | undefined)[];
  /** None unless the record is to be remembered. */
  decisionIn(
    record: Json,
    data: JsonObject,
  ): (DecisionSubject & Pick<RememberedDecision, 'question' | 'answer' | 'at'>) | undefined;
}

/** Whether this is the bundle's process, or a user's copy of it. */
export function serves(
  { process, knownBy }: Bundle,
  drawn: { readonly id: string; readonly nodes: ReadonlyMap<string, unknown> } | undefined,
): boolean {
  return drawn?.id === process && (knownBy === undefined || drawn.nodes.has(knownBy));
}

export function askingBundle(bundles: readonly Bundle[]): Bundle & { readonly asking: Asking } {
  return bundles.find((bundle): bundle is Bundle & { asking: Asking } => bundle.asking !== undefined)!;
}

/** All that the engine and the channels know of the process that counts votes. */
export interface Polling {
  /** The call activities that ask for a vote. */
  readonly calls: readonly string[];
  /** Whether a question is meant for this process, valid or not. */
  takes(question: JsonObject): boolean;
  /** A sentence for an agent whose input was refused. */
  readonly inputHint: string;
  /** Whether this passes for one of its records. */
  isRecord(value: JsonObject): boolean;
  /** What to tell a voter, in place of the receipt of the process that asked them. */
  receipt(ballot: Ballot): Pick<Sequel, 'kind' | 'text'>;
}

/** One call that a poll made, once that has written its record. */
export interface Ballot {
  readonly record: Json;
  /** The last that the call put. */
  readonly question: Question;
  /** The records of the poll's calls that came back before it. */
  readonly earlier: readonly Json[];
  /** How the poll stands now. */
  readonly poll: 'open' | 'stopped' | { readonly record: Json };
}

/** The process that `parley ask` and the MCP tool `ask` start for this question. */
export function bundleToAsk(bundles: readonly Bundle[], question: JsonObject): Bundle {
  return bundles.find(({ polling }) => polling?.takes(question)) ?? askingBundle(bundles);
}

/** Whether all that this process does is to put a question, to one party or to several. */
export function putsQuestion(bundles: readonly Bundle[], id: string | undefined): boolean {
  return bundles.some(({ process, asking, polling }) => process === id && (asking ?? polling) !== undefined);
}

/** Whether a question with these callers is a vote. A channel must then know who answers, and not assume it. */
export function isVote(bundles: readonly Bundle[], callers: readonly Caller[] = []): boolean {
  const caller = callers.at(-1);
  return bundles.some(
    ({ process, polling }) => process === caller?.process && polling?.calls.includes(caller.element),
  );
}

/** What came of a reply, in words for the one who gave it. */
export type Receipt = { readonly isSettled: boolean; readonly text: string };

/** What a bundled process makes of a record that comes without a journal. */
export interface Recovery {
  readonly input: JsonObject;
  /** One for each question, in order. */
  readonly replies: readonly { readonly reply: Reply; readonly by?: Party; readonly at?: string }[];
  /** By gateway: the rulings that the record shows, to stand in for the judges. */
  readonly rulings: Readonly<Record<string, Judge>>;
  /** The part of a record that has to be the same. `isLive`: today's handlers and judges ran on the user's input. */
  comparable(record: Json, isLive: boolean, hasTodaysWording: boolean): Json;
  /** One sentence for each thing that the record does not show. */
  unchecked(isLive: boolean): readonly string[];
}

/** What a bundled process's pure functions and guards are given. */
export interface BundledContext<Data = JsonObject> extends Context<Data> {
  readonly rules: Rules;
}
