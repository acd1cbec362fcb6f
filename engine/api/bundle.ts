// What the engine and a bundled process know of each other. None of it is public.

import type { Json, JsonObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Question } from '../values/question.ts';
import type { Reply } from '../values/reply.ts';
import type { Bindings, Context, Judge } from './bindings.ts';
import type { RememberedDecision } from './decisions.ts';
import type { Started } from './entry.ts';
import type { Caller, FinalStatus, Sequel } from './run.ts';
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
export interface Asking {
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

/**
 * What a run does differently by the format that it began in. It keeps these until it ends or is migrated.
 * The fields' comments are the rows of docs/reference/rules.md.
 */
export interface Rules {
  /**
   * The bundled processes take replies literally: a pick has to be exact, any text answers a free question,
   * nothing is read back, and a stated default is applied even if it is hard to undo.
   */
  readonly takesRepliesLiterally: boolean;
  /** A live replay holds the bundled processes to their wording, and to the fields of their records. */
  readonly hasTodaysWording: boolean;
  /**
   * A cycle counts months and days in its start's zone or offset, not in UTC, and a zone that does not exist is
   * refused. Timers take cron and all ISO 8601's forms, and a negative duration fires at once.
   */
  readonly keepsTimeZones: boolean;
  /**
   * A condition that names no language, but is plainly Python, Java, XPath or a template, waits for a choice and is
   * not evaluated as FEEL.
   */
  readonly tellsLanguages: boolean;
  /**
   * A decision's results have to fit their `typeRef`s, and its item definitions are read. Camunda's modeler gives a
   * new output column the type `string`, so look at those that hold something else.
   */
  readonly checksDecisionTypes: boolean;
  /** An end on a path that a non-interrupting event began does not displace the main path's end and record. */
  readonly keepsMainEnd: boolean;
  /** An activity or a scope does not complete while one of its events holds an incident. */
  readonly waitsForIncidents: boolean;
  /** `complete` gets `NOT_OPEN` for a cycle `R0/…`, and for a condition that only the limit on steps has held. */
  readonly barsOutsiders: boolean;
  /** The steps inside a compensation handler are not compensated in their turn, by a later throw. */
  readonly compensationIsFinal: boolean;
  /**
   * Mappings, data associations, scripts, output collections, call settings and an error's FEEL take effect. Of a
   * step with output mappings, only what is mapped enters the data. A `loopDataInputRef` that names no element is
   * read as a variable, and a Camunda 8 loop's `item` and `index` do not hide variables of those names.
   */
  readonly mapsData: boolean;
  /** Each firing of an event keeps its own payload, and each compensation the data of its pass. */
  readonly keepsOwnData: boolean;
  /** A gateway's decision table asks again for a fact that a step gave only on an earlier pass. */
  readonly renewsFacts: boolean;
  /** A step with `adjudication codes` has to give one of them. */
  readonly enforcesOutcomes: boolean;
  /** A call to the discussion that has no question waits for one, and is no incident. */
  readonly awaitsQuestion: boolean;
  /** Where a gateway's decision has several outputs, they enter the data under the gateway's id. */
  readonly keepsDecisionOutputs: boolean;
  /**
   * A message's correlation key is evaluated, as is a name that is FEEL, and `publish` reaches the run. A key that
   * the data lacks is an incident. `send` without a key is refused where catches with different keys wait.
   */
  readonly correlatesMessages: boolean;
  /** The discussion can remember an answer for later runs, and recall one. */
  readonly remembers: boolean;
  /**
   * A step is only for its assignee or candidates, and for the kinds of party that its `fulfilment` names. An
   * assignment that names nobody is an incident.
   */
  readonly honoursAssignments: boolean;
  /** The store has indexed the journal from its beginning, so a late answer need not read all of it. */
  readonly isIndexed: boolean;
}

/** What a bundled process's pure functions and guards are given. */
export interface BundledContext<Data = JsonObject> extends Context<Data> {
  readonly rules: Rules;
}

/** How a run began and, once it has finished, how that was. */
export interface RunOutline extends Pick<Started, 'run' | 'process' | 'input'> {
  readonly finished?: { readonly status: FinalStatus; readonly end?: string };
}

export interface RunReader {
  /** `name` is a run's id, or `PROCESS/KEY`. Asked again, it reads only the run's new entries. */
  find(name: string): Promise<RunOutline | undefined>;
  close(): Promise<void>;
}

/** Looks into a store. `undefined` where there is none. */
export type ReadRuns = (target: string) => Promise<RunReader | undefined>;
