// One discussion in a new process. Its steps are trivial, so that it does not pay for loading Parley's.
import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { input } from '../discussions.js';
import { fromList, graphOf } from './langgraph-graph.js';

const schema = JSON.parse(
  readFileSync(new URL('../../../schemas/harness-record.schema.json', import.meta.url), 'utf8'),
);
const conforms = addFormats(new Ajv({ strict: false, meta: false, validateSchema: false })).compile(schema);

const steps = {
  GW_Determined: () => ({ choice: 'yes' }),
  GW_WhatCameBack: ({ reply }) => ({
    choice: input.candidates.includes(reply.text) ? 'settles it' : 'unclear',
  }),
  GW_WhichQuestion: () => ({ choice: "the caller's" }),
  End_Answered: ({ reply, exchange }) => ({
    outcome: 'settled',
    harness: reply.text,
    determinedBy: 'asked',
    answeredBy: input.askedOf,
    exchange,
  }),
};
const received = (data, reply) => ({
  ...data,
  reply,
  exchange: [...(data.exchange ?? []), { asked: 'Which harness?', answered: reply.text }],
});

const graph = graphOf({ stepFor: (id) => steps[id] ?? (() => ({})), received }, fromList).compile();
const { record } = await graph.invoke(
  { data: input },
  { configurable: { replies: JSON.parse(process.argv[2]) } },
);
if (!conforms(record)) throw new Error('the record does not conform');
console.log(JSON.stringify(record));
