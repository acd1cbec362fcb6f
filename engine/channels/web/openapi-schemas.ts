import type { DecisionPage, RememberedDecision } from '../../api/decisions.ts';
import type { Published } from '../../api/parley.ts';
import type { OpenRequest, Passing, PendingStep, Run } from '../../api/run.ts';
import type { Closing } from '../../journal/request-history.ts';
import { runStatuses } from '../../runtime/operations/list.ts';
import type { Member } from '../../values/audience.ts';
import type { FormProblem } from '../../values/form-schema.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Card } from '../../values/question.ts';
import type { Inbox, InboxItem, LinkView, RequestStatus, RunStory } from './views.ts';

export const object: JsonObject = { type: 'object' };
export const described = (schema: JsonObject, description?: string): JsonObject =>
  description === undefined ? schema : { ...schema, description };
export const text = (description?: string): JsonObject => described({ type: 'string' }, description);
export const list = (items: JsonObject): JsonObject => ({ type: 'array', items });
export const reference = (name: string): JsonObject => ({ $ref: `#/components/schemas/${name}` });

/** The fields of a query that is answered a page at a time. */
export const paging = (what: string): Record<string, JsonObject> => ({
  limit: { type: 'integer', minimum: 1, maximum: 1000, description: `${what} on a page.` },
  after: text('The `next` of the page before.'),
});

const time = { type: 'string', format: 'date-time' };
const flag = { type: 'boolean' };
const kindOfParty = { enum: ['person', 'agent'] };
const count = { type: 'integer' };
const schema = { type: ['object', 'boolean'], description: 'A JSON Schema.' };
const next = text('Pass it as `after` for the next page; absent on the last.');

/** Given a type, the compiler sees to it that no field is left out. */
function shape<Of = JsonObject>(
  properties: NoInfer<{ readonly [Key in keyof Of]-?: JsonObject }>,
  ...required: NoInfer<keyof Of & string>[]
): JsonObject {
  return { type: 'object', properties: properties as JsonObject, required };
}

const runError = shape(
  { code: text(), message: text(), process: text(), element: text() },
  'code',
  'message',
);
const preconditions = list(shape({ id: text(), kind: { enum: ['stated', 'checkable'] }, text: text() }));
const card = shape<Card>(
  {
    question: text(),
    where: text(),
    context: list(text()),
    known: list(shape({ fact: text(), source: text() }, 'fact')),
    recommendation: text(),
    recommended: text("An option's id."),
    silence: text('What happens if no answer comes.'),
    ifUnsettled: text('What the asker will do if nothing is settled.'),
    other: described(
      flag,
      'Whether an answer outside the options can settle it, sent as `{ text, other: true }`.',
    ),
    moreQuestions: count,
    isFollowUp: flag,
  },
  'question',
);
export const party = shape({ kind: kindOfParty, id: text() }, 'kind');
const passing = shape<Passing>(
  { to: reference('Party'), by: reference('Party'), reason: text(), at: time },
  'to',
  'at',
);
const requestStatus = {
  request: reference('Request'),
  earlier: described(
    shape({ words: text(), data: {} }),
    'For an open follow-up: what the caller entered in the reply that it follows.',
  ),
  closed: shape<Closing>(
    {
      how: described(
        { enum: ['answered', 'declined', 'silent', 'deadline', 'withdrawn', 'failed'] },
        '`failed` means that a BPMN error ended it.',
      ),
      at: time,
      by: described(reference('Party'), 'Whose word it was. Silence has none.'),
    },
    'how',
    'at',
  ),
  sequel: shape<NonNullable<RequestStatus['sequel']>>(
    {
      kind: {
        enum: [
          'settled',
          'unsettled',
          'recorded',
          'followUp',
          'furtherQuestion',
          'pending',
          'incident',
          'stopped',
        ],
        description:
          'Only `settled` is a success. After `pending` or `incident`, ask again later. `recorded` means that the process does not say what it made of the reply, or that a group has yet to decide.',
      },
      text: text('What came of the reply or the silence, in words for the one who was asked.'),
    },
    'kind',
    'text',
  ),
  busy: described(
    flag,
    'The run is still working on what the closing set off, or a group has yet to decide.',
  ),
};

export const resultSchemas = {
  Party: party,
  Member: shape<Member>(
    {
      kind: kindOfParty,
      id: text(),
      roles: list(text()),
      isLimited: described(flag, 'The server has `roles`, so they limit what it sees and does.'),
    },
    'kind',
  ),
  Request: shape<OpenRequest>(
    {
      id: text('Call path, element and occurrence.'),
      kind: { enum: ['task', 'choice', 'timer', 'message', 'signal', 'condition'] },
      process: text(),
      element: text(),
      name: text(),
      openedAt: time,
      lane: text(),
      role: text(),
      assignee: text("A person's id, or `agent:ID`."),
      candidateUsers: list(text()),
      candidateGroups: list(text()),
      fulfilment: list(kindOfParty),
      documentation: text(),
      skills: list(text()),
      preconditions,
      callers: list(
        shape({ process: text(), processName: text(), element: text(), name: text(), lane: text() }),
      ),
      passed: described(passing, 'The last time that it was passed on.'),
      item: {},
      index: count,
      inputs: described({ type: 'object' }, "What the step's input mappings and data associations give it."),
      extensions: list(
        shape({ namespace: text(), name: text(), attributes: object, text: text(), children: list(object) }),
      ),
      data: described(object, 'With `data`, in a called process: the data that the step sees.'),
      outcomes: described(list(text()), "The output's `outcome` has to be one of these."),
      callee: text('The process whose input the output is.'),
      branches: list(
        shape(
          {
            id: text(),
            name: text(),
            target: text(),
            targetName: text('Only where the flow has no name, and its target has one.'),
            documentation: text(),
            timesChosen: { type: 'integer' },
          },
          'id',
          'name',
          'target',
        ),
      ),
      multiple: flag,
      adHoc: flag,
      facts: described(list(text()), 'A decision table makes this choice: send these as `output`.'),
      due: time,
      message: text(),
      signal: text(),
      correlationKey: text('Only a message with this key reaches the request.'),
      condition: text(),
      schema: described(schema, 'What the output must conform to.'),
      prompt: text('Set for a question: the whole message.'),
      options: list(
        shape({ id: text(), label: text(), cost: text(), hardToUndo: { type: ['string', 'boolean'] } }, 'id'),
      ),
      askedOf: reference('Party'),
      deadline: time,
      form: described(schema, "The shape of a reply's `data`."),
      card: described(card, 'The parts of the prompt, for laying it out.'),
      postTo: described(shape({ github: text(), slack: text() }), 'Where a channel is to put the question.'),
    },
    'id',
    'kind',
    'process',
    'element',
    'name',
    'openedAt',
  ),
  Run: shape<Run>(
    {
      id: text(),
      process: text(),
      processName: text(),
      subject: text('What the run is about, in one line.'),
      status: { enum: runStatuses },
      key: text(),
      startedAt: time,
      updatedAt: time,
      open: list(reference('Request')),
      pending: list(
        shape<PendingStep>({
          id: text(),
          process: text(),
          element: text(),
          name: text(),
          attempts: count,
          retryAt: time,
          error: described(runError, 'The incident that it holds.'),
          unclaimedSince: described(time, 'Set while it is due and no program is at work on it.'),
          lastError: described(runError, 'The incident that was retried, until a program takes the step up.'),
        }),
      ),
      preconditions,
      error: runError,
      end: text("The end event's id."),
      endName: text(),
      output: { description: 'The record.' },
      data: described(object, 'Only where it is asked for.'),
    },
    'id',
    'process',
    'status',
    'startedAt',
    'updatedAt',
    'open',
  ),
  Migration: shape(
    {
      run: text(),
      process: text(),
      outcome: { enum: ['migrated', 'current', 'left'] },
      reason: text('Why it was left.'),
    },
    'run',
    'process',
    'outcome',
  ),
  Decision: shape<RememberedDecision>(
    {
      id: text(),
      status: { enum: ['standing', 'replaced', 'withdrawn'] },
      scope: text(),
      questionId: text(),
      question: text(),
      answer: text('In words. The record has the value.'),
      answeredBy: reference('Party'),
      at: time,
      run: text('The run in which it was answered, which may have been pruned since.'),
      record: object,
      withdrawn: shape({ at: time, by: reference('Party'), reason: text() }, 'at'),
    },
    'id',
    'status',
    'scope',
    'questionId',
    'question',
    'answer',
    'answeredBy',
    'at',
    'run',
    'record',
  ),
  DecisionPage: shape<DecisionPage>({ decisions: list(reference('Decision')), next }, 'decisions'),
  Published: shape<Published>(
    {
      reached: described(list(text()), 'The runs that were waiting for it.'),
      started: described(list(text()), 'The runs that it started.'),
      keptUntil: described(time, 'Set if nothing waits for the message yet.'),
    },
    'reached',
    'started',
  ),
  RunPage: shape({ runs: list(reference('Run')), next }, 'runs'),
  Processes: shape(
    {
      processes: list(
        shape({ id: text(), name: text(), entry: flag, calls: list(text()), input: schema }, 'id', 'name'),
      ),
    },
    'processes',
  ),
  Inbox: shape<Inbox>(
    {
      items: list(
        shape<InboxItem>(
          {
            run: text(),
            processName: text(),
            subject: text("The run's, unless the request's title says the same."),
            request: reference('Request'),
            more: described(count, "How many more of this run's requests are left out."),
          },
          'run',
          'processName',
          'request',
        ),
      ),
      total: described(count, 'With `count`: the requests on this page and those after it.'),
      isTotalPartial: described(flag, '`total` stops 500 runs after this page, and there are more.'),
      next,
    },
    'items',
  ),
  Journal: shape(
    { entries: list(shape({ seq: count, at: time, type: text() }, 'seq', 'at', 'type')) },
    'entries',
  ),
  Story: shape<RunStory>(
    {
      pictures: list(shape({ process: text(), name: text(), xml: text(), parts: list(object) })),
      places: list(
        shape({ process: text(), path: text(), element: text(), state: { enum: ['waiting', 'fault'] } }),
      ),
      instances: list(
        shape({ process: text(), path: text(), caller: object, passed: list(text()), reached: list(text()) }),
      ),
      faults: list(shape({ request: text(), step: text(), error: runError, retriedAt: time })),
      lines: list(shape({ seq: count, at: time, type: text(), text: text(), minor: flag })),
      exchange: list(shape({ kind: text(), at: time, heading: text(), text: text() })),
      allowed: described(list({ enum: ['retry', 'cancel'] }), 'What the caller may do to the run now.'),
      earlier: shape({ lines: count, turns: count }),
    },
    'pictures',
    'places',
    'lines',
    'exchange',
  ),
  Standing: shape<RequestStatus>({ ...requestStatus, followUp: reference('Request') }),
  LinkView: shape<LinkView>(
    {
      ...requestStatus,
      by: reference('Party'),
      expires: time,
      subject: text("The run's title or key, for a task or a choice."),
      hasFurtherQuestion: flag,
      passed: described(passing, 'Somebody else has the request now.'),
    },
    'by',
    'expires',
  ),
  FormCheck: shape(
    { problems: list(shape<FormProblem>({ path: list(text()), text: text() }, 'path', 'text')) },
    'problems',
  ),
  Failure: shape(
    {
      error: shape(
        {
          code: text(),
          message: text(),
          reason: text('For a refused answer: the message without its place in the diagram.'),
        },
        'code',
        'message',
      ),
    },
    'error',
  ),
};

export type ResultName = keyof typeof resultSchemas;
