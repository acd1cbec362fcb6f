import type { Bundle } from '../api/bundle.ts';
import type { Entry, Purpose, Resolved } from '../api/entry.ts';
import { isObject, type Json, type JsonObject } from '../values/json.ts';
import { describeParty } from '../values/party.ts';
import { listOf } from '../values/wording.ts';
import { RequestHistory } from './request-history.ts';

interface Wording {
  readonly opened: string;
  /** In place of "was completed by …". `who` is left out if it was the engine. */
  readonly resolved?: (callee: string, who: string | undefined) => string;
}

const computation = (opened: string, done: string): Wording => ({
  opened,
  resolved: (_, who) => `${done} by ${who ?? 'Parley'}`,
});

const wordings: Readonly<Record<Purpose, Wording>> = {
  task: { opened: 'is to be done' },
  choice: { opened: 'is to be decided' },
  timer: { opened: 'waits for its time' },
  message: { opened: 'waits for a message' },
  signal: { opened: 'waits for a signal' },
  condition: { opened: 'waits for its condition' },
  call: {
    opened: 'is to call a process',
    // What resolves a call is its input: the called process is only beginning.
    resolved: (callee, who) => `called ${callee}${who === undefined ? '' : ` on input from ${who}`}`,
  },
  record: { opened: 'is to write the record' },
  items: { opened: 'is to list its items' },
  repeat: { opened: 'is to decide whether to repeat' },
  enough: { opened: 'is to decide whether it has done enough' },
  activities: { opened: 'is to choose what to do next' },
  completion: { opened: 'is to decide whether it is complete' },
  rearm: { opened: 'waits for its condition to turn false' },
  schedule: { opened: 'is to compute its time' },
  input: computation('is to map its inputs', 'had its inputs mapped'),
  output: computation('is to map its outputs', 'had its outputs mapped'),
  collect: computation('is to add to its output collection', 'had an item collected'),
  callee: computation('is to compute which process to call', 'had its callee named'),
  code: computation('is to compute its code', 'had its code named'),
  subscribe: computation('is to compute which message it waits for', 'had its message named'),
  correlate: computation('is to compute whether a thrown message is for it', 'had the thrown message named'),
  check: { opened: 'is to check its preconditions' },
  recall: {
    opened: 'is to look for a remembered decision',
    resolved: () => 'looked for a remembered decision',
  },
  resume: { opened: 'pauses in a long stretch' },
};

/** What is known around an entry. With none of it, a sentence has only ids. */
export interface Surroundings {
  /** What people call a request, an element or a flow. */
  readonly nameOf?: (id: string) => string;
  /** What people call the process that this entry's step calls. */
  readonly callee?: string;
  readonly requests?: RequestHistory;
  /** They know their own records, which may be anywhere in an entry's data. */
  readonly bundles?: readonly Bundle[];
  /** The caller shows a resolution's data by itself, so the sentence leaves it out. */
  readonly showsData?: boolean;
}

/** An entry in plain words, as text. A question or a note follows whole, on lines of its own. */
export function describeEntry(entry: Entry, surroundings: Surroundings = {}): string {
  const { nameOf = (id) => id } = surroundings;
  const by = 'by' in entry && entry.by ? ` by ${describeParty(entry.by)}` : '';
  const step = 'request' in entry ? nameOf(entry.request) : '';
  switch (entry.type) {
    case 'started': {
      const at = entry.startAt === undefined ? '' : ` at ${nameOf(entry.startAt)}`;
      const fork = entry.forkedFrom
        ? ` This is a fork of run ${entry.forkedFrom.run}, at ${entry.forkedFrom.request}.`
        : '';
      const schedule = entry.due === undefined ? '' : ` by its schedule, for ${entry.due}`;
      return `${entry.process} was started${at}${by}${schedule}${withKey(entry)}${withValue(entry.input, surroundings)}.${fork}`;
    }
    case 'opened':
      return `${step} ${entry.due === undefined ? wordings[entry.kind]?.opened : `waits until ${entry.due}`}.`;
    case 'attempted':
      if (entry.attempt === 1) return `${step} was begun.`;
      return `${step} was begun again (attempt ${entry.attempt})${entry.trial ? ', on trial, as workers have died during it' : ''}.`;
    case 'cleared':
      return `${step} has not harmed its worker so far, and goes on beside other steps.`;
    case 'asked': {
      const whom = entry.askedOf ? describeParty(entry.askedOf) : 'a question';
      const deadline = entry.deadline === undefined ? '' : `, to be answered by ${entry.deadline}`;
      return `${step} asked ${whom}${deadline}${entry.prompt ? `:\n${entry.prompt}` : '.'}`;
    }
    case 'passed':
      return `${step} was passed to ${describeParty(entry.to)}${by}.${because(entry.reason)}`;
    case 'reminded':
      return `${step} still had no answer, so a reminder was due.`;
    case 'resolved':
      return describeResolution(entry, step, surroundings);
    case 'kept': {
      const what = `The message ${entry.message}${withKey(entry)} was sent${by}${withValue(entry.payload, surroundings)}`;
      return `${what}, and is kept until ${entry.until}.`;
    }
    case 'notified':
      return `${step} left a note:\n${entry.text}`;
    case 'refused':
      if (isObject(entry.sent.output) && entry.sent.output.silent === true)
        return `A report that no answer came to ${step} was refused: ${entry.message}`;
      return `An answer${entry.request && ` to ${step}`}${by} was refused: ${entry.message}`;
    case 'faulted': {
      const outcome =
        entry.retryAt === undefined ? 'holds an incident' : `will be tried again at ${entry.retryAt}`;
      return `${step} went wrong and ${outcome}: ${entry.error.message}`;
    }
    case 'released':
      return `${step} was handed back by a program that was stopping.`;
    case 'retried':
      return `${step} was retried${by}.`;
    case 'withdrawn':
      return `${step} was withdrawn.`;
    case 'caught':
      return `${step} caught what ${nameOf(entry.from)} threw.`;
    case 'migrated':
      return `The run was moved to edited diagrams${entry.byPosition ? ', by where it stood' : ''}.`;
    case 'updated': {
      const whose = entry.seenBy === undefined ? '' : ` of ${nameOf(entry.seenBy)}`;
      const removed = entry.removed ? ` It no longer has ${listOf(entry.removed, 'and')}.` : '';
      return `The data${whose} was updated${by}${withValue(entry.data, surroundings)}.${removed}${because(entry.reason)}`;
    }
    case 'stopped':
      if (entry.status === 'stuck') return `Nothing can move the run any more.${because(entry.reason)}`;
      return `The run was told to stop${by}.${because(entry.reason)}`;
    case 'finished': {
      const outcome = { ended: 'ended', failed: 'failed', cancelled: 'is cancelled', stuck: 'is stuck' }[
        entry.status
      ];
      const end = entry.end === undefined ? '' : ` at ${nameOf(entry.end)}`;
      return `The run ${outcome}${end}${entry.error ? `: ${entry.error.message}` : '.'}`;
    }
  }
}

const resolvers = {
  handler: 'its handler',
  judge: 'its judge',
  outside: 'somebody outside',
  engine: 'Parley',
};

function describeResolution(entry: Entry & Resolved, step: string, surroundings: Surroundings): string {
  const { nameOf = (id) => id, callee = 'its process', requests = new RequestHistory() } = surroundings;
  const withData = (data: Json | undefined): string =>
    surroundings.showsData ? '' : withValue(data, surroundings);
  const { how, by } = requests.closingOf(entry)!;
  if (entry.skipsMissed) return `The time for ${step} came, once for all the repetitions that were overdue.`;
  if (entry.resolver === 'clock') return `The time for ${step} came${withData(entry.output)}.`;
  if (how === 'silent') return `No answer came to ${step}.${because(entry.reason)}`;
  const who = by ? describeParty(by) : resolvers[entry.resolver];
  if (how === 'declined') {
    const { declined: _, ...rest } = entry.output as JsonObject;
    return `${step} was declined by ${who}${withData(rest)}.${because(entry.reason)}`;
  }
  const { choice, error, overruled } = entry;
  const none = requests.purposeOf(entry.request) === 'activities' ? 'nothing' : 'no branch';
  const branches = (flows: readonly string[]): string => flows.map(nameOf).join(' and ') || none;
  if (error)
    return `${step} was ended by ${who} with the error ${error.code}${withData(error.data)}: ${error.message}`;
  if (!choice) {
    const purpose = requests.purposeOf(entry.request);
    const resolved = purpose && wordings[purpose]?.resolved;
    const done =
      resolved?.(callee, entry.resolver === 'engine' ? undefined : who) ?? `was completed by ${who}`;
    const caveat = entry.unrefined ? " Its schema's refinements were not checked." : '';
    return `${step} ${done}${withData(entry.output)}.${caveat}${because(entry.reason)}`;
  }
  if (requests.purposeOf(entry.request) === 'completion')
    return `At ${step}, ${who} found that the work is ${choice[0] === 'yes' ? '' : 'not yet '}complete.${because(entry.reason)}`;
  const decided = overruled
    ? `a guard took ${branches(choice)}, overruling ${who}, who chose ${branches(overruled.choice)}`
    : `${who} chose ${branches(choice)}`;
  return `At ${step}, ${decided}${withData(entry.facts ?? entry.output)}.${because(entry.reason)}`;
}

const longestValue = 200;

function withValue(value: Json | undefined, { bundles = [] }: Surroundings): string {
  if (value === undefined || (isObject(value) && Object.keys(value).length === 0)) return '';
  const text = JSON.stringify(value, function (this: JsonObject, key, field: unknown) {
    // A sentence must not credit somebody with an answer that never came.
    return bundles.some(({ asking }) => key === asking?.answererField && asking.isUnanswered(this))
      ? undefined
      : field;
  });
  return `, with ${text.length > longestValue ? `${text.slice(0, longestValue)}…` : text}`;
}

function withKey({ correlationKey }: { readonly correlationKey?: string }): string {
  return correlationKey === undefined ? '' : ` for the key ${JSON.stringify(correlationKey)}`;
}

function because(reason: string | undefined): string {
  return reason === undefined ? '' : ` Reason: ${reason}`;
}
