import type { Extension, Precondition } from '../api/run.ts';
import type { Party } from '../values/party.ts';
import type { Fault, Remark } from './faults.ts';

/** One BPMN file, read and checked. Nothing in it changes after loading, or depends on another file. */
export interface Diagram {
  readonly file: string;
  readonly xml: string;
  readonly processes: readonly Process[];
  /** By id. A call to one of these is a plain task. */
  readonly globalTasks: ReadonlyMap<string, GlobalTask>;
  /** Why the file cannot run. With any of these, the rest of the model may have gaps. */
  readonly faults: readonly Fault[];
  /** What is passed over without stopping a run, such as an unknown attribute. */
  readonly remarks: readonly Remark[];
  readonly ignored: readonly IgnoredSetting[];
}

/** A setting that would change the run in the engine that it was drawn for. */
export interface IgnoredSetting {
  readonly remark: Remark;
  /** The step that has it, if one does. */
  readonly node: Node | undefined;
  readonly standIns: readonly StandIn[];
}

/** What a user can bind in a setting's place. `attempts` is a policy with that field. */
export type StandIn = 'handler' | 'judge' | 'input' | 'items' | 'attempts';

export interface GlobalTask {
  readonly name: string;
  readonly documentation: string | undefined;
  readonly skills: readonly string[];
  readonly extensions: readonly Extension[];
  readonly outcomes: Outcomes | undefined;
  readonly performers: Performers | undefined;
}

/** Whom a step is for. */
export interface Performers {
  readonly namings: readonly Naming[];
  readonly fulfilment: readonly Party['kind'][] | undefined;
}

/** One name, or FEEL that gives some. Either may say `user(…)` or `group(…)`, which then counts over `field`. */
export interface Naming {
  readonly field: 'assignee' | 'candidateUsers' | 'candidateGroups';
  readonly source: string | Expression;
}

/** The only outcomes of a step, or `caller` if the call that led to it lists them. */
export type Outcomes = readonly string[] | 'caller';

export interface Process {
  readonly id: string;
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly documentation: string | undefined;
  /** Those that have to hold at the start. One that comes before a step is on that step's node. */
  readonly preconditions: Check[];
  readonly scope: Scope;
  /** Every node and flow, those inside sub-processes too. */
  readonly nodes: Map<string, Node>;
  readonly flows: Map<string, Flow>;
  /** One of its gateways has a decision table, and asks again for a fact that a step has stopped giving. */
  renewsFacts: boolean;
}

/** The body of a process or of a sub-process. */
export interface Scope {
  readonly nodes: Node[];
  readonly starts: Node[];
  readonly eventSubProcesses: Node[];
  /** In an ad-hoc sub-process. It is not among the `nodes`. */
  chooser: Node | undefined;
}

export type NodeType =
  | 'task'
  | 'call'
  | 'subProcess'
  /** Where the first token of an ad-hoc sub-process is put; see read-ad-hoc.ts. */
  | 'chooser'
  | 'start'
  | 'end'
  /** An intermediate catch event. A receive task is a `task` with a message `event`. */
  | 'catch'
  | 'throw'
  | 'boundary'
  | 'exclusive'
  | 'inclusive'
  | 'parallel'
  | 'eventBasedGateway';

export interface Node {
  readonly id: string;
  /** On one line; the id if the diagram gives no name. */
  readonly name: string;
  readonly type: NodeType;
  /** The BPMN element's own name, such as `userTask`. */
  readonly tag: string;
  readonly line: number;
  readonly process: Process;
  readonly scope: Scope;
  /** The sub-process that holds it. */
  readonly parent: Node | undefined;
  readonly documentation: string | undefined;
  readonly lane: string | undefined;
  readonly role: string | undefined;
  /** Its lane takes the role of whoever calls the process. */
  readonly hasCallersRole: boolean;
  readonly skills: readonly string[];
  /** Those that a request shows. */
  readonly extensions: readonly Extension[];
  readonly outcomes: Outcomes | undefined;
  readonly performers: Performers | undefined;
  /** Its policy lets an agent's gate only advise against it. */
  readonly isAdvisory: boolean;
  readonly preconditions: Check[];
  readonly incoming: Flow[];
  readonly outgoing: Flow[];
  readonly boundaries: Node[];
  /** Where its message goes in the same file, when it completes or throws. */
  readonly recipients: Node[];
  readonly event: Event | undefined;
  /** It is not drawn itself, but does part of the work of this node, whose id it has: a chooser, or see event-parts.ts. */
  readonly partOf: Node | undefined;
  /** For a boundary event, or the start of an event sub-process. */
  readonly interrupting: boolean;
  readonly loop: Loop | undefined;
  /** The tokens that have to arrive before it begins, and that it sends along each flow. Only an activity's differ from 1. */
  readonly startQuantity: number;
  readonly completionQuantity: number;
  readonly callee: string | undefined;
  readonly call: CallSettings | undefined;
  readonly mappings: Mappings | undefined;
  readonly script: Script | undefined;
  readonly decision: DecisionRef | undefined;
  readonly body: Scope | undefined;
  /** On a chooser. */
  readonly adHoc: AdHoc | undefined;
  readonly isEventSubProcess: boolean;
  readonly isForCompensation: boolean;
  /** The activity that compensates this one. A compensation boundary event has its activity's. */
  compensation: Node | undefined;
}

export interface Flow {
  readonly id: string;
  /** On one line; empty if the diagram gives none. */
  readonly name: string;
  readonly line: number;
  readonly source: Node;
  readonly target: Node;
  readonly condition: Expression | undefined;
  readonly isDefault: boolean;
  /** Not drawn: it joins a link's throw event to its catch event. */
  readonly isLink: boolean;
}

export interface Expression {
  /** For FEEL, without the leading `=`. */
  readonly text: string;
  /** Any other language is never evaluated. */
  readonly isFeel: boolean;
}

export type TimerForm = 'duration' | 'date' | 'cycle';

export type Event =
  /** `id` and `name` are those of the message or signal, if the event refers to one. */
  | {
      readonly type: 'message' | 'signal';
      readonly id: string | undefined;
      readonly name: string | undefined;
      /** For a message that is caught: the parts of its address that the diagram has computed. At least one. */
      readonly address?: { readonly message?: Expression; readonly correlationKey?: Expression };
    }
  /** `time` is ISO 8601 or cron text, or FEEL that gives it. */
  | {
      readonly type: 'timer';
      readonly form: TimerForm;
      readonly time: Expression | undefined;
      /** In place of `time`, at the start of a process. It has not been checked, since only a schedule reads it. */
      readonly startTime?: Expression;
    }
  | {
      readonly type: 'error' | 'escalation';
      readonly code: string | undefined;
      /** At a throw: FEEL that gives the code. */
      readonly codeExpression?: Expression;
      readonly name: string | undefined;
    }
  | { readonly type: 'conditional'; readonly condition: Expression | undefined }
  | { readonly type: 'compensate'; readonly activity: string | undefined; readonly waits: boolean }
  | { readonly type: 'link'; readonly name: string }
  | { readonly type: 'terminate' }
  /** `parts` has a node for each definition. A catching event that `isParallel` waits for them all. */
  | {
      readonly type: 'multiple';
      readonly isParallel: boolean;
      readonly definitions: readonly Event[];
      readonly parts: Node[];
    };

export type Loop =
  | {
      readonly type: 'standard';
      readonly condition: Expression | undefined;
      readonly testBefore: boolean;
      readonly maximum: number | undefined;
    }
  | {
      readonly type: 'multi';
      readonly sequential: boolean;
      /** Gives a count or a list. */
      readonly items: Expression | undefined;
      /** The diagram's own name for `item` in conditions. */
      readonly itemName: string | undefined;
      readonly completion: Expression | undefined;
      readonly output: OutputCollection | undefined;
      /** As in Camunda, what an instance writes reaches the data around it. Otherwise it is only collected. */
      readonly sharesData: boolean;
    };

/** Where a mapping gets its value. */
export type Source =
  | { readonly type: 'feel'; readonly expression: Expression }
  | { readonly type: 'literal'; readonly value: string | null }
  /** The value of a data object or a data output. If there is none, nothing is mapped. */
  | { readonly type: 'copy'; readonly name: string };

export interface Mapping {
  readonly source: Source;
  /** A variable's name, and the path to a property inside it. */
  readonly target: readonly [string, ...string[]];
  /**
   * A standard data association only adds to the data. One of Camunda's mappings also hides some: an input is
   * a local variable, and outputs take the place of the result.
   */
  readonly isAssociation: boolean;
}

/** Each list is evaluated in order. At least one of them has an entry. */
export interface Mappings {
  readonly inputs: readonly Mapping[];
  readonly outputs: readonly Mapping[];
}

/** A task that is a FEEL expression. */
export interface Script {
  readonly expression: Expression;
  readonly resultVariable: string;
}

/** What a call activity says besides the id of its callee. */
export interface CallSettings {
  /** Gives the id of the process to call. The node then has no `callee`. */
  readonly callee: Expression | undefined;
  /** Otherwise the callee gets only the call's local variables. */
  readonly passesAllData: boolean;
  /** The callee's variables join the caller's, beside `{ end, output }` under the call's id. */
  readonly returnsAllData: boolean;
}

/** The list in which a multi-instance activity gathers one value from each instance. */
export interface OutputCollection {
  readonly name: string;
  /** Without one, an instance's value is its whole result. */
  readonly element: Source | undefined;
  /** The variable that `element` reads, if it does nothing else. Each instance has its own. */
  readonly variable: string | undefined;
}

export interface AdHoc {
  readonly isSequential: boolean;
  readonly completion: Expression | undefined;
  /** The standard tests `completion` after each activity; Camunda only where a path ends. */
  readonly testsEachActivity: boolean;
  readonly cancelsRemaining: boolean;
  /** Camunda's `activeElementsCollection`. */
  readonly firstChoice: Expression | undefined;
  readonly output: OutputCollection | undefined;
}

export interface DecisionRef {
  /** Relative to the diagram; without one, any loaded DMN file may hold the decision. */
  readonly file: string | undefined;
  readonly id: string;
  readonly resultVariable: string | undefined;
}

export type Check = Precondition & {
  /** For a checkable one: the file that has to exist. */
  readonly file?: string;
};
