// Some clients check a refusal against the tool's schema too, so each allows `error` and requires nothing.

import type { JsonObject } from '../../values/json.ts';

const string = { type: 'string' };
const described = (type: string, description: string): JsonObject => ({ type, description });
const record = (properties: JsonObject): JsonObject => ({ type: 'object', properties });
const list = (items: JsonObject, description: string): JsonObject => ({ type: 'array', items, description });

const error = { ...record({ code: string, message: string }), description: 'Why the call was refused.' };
const run = { instance: string, process: string, subject: string, status: string };
const step = { node: string, request: string, name: string };

const report = {
  ...run,
  open: list(
    record({ ...step, kind: string, lane: string, prompt: string }),
    'What can be done now, each with any `documentation`, `skills` or `branches`.',
  ),
  moreOpen: described('integer', 'How many `open` leaves out.'),
  pending: list(record(step), "Steps in a handler's hands."),
  returned: list(record({ node: string, end: string, output: {} }), 'The calls that have come back.'),
  receipts: list(record({ request: string, kind: string, tellThePerson: string }), 'What came of replies.'),
  notes: list(string, 'What to tell the person.'),
  decisions: list(record({ node: string, outputs: {} }), "All the outputs of a gateway's decision."),
  earlierNotes: list(record({ node: string, note: string }), 'The notes of earlier steps.'),
  olderNotes: described('integer', 'How many `earlierNotes` leaves out.'),
  metadata: described('object', "The instance's `bean` and `plan`."),
  data: described('object', "The instance's data, if asked for."),
  starts: list(record({ id: string, name: string }), 'Nothing has started: pass one as startAt.'),
  end: described('string', 'The end event that was reached.'),
  output: { description: 'The result, once it has ended.' },
  incident: described('object', 'Why it is held up or has failed.'),
  hint: described('string', 'What to do next.'),
  remarks: list(string, 'Why a picker left its question open.'),
  error,
};

export const runResult = record(report);

export const gateResult = record({
  allowed: { type: 'boolean' },
  advisory: { type: 'boolean' },
  reason: string,
  ...report,
});

export const listResult = record({
  processes: list(
    record({
      process: string,
      stem: string,
      name: string,
      documentation: string,
      file: string,
      error: string,
    }),
    'What can be started, and the files that cannot be read.',
  ),
  instances: list(record(run), 'The latest that are not finished.'),
  store: described('string', 'Where the instances are kept.'),
  error,
});
