import type {
  CallOptions,
  CompleteOptions,
  MigrateOptions,
  PassOptions,
  UpdateOptions,
  RunFilter,
  SendOptions,
  StartOptions,
} from '../../api/parley.ts';
import { withRecordsOf } from '../../present/whose-word.ts';
import { runStatuses } from '../../runtime/operations/list.ts';
import { partyNamed } from '../../values/audience.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { describeParty, type Party } from '../../values/party.ts';
import type { Reply } from '../../values/reply.ts';
import { decisionRoutes } from './decision-routes.ts';
import { Rejection } from './failures.ts';
import { versionOfInbox, type InboxQuery } from './inbox.ts';
import { answerByLink, checkByLink, passByLink, versionOfLink, viewLink } from './link-holder.ts';
import { described, list, object, paging, party, text } from './openapi-schemas.ts';
import { journalUnlessOpen, requestStatus } from './request-status.ts';
import { route, type Route } from './route.ts';
import { storyFor, versionOfStory } from './story.ts';
import { journalParts, streamed } from './streamed.ts';
import { versionOfRun } from './versions.ts';

const wait = {
  type: 'boolean',
  description: 'False answers as soon as the move is stored, not when the run rests.',
};
const key = text('Makes repeating the call harmless.');
const metadata = described(object, 'Kept in the journal and handed to hooks.');
const request = text("The request's id.");
const linkedRequest = text("Needed for a follow-up: its id. Left out, the link's first question.");
const reason = text('A remark that the journal keeps.');
const output = described(object, "A task's output, a reply to a question, or a decision's facts.");
const formData = { description: "Values for the request's `schema`, or for a question's `form`." };
const choice = {
  ...list(text()),
  type: ['string', 'array'],
  description:
    "A flow's name or id; several where `multiple` is set. Where `adHoc` is, steps to do next, or `[]` to finish.",
};
const event = {
  correlationKey: {
    type: ['string', 'number'],
    description: 'The key of the catch that the message is for.',
  },
  payload: object,
  keep: text('How long to store the message if nothing waits for it yet: an ISO 8601 duration.'),
  key,
  wait,
};
const passing = {
  to: described(party, 'Who is to have it. It needs an `id`.'),
  reason: text('Why, for them and for the journal.'),
};
const search = text(
  'Words to find. One call looks through 1,000 runs at most: follow `next`, even from an empty page.',
);
const listing = { lane: text('Only runs with a task or choice open in this lane.'), ...paging('Runs') };

type RunsQuery = Omit<RunFilter, 'openTo'> & { openTo?: string; mostOpen?: number };

function filterIn(query: RunsQuery, by: Party): RunFilter {
  const { openTo, mostOpen: _, ...filter } = query;
  return { ...filter, openTo: openTo === 'me' ? by : openTo === undefined ? undefined : partyNamed(openTo) };
}

/** An agent that could change a run's data or its diagram could steer it round the people in it. */
function operator(by: Party): Party {
  if (by.kind === 'person') return by;
  throw new Rejection('FORBIDDEN', `expected a person's token, but found that of ${describeParty(by)}.`);
}

export const routes: readonly Route[] = [
  route({
    id: 'whoAmI',
    method: 'get',
    path: '/api/me',
    summary: 'Whom the token stands for',
    result: 'Member',
    handle: ({ engine, by }) => engine.memberOf(by),
  }),
  route({
    id: 'listProcesses',
    method: 'get',
    path: '/api/processes',
    summary: 'The processes that are loaded',
    result: 'Processes',
    handle: ({ parley }) => ({ processes: parley.processes() }),
  }),
  route<InboxQuery>({
    id: 'getInbox',
    method: 'get',
    path: '/api/inbox',
    summary: 'Open questions, tasks and choices: nearest deadline first, then the oldest',
    fields: {
      mine: { type: 'boolean', description: 'Only what the caller may answer.' },
      search,
      count: { type: 'boolean', description: 'Also give `total`.' },
      ...listing,
    },
    result: 'Inbox',
    version: async ({ inboxes, engine, by, sent }) => versionOfInbox(await inboxes.of(engine, by, sent)),
    handle: ({ inboxes, engine, by, sent }) => inboxes.of(engine, by, sent),
  }),
  route<RunsQuery>({
    id: 'listRuns',
    method: 'get',
    path: '/api/runs',
    summary: 'Runs, latest moved first',
    fields: {
      status: list({ enum: runStatuses }),
      process: text("A process's id."),
      openTo: text('Only runs with something that this party may answer: `me`, `person:ID` or `agent:ID`.'),
      olderThan: text('Only runs that have not moved for this ISO 8601 duration.'),
      search,
      needsAttention: {
        type: 'boolean',
        description: 'Only runs that have gone wrong, or have a step that no program takes up.',
      },
      mostOpen: { type: 'integer', minimum: 0, description: 'Give only so many open requests of each run.' },
      ...listing,
    },
    result: 'RunPage',
    version: ({ engine, by, sent }) => engine.pageVersion(filterIn(sent, by)),
    async handle({ parley, by, sent }) {
      const page = await parley.runs(filterIn(sent, by));
      return { ...page, runs: page.runs.map((run) => ({ ...run, open: run.open.slice(0, sent.mostOpen) })) };
    },
  }),
  route<StartOptions & { process: string; input?: JsonObject; decided?: readonly string[] }>({
    id: 'startRun',
    method: 'post',
    path: '/api/runs',
    summary: 'Start a run',
    fields: {
      process: text("The process's id."),
      input: object,
      decided: described(
        list(text()),
        "Runs of earlier discussions, oldest first. Their records become the input's `decided`.",
      ),
      startAt: text("A start event's id."),
      metadata,
      key,
      wait,
    },
    required: ['process'],
    result: 'Run',
    async handle({ engine, parley, by, sent: { process, decided, ...options } }) {
      const input = decided ? await withRecordsOf(engine, decided, options.input) : options.input;
      return parley.start(process, { ...options, input, by });
    },
  }),
  route<{ data?: boolean }>({
    id: 'getRun',
    method: 'get',
    path: '/api/runs/{run}',
    summary: 'A run as it is stored',
    fields: { data: { type: 'boolean', description: "Also the run's data." } },
    result: 'Run',
    version: versionOfRun,
    handle: ({ parley, run, sent }) => parley.get(run, sent),
  }),
  route<{ after?: number }>({
    id: 'getJournal',
    method: 'get',
    path: '/api/runs/{run}/journal',
    summary: "A run's journal",
    fields: {
      after: { type: 'integer', minimum: 0, description: 'Only entries after this sequence number.' },
    },
    result: 'Journal',
    handle: async (call) =>
      streamed(
        journalParts(call.engine.pages(call.run, call.sent.after)),
        'application/json',
        `W/"${await versionOfRun(call)}"`,
      ),
  }),
  route<{ latest?: number }>({
    id: 'getStory',
    method: 'get',
    path: '/api/runs/{run}/story',
    summary: "A run's diagrams with the path so far, its exchange, and its journal in plain words",
    fields: {
      latest: { type: 'integer', minimum: 1, description: 'Give only the last so many lines and turns.' },
    },
    result: 'Story',
    version: ({ engine, by, run }) => versionOfStory(engine, by, run),
    handle: ({ engine, by, run, sent }) => storyFor(engine, by, run, sent.latest),
  }),
  route<{ id: string }>({
    id: 'getRequest',
    method: 'get',
    path: '/api/runs/{run}/request',
    summary: 'One request, or how it was closed and what came of that',
    fields: { id: request },
    required: ['id'],
    result: 'Standing',
    version: versionOfRun,
    async handle({ engine, parley, by, run: id, sent }) {
      const run = await parley.get(id);
      return requestStatus(engine, run, await journalUnlessOpen(engine, run, sent.id), sent.id, by);
    },
  }),
  route<{ request: string; data: Json }>({
    id: 'checkForm',
    method: 'post',
    path: '/api/runs/{run}/check',
    summary: "What is wrong with a form's values, field by field. Nothing is recorded",
    fields: { request, data: formData },
    required: ['request', 'data'],
    result: 'FormCheck',
    handle: async ({ engine, run, sent }) => ({
      problems: await engine.checkForm(run, sent.request, sent.data),
    }),
  }),
  route<Reply & CallOptions & { request: string }>({
    id: 'answerQuestion',
    method: 'post',
    path: '/api/runs/{run}/answer',
    summary: 'Reply to a question',
    fields: {
      request: text("The question's id. Without it, the reply goes to the one that is open by then."),
      text: text("An option's id, or one's own words."),
      data: { description: "A structured answer; see the question's `form`." },
      other: { const: true, description: '`text` is an answer outside the options; see `card.other`.' },
      declined: { const: true },
      silent: { const: true },
      key,
      wait,
    },
    result: 'Run',
    handle: ({ parley, run, by, sent: { request, key, wait, ...reply } }) =>
      parley.answer(run, reply, { request, key, wait, by }),
  }),
  route<CompleteOptions & { request: string }>({
    id: 'completeRequest',
    method: 'post',
    path: '/api/runs/{run}/complete',
    summary: 'Complete a task, or take a branch',
    fields: {
      request,
      output,
      choice,
      error: { ...object, properties: { code: text(), message: text(), data: object }, required: ['code'] },
      reason,
      metadata,
      key,
      wait,
    },
    required: ['request'],
    result: 'Run',
    handle: ({ parley, run, by, sent: { request, ...options } }) =>
      parley.complete(run, request, { ...options, by }),
  }),
  route<PassOptions>({
    id: 'passRequest',
    method: 'post',
    path: '/api/runs/{run}/pass',
    summary: 'Pass a question, task or choice to somebody else',
    fields: { request: text('Its id. Needed when several are open to the caller.'), ...passing, wait },
    required: ['to'],
    result: 'Run',
    handle: ({ parley, run, by, sent }) => parley.pass(run, { ...sent, by }),
  }),
  route<SendOptions>({
    id: 'sendEvent',
    method: 'post',
    path: '/api/runs/{run}/send',
    summary: 'Send a message or a signal',
    fields: { message: text('Its name or id.'), signal: text('Its name or id.'), ...event },
    result: 'Run',
    handle: ({ parley, run, by, sent }) => parley.send(run, { ...sent, by }),
  }),
  route<SendOptions>({
    id: 'publishEvent',
    method: 'post',
    path: '/api/publish',
    summary: 'Publish a message or a signal: it reaches the runs that wait for it, or starts some',
    fields: { message: text('Its name.'), signal: text('Its name.'), ...event },
    result: 'Published',
    handle: ({ parley, by, sent }) => parley.publish({ ...sent, by }),
  }),
  route<CallOptions>({
    id: 'retryRun',
    method: 'post',
    path: '/api/runs/{run}/retry',
    summary: 'Try the steps that hold an incident again',
    fields: { wait },
    result: 'Run',
    handle: ({ parley, run, by, sent }) => parley.retry(run, { ...sent, by }),
  }),
  route<UpdateOptions>({
    id: 'updateRun',
    method: 'post',
    path: '/api/runs/{run}/update',
    summary: "Mend a run's data, which only a person may do",
    fields: {
      data: described(object, 'The names to set.'),
      request: text('An open request, to mend the data that it sees.'),
      reason,
      wait,
    },
    required: ['data'],
    result: 'Run',
    handle: ({ parley, run, by, sent }) => parley.update(run, { ...sent, by: operator(by) }),
  }),
  route<Pick<MigrateOptions, 'rename' | 'byPosition' | 'dryRun'>>({
    id: 'migrateRun',
    method: 'post',
    path: '/api/runs/{run}/migrate',
    summary: "Move a run to the server's diagrams, which only a person may do",
    fields: {
      rename: described(
        { ...object, additionalProperties: text() },
        'Old ids of elements and flows, and their new ones.',
      ),
      byPosition: { type: 'boolean', description: 'Move it by where its tokens stand.' },
      dryRun: { type: 'boolean' },
    },
    result: 'Migration',
    async handle({ parley, run, by, sent }) {
      operator(by);
      return (await parley.migrate({ ...sent, runs: [run] }))[0];
    },
  }),
  route<{ reason?: string }>({
    id: 'cancelRun',
    method: 'post',
    path: '/api/runs/{run}/cancel',
    summary: 'Stop a run for good',
    fields: { reason },
    result: 'Run',
    handle: ({ parley, run, by, sent }) => parley.cancel(run, { ...sent, by }),
  }),
  ...decisionRoutes,
  route({
    id: 'getLinkedRequest',
    method: 'get',
    path: '/api/link',
    summary: 'The one request that a link is for, or its follow-up',
    forLink: true,
    result: 'LinkView',
    version: ({ engine, grant }) => versionOfLink(engine, grant),
    handle: ({ engine, grant }) => viewLink(engine, grant),
  }),
  route<Pick<CompleteOptions, 'output' | 'choice'> & { request?: string }>({
    id: 'answerLinkedRequest',
    method: 'post',
    path: '/api/link',
    summary: 'Answer the one request that a link is for',
    forLink: true,
    fields: {
      request: linkedRequest,
      output,
      choice,
    },
    result: 'LinkView',
    handle: ({ engine, grant, sent }) => answerByLink(engine, grant, sent),
  }),
  route<{ request?: string; data: Json }>({
    id: 'checkLinkedForm',
    method: 'post',
    path: '/api/link/check',
    summary: "What is wrong with the values for a link's form. Nothing is recorded",
    forLink: true,
    fields: { request: text('Needed for a follow-up: its id.'), data: formData },
    required: ['data'],
    result: 'FormCheck',
    handle: async ({ engine, grant, sent }) => ({ problems: await checkByLink(engine, grant, sent) }),
  }),
  route<PassOptions>({
    id: 'passLinkedRequest',
    method: 'post',
    path: '/api/link/pass',
    summary: 'Pass the one request that a link is for to somebody else',
    forLink: true,
    fields: {
      request: linkedRequest,
      ...passing,
    },
    required: ['to'],
    result: 'LinkView',
    handle: ({ engine, grant, sent }) => passByLink(engine, grant, sent),
  }),
];
