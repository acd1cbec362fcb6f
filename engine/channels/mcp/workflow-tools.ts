import { askingBundle } from '../../api/bundle.ts';
import { unfinishedStatuses } from '../../api/run.ts';
import { isQuestion, openAt } from '../../present/open-requests.ts';
import { checkNoForgedRecord } from '../../present/whose-word.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { partyKinds, type Party } from '../../values/party.ts';
import { verdictOn, verdictOnActor } from './gate.ts';
import { processNamed, stemOf } from './process-names.ts';
import { gateResult, listResult } from './result-schemas.ts';
import { describeRun } from './run-report.ts';
import { actor, instance, text, wait, type Tool } from './tool.ts';

const mostListed = 20;

const list: Tool = {
  name: 'workflow_list',
  title: 'List processes',
  result: listResult,
  description: 'List the processes that can be started, and the latest instances that are not finished.',
  properties: {},
  isReadOnly: true,
  async act(_, { engine, parley, options }) {
    const { runs, next } = await parley.runs({
      status: unfinishedStatuses,
      limit: mostListed,
    });
    const processes = parley
      .processes()
      .filter(({ entry }) => entry)
      .map(({ id, file, name, documentation, starts, preconditions, input }) => ({
        process: id,
        stem: stemOf(file),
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
    const unreadable = engine.unreadable.map(({ file, error }) => ({ file, error: error.message }));
    return {
      result: {
        store: options.store,
        processes: [...processes, ...unreadable],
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
  bean?: string;
  plan?: Json;
  actor?: string;
}> = {
  name: 'workflow_start',
  title: 'Start or resume a process',
  isIdempotent: true,
  description:
    'Start a process for a subject. The same process and subject give the same instance again, so this also resumes.',
  properties: {
    process: text("A process id from workflow_list, or its file's stem."),
    subject: text('What this instance is about, such as a repository or a release.'),
    input: { type: 'object', description: "The instance's first data." },
    startAt: text('The start event, if the process has several.'),
    bean: text('The work item that this is for. The journal keeps it for hooks.'),
    plan: { description: 'The plan that this is part of. The journal keeps it for hooks.' },
    actor: text('Who you are, for the journal.'),
  },
  required: ['process', 'subject'],
  resumes: true,
  async act({ process: name, subject, input, startAt, bean, plan }, { engine, parley, by }) {
    const { id: process, starts } = processNamed(engine, name);
    if (process === askingBundle(engine.bundles).process) {
      throw new ParleyError('INVALID_START', 'the discussion is not a place to begin. Use the tool "ask".');
    }
    // The pair alone finds the instance, whatever it was started with.
    const existing = input || startAt ? undefined : await engine.findRun(process, subject);
    if (existing !== undefined) return { interact: existing };
    await checkNoForgedRecord(engine, input, by);
    const options = { input, startAt, metadata: metadataOf({ bean, plan }), key: subject, by, wait: false };
    try {
      return { interact: (await parley.start(process, options)).id };
    } catch (error) {
      if (!(error instanceof ParleyError) || startAt) throw error;
      if (error.code === 'KEY_REUSED' && !input) return { interact: error.details.run! };
      if (error.code !== 'INVALID_START') throw error;
      const hint = 'Nothing has started. Call workflow_start again, with one of `starts` as startAt.';
      return { result: { process, subject, starts, hint } };
    }
  },
};

/** A harness's own arguments, which Parley only keeps. */
function metadataOf(given: JsonObject): JsonObject | undefined {
  return Object.values(given).some((value) => value !== undefined) ? given : undefined;
}

const next: Tool<{ instance: string }> = {
  name: 'workflow_next',
  title: 'See what is next',
  isIdempotent: true,
  isAdditive: true,
  description:
    'Say where an instance stands and what can be done now. An open question is offered to the person.',
  properties: { instance, wait, data: { type: 'boolean', description: "Also give the instance's data." } },
  required: ['instance'],
  resumes: true,
  act: (given) => Promise.resolve({ interact: given.instance }),
};

const node = text('The `node` of an open step, or its `request` if that node is open more than once.');

const target = { type: 'string', description: 'What the step acts on, such as a file.' };

const gate: Tool<{ instance: string; activity: string; actor?: string }> = {
  name: 'workflow_gate',
  title: 'Check a step',
  result: gateResult,
  description:
    'May this step be done now, by this actor? Ask before work that is hard to undo. It changes nothing.',
  properties: { instance, activity: node, actor, target },
  required: ['instance', 'activity'],
  isReadOnly: true,
  async act(given, call) {
    const run = await call.parley.get(given.instance);
    const verdict = await verdictOn(call, run, given.activity, given.actor);
    return { result: { ...verdict, ...(await describeRun(call, run)) } };
  },
};

const complete: Tool<{
  instance: string;
  node: string;
  outcome?: string | string[];
  facts?: JsonObject;
  error?: { code: string; message?: string; data?: JsonObject };
  actor?: string;
  note?: string;
  target?: string;
  activities?: Json[];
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
        "A branch's name or one of `outcomes`, in any letter case; a list of them where `multiple` is set. Where `adHoc` is, they are the steps to do next, and `[]` finishes.",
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
    note: { type: 'string', description: 'A remark that the journal keeps, for whoever resumes.' },
    target,
    activities: { type: 'array', items: {}, description: 'What was done. The journal keeps it for hooks.' },
  },
  required: ['instance', 'node'],
  async act(given, { engine, parley, by }) {
    const { instance: id, outcome, facts, error, note } = given;
    const fitting = openAt(await parley.get(id), given.node);
    // What is checked here must be what is completed, although the run may move meanwhile.
    const request = fitting.length === 1 ? fitting[0] : undefined;
    const verdict = request && verdictOnActor(request, await engine.stepsOf(id), given.actor);
    if (verdict?.allowed === false) throw new ParleyError('WRONG_ANSWERER', verdict.reason!);
    if (request === undefined || isQuestion(request)) checkNotSilence(facts);
    await checkNoForgedRecord(engine, facts, by, { run: id });
    const answer = { choice: outcome, output: facts, error, reason: note };
    const metadata = metadataOf({ target: given.target, activities: given.activities });
    await parley.complete(id, request?.id ?? given.node, { ...answer, metadata, by, wait: false });
    return { interact: id };
  },
};

/**
 * The run refuses an agent's silence only where a person may answer. Here it is refused on the agent's own question
 * too, since that may be a person's that the agent relays, and silence would apply its default.
 */
function checkNotSilence(reply: JsonObject | undefined): void {
  if (reply?.silent === undefined) return;
  throw new ParleyError(
    'WRONG_ANSWERER',
    'an agent cannot declare silence. The question stays open until it is answered or declined, or its deadline passes.',
  );
}

const pass: Tool<{ instance: string; node: string; to: Party; reason?: string }> = {
  name: 'workflow_pass',
  title: 'Pass a step on',
  description:
    "Give a question or a step that is open to you to a person, or to another agent. A person's question is not yours to pass on.",
  properties: {
    instance,
    node,
    to: {
      type: 'object',
      description: 'Who alone may then answer it.',
      properties: { kind: { enum: partyKinds }, id: { type: 'string' } },
      required: ['kind', 'id'],
    },
    reason: { type: 'string', description: 'Why, for them and for the journal.' },
  },
  required: ['instance', 'node', 'to'],
  act: async ({ instance: id, node: request, to, reason }, { parley, by }) => ({
    interact: (await parley.pass(id, { request, to, reason, by, wait: false })).id,
  }),
};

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

export const workflowTools: readonly Tool[] = [list, start, next, gate, complete, pass, retry];
