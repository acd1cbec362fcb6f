import { askingBundle } from '../../api/bundle.ts';
import type { Run } from '../../api/run.ts';
import { isQuestion, openAt } from '../../present/open-requests.ts';
import { checkNoForgedRecord } from '../../present/whose-word.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import { gateResult, listResult } from './result-schemas.ts';
import { describeRun } from './run-report.ts';
import { roleProblem } from './steps.ts';
import { actor, instance, text, wait, type Tool } from './tool.ts';

const mostListed = 20;

const list: Tool = {
  name: 'workflow_list',
  title: 'List processes',
  result: listResult,
  description: 'List the processes that can be started, and the latest instances that are not finished.',
  properties: {},
  isReadOnly: true,
  async act(_, { parley, options }) {
    const { runs, next } = await parley.runs({
      status: ['running', 'waiting', 'incident'],
      limit: mostListed,
    });
    const processes = parley
      .processes()
      .filter(({ entry }) => entry)
      .map(({ id, name, documentation, starts, preconditions, input }) => ({
        process: id,
        name,
        documentation,
        ...(starts.length > 1 && { starts }),
        ...(preconditions.length > 0 && { preconditions }),
        input,
      }));
    const instances = runs.map(({ id, process, key, status, updatedAt, open }) => ({
      instance: id,
      process,
      subject: key,
      status,
      updatedAt,
      open: [...new Set(open.map(({ element }) => element))],
    }));
    return {
      result: {
        store: options.store,
        processes,
        instances,
        ...(next !== undefined && { moreInstances: true }),
      },
    };
  },
};

const start: Tool<{
  process: string;
  subject: string;
  input?: JsonObject;
  startAt?: string;
  actor?: string;
}> = {
  name: 'workflow_start',
  title: 'Start or resume a process',
  isIdempotent: true,
  description:
    'Start a process for a subject. The same process and subject give the same instance again, so this also resumes.',
  properties: {
    process: text('A process id from workflow_list.'),
    subject: text('What this instance is about, such as a repository or a release.'),
    input: { type: 'object', description: "The instance's first data." },
    startAt: text('The start event, if the process has several.'),
    actor: text('Who you are, for the journal.'),
  },
  required: ['process', 'subject'],
  async act({ process, subject, input, startAt }, { engine, parley, by }) {
    if (process === askingBundle(engine.bundles).process) {
      throw new ParleyError('INVALID_START', 'the discussion is not a place to begin. Use the tool "ask".');
    }
    await checkNoForgedRecord(engine, input, by);
    try {
      return {
        interact: (await parley.start(process, { input, startAt, key: subject, by, wait: false })).id,
      };
    } catch (error) {
      // The pair alone finds the instance, whatever it was started with.
      const isResumed = error instanceof ParleyError && error.code === 'KEY_REUSED' && !input && !startAt;
      if (isResumed) return { interact: error.details.run! };
      throw error;
    }
  },
};

const next: Tool<{ instance: string }> = {
  name: 'workflow_next',
  title: 'See what is next',
  isIdempotent: true,
  isAdditive: true,
  description:
    'Say where an instance stands and what can be done now. An open question is offered to the person.',
  properties: { instance, wait },
  required: ['instance'],
  act: (given) => Promise.resolve({ interact: given.instance }),
};

const node = text('The `node` of an open step, or its `request` if that node is open more than once.');

const gate: Tool<{ instance: string; activity: string; actor?: string }> = {
  name: 'workflow_gate',
  title: 'Check a step',
  result: gateResult,
  description:
    'May this step be done now, by this actor? Ask before work that is hard to undo. It changes nothing.',
  properties: { instance, activity: node, actor },
  required: ['instance', 'activity'],
  isReadOnly: true,
  async act(given, call) {
    const run = await call.parley.get(given.instance);
    const reason = objection(run, given.activity, given.actor);
    return { result: { allowed: reason === undefined, reason, ...(await describeRun(call, run)) } };
  },
};

function objection(run: Run, activity: string, who: string | undefined): string | undefined {
  const [request] = openAt(run, activity);
  if (request === undefined) {
    const open = [...new Set(run.open.map(({ element }) => element))];
    return `${show(activity)} is not open.${didYouMean(activity, open)} Open now: ${listOf(open, 'and')}.`;
  }
  if (request.askedOf?.kind === 'person') return `${request.element} is a question for a person.`;
  if (request.due !== undefined) return `${request.element} is a timer, which fires at ${request.due}.`;
  return roleProblem(request, who);
}

const complete: Tool<{
  instance: string;
  node: string;
  outcome?: string | string[];
  facts?: JsonObject;
  error?: { code: string; message?: string; data?: JsonObject };
  actor?: string;
  note?: string;
}> = {
  name: 'workflow_complete',
  title: 'Complete a step',
  description:
    "Complete an open step: a task with `facts`, a choice with an `outcome`, a decision table with the `facts` that it lists. If a call to the discussion comes next, put the question in `facts`, in the fields of the tool `ask`, with `askedOf`. What you send is recorded as an agent's word.",
  properties: {
    instance,
    node,
    outcome: {
      description:
        "A branch's name, in any letter case; a list of them where `multiple` is set. Where `adHoc` is, they are the steps to do next, and `[]` finishes.",
      anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }],
    },
    facts: { type: 'object', description: "The step's output, whose keys join the instance's data." },
    error: {
      type: 'object',
      description: 'Instead of `facts`: the task failed, for an error event of the diagram to catch.',
      properties: { code: { type: 'string' }, message: { type: 'string' }, data: { type: 'object' } },
      required: ['code'],
    },
    actor,
    note: { type: 'string', description: 'A remark that the journal keeps.' },
  },
  required: ['instance', 'node'],
  async act({ instance: id, node: target, outcome, facts, error, actor: who, note }, { engine, parley, by }) {
    const fitting = openAt(await parley.get(id), target);
    // What is checked here must be what is completed, although the run may move meanwhile.
    const request = fitting.length === 1 ? fitting[0] : undefined;
    const problem = request && roleProblem(request, who);
    if (problem !== undefined) throw new ParleyError('WRONG_ANSWERER', problem);
    if (request === undefined || isQuestion(request)) checkNotSilence(facts);
    await checkNoForgedRecord(engine, facts, by, id);
    const answer = { choice: outcome, output: facts, error, reason: note };
    await parley.complete(id, request?.id ?? target, { ...answer, by, wait: false });
    return { interact: id };
  },
};

/** Silence may apply a default, so only a deadline or the person can bring it about. */
function checkNotSilence(reply: JsonObject | undefined): void {
  if (reply?.silent === undefined) return;
  throw new ParleyError(
    'WRONG_ANSWERER',
    'an agent cannot declare silence. The question stays open until it is answered or declined, or its deadline passes.',
  );
}

const retry: Tool<{ instance: string }> = {
  name: 'workflow_retry',
  title: 'Retry failed steps',
  description: 'Try again the steps that hold an incident, once its cause is mended.',
  properties: { instance },
  required: ['instance'],
  act: async (given, { parley, by }) => ({
    interact: (await parley.retry(given.instance, { by, wait: false })).id,
  }),
};

export const workflowTools: readonly Tool[] = [list, start, next, gate, complete, retry];
