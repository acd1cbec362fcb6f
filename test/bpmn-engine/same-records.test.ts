import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { both, harness, id, pick, withDefault } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { call, outputOf, own } from './execute.ts';

const late = Symbol('after the deadline');
const free = { question: 'What shall ${environment.output} be called?', askedOf: { kind: 'agent', id: 'a' } };

const inputs = fc
  .tuple(
    fc.constantFrom(pick, withDefault, harness, both, free),
    fc.record(
      {
        why: fc.constant('It blocks the release.'),
        undetermined: fc.subarray(['context', 'role', 'process'], { maxLength: 1 }),
        moreQuestions: fc.integer({ min: 0, max: 2 }),
      },
      { requiredKeys: [] },
    ),
  )
  .map(([question, extra]) => ({ ...question, ...extra, deadline: 'PT1H' }));

const replies = fc.oneof(
  fc.constantFrom('1', '2', 'yes', 'no', 'either', 'SQLite please', 'not bootstrap', 'you decide', '${true}'),
  fc.constantFrom(null, late, { declined: true }, { text: 'MySQL', other: true }, { answer: 'malformed' }),
  fc.string(),
);

const rulings = fc.constantFrom(
  'settles it',
  'unclear',
  'declined',
  'no answer',
  'no such flow',
  { choice: 'settles it', output: { answer: 'pg', harness: 'bootstrap' }, reason: 'a guess' },
  new Error('the model is down'),
);

const cases = fc.record({
  input: inputs,
  replies: fc.array(replies, { minLength: 1, maxLength: 4 }),
  rulings: fc.option(fc.array(rulings, { minLength: 1, maxLength: 3 }), { freq: 2 }),
  allowsDefault: fc.option(fc.constantFrom('yes', 'no'), { freq: 2 }),
  isCalled: fc.boolean(),
});
type Case = typeof cases extends fc.Arbitrary<infer Value> ? Value : never;

const lane = '<laneSet><lane id="l" name="Release  agent"><flowNodeRef>Ask</flowNodeRef></lane></laneSet>';
const caller = definitions(own(lane, call('Ask'), flows('s>Ask>e')));

/** The same world for each engine. Once the replies run out, there is silence. */
function worldOf({ replies, rulings, allowsDefault }: Case) {
  const clock = manualClock();
  const seen = { prompts: [] as unknown[], notes: [] as string[], judged: [] as unknown[] };
  const GW_WhatCameBack = async ({ data }) => {
    const ruling = rulings![(seen.judged.push(data) - 1) % rulings!.length]!;
    if (ruling instanceof Error) throw ruling;
    return ruling;
  };
  const judges = {
    [id]: {
      ...(rulings && { GW_WhatCameBack }),
      ...(allowsDefault && { GW_DefaultAllowed: () => allowsDefault }),
    },
  };
  function reply({ prompt, options, card, deadline }: any): any {
    const next = replies[seen.prompts.push({ prompt, options, card, deadline }) - 1] ?? null;
    clock.advance(next === late ? 3_600_000 : 1_000);
    return next;
  }
  return { options: { clock, judges }, seen, reply };
}

async function onParley(given: Case, diagrams: string[]) {
  const { options, seen, reply } = worldOf(given);
  const parley = await parleyWith({ ...options, diagrams });
  try {
    let run = await parley.start(given.isCalled ? 'main' : id, { input: given.input });
    while (run.status === 'waiting') {
      const next = reply(run.open[0]);
      run = await (next === late ? parley.next(run.id) : parley.answer(run.id, next));
    }
    for (const entry of await parley.journal(run.id))
      if (entry.type === 'notified') seen.notes.push(entry.text);
    if (run.error) return { seen, code: run.error.code };
    return { seen, result: given.isCalled ? (run.output as any).Ask : run.output };
  } catch (error) {
    return { seen, code: (error as any).code };
  }
}

async function onBpmnEngine(given: Case) {
  const { options, seen, reply } = worldOf(given);
  const ask = (request: unknown) => {
    const next = reply(request);
    return next === late ? '1' : next;
  };
  const listener = new EventEmitter().on('activity.notify', ({ content }) => seen.notes.push(content.text));
  const source = given.isCalled ? caller : undefined;
  return outputOf({ ...options, source, input: given.input, ask }, {}, listener).then(
    (output) => ({ seen, result: given.isCalled ? output.Ask : output }),
    ({ code }) => ({ seen, code }),
  );
}

test("bpmn-engine and Parley's runtime put the same questions and write the same records", async () => {
  const diagrams = [scratch({ 'caller.bpmn': caller })];
  const endings = new Set<string>();
  await fc.assert(
    fc.asyncProperty(cases, async (given) => {
      const expected = await onParley(given, diagrams);
      expect(await onBpmnEngine(given)).toEqual(expected);
      endings.add(expected.code ?? expected.result.end ?? 'a record');
    }),
    { seed: 16, numRuns: 80 },
  );
  expect([...endings].sort()).toEqual([
    'End_Answered',
    'End_Defaulted',
    'End_Unsettled',
    'HANDLER_FAILED',
    'INVALID_CHOICE',
    'INVALID_OUTPUT',
    'a record',
  ]);
});
