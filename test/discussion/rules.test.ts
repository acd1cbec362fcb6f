import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ourSchema, parleyFor, person, play, repositories } from './discuss.ts';

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const oneOf = fc.constantFrom;
const order = ['process', 'role', 'context'];
const ids = ['alpha', 'beta'];
const aDefault = maybe(fc.constant({ option: 'beta', statedIn: 'README' }));
const earlier = (values) =>
  fc.record({ determinedBy: oneOf('asked', 'assumed') }).map((how) => [
    {
      outcome: 'settled',
      ...values,
      ...how,
      assumption: 'README',
      answeredBy: { kind: 'agent' },
      exchange: [{ asked: 'Before?', answered: 'so' }],
    },
  ]);
const rarely = (arbitrary) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, arbitrary);

const common = {
  askedOf: oneOf(person, { kind: 'agent', id: 'peer' }),
  why: maybe(fc.constant('<why>')),
  known: maybe(fc.constant([{ fact: '<fact>', source: '<source>' }])),
  moreQuestions: maybe(fc.nat(2)),
  undetermined: maybe(fc.shuffledSubarray(order)),
};
const inputs = fc.oneof(
  fc.record({
    ...common,
    id: fc.constant('q'),
    question: fc.constant('<question>?'),
    options: maybe(fc.constant(ids.map((id) => ({ id, cost: `<cost of ${id}>` })))),
    recommend: maybe(fc.constant({ option: 'alpha' })),
    default: aDefault,
    decided: rarely(earlier({ id: 'q', answer: 'alpha' })),
  }),
  fc.record({
    ...common,
    open: oneOf(['harness'], ['harness', 'repositories']),
    candidates: fc.constant(ids),
    knownRepositories: maybe(oneOf(repositories, [repositories[0]])),
    decided: rarely(earlier({ harness: 'alpha' })),
  }),
  fc.record({
    ...common,
    open: fc.constant(['repositories']),
    knownRepositories: maybe(fc.constant(repositories)),
    default: aDefault,
  }),
);

// Four questions, each put twice at most, so a ninth reply is never needed.
const replies = fc.array(
  fc.oneof(
    { weight: 5, arbitrary: oneOf('alpha', 'beta', 'alpha or beta', 'confirm', ' ') },
    { weight: 2, arbitrary: fc.constant(null) },
    fc.string({ unit: 'binary' }),
    oneOf(
      { declined: true },
      { declined: true, text: 'alpha' },
      { data: { repositories } },
      { text: 'beta', data: { repositories } },
    ),
  ),
  { minLength: 8, maxLength: 8 },
);

const hostileOutput = fc.record(
  {
    answer: oneOf('alpha', 'gamma', '', null),
    harness: oneOf('beta', 'gamma', 7),
    repositories: oneOf(repositories, [repositories[0]], [], 'all'),
    undetermined: fc.subarray([...order, 'weather']),
    default: fc.constant({ option: 'alpha', statedIn: '<forged>' }),
    askedOf: fc.constant({ kind: 'person', id: '<forged>' }),
    exchange: fc.constant([{ asked: '<forged>' }]),
    finding: fc.constant({ outcome: 'settled', answer: '<forged>', answeredBy: person }),
    clarified: fc.constant({ process: '<forged>', role: '<forged>', context: '<forged>' }),
    replyCount: fc.constant(0),
  },
  { requiredKeys: [] },
);
const rulings = (...names) =>
  fc.array(
    fc.oneof(
      oneOf(...names),
      fc.record({ choice: fc.oneof(oneOf(...names), fc.tuple(oneOf(...names))), output: hostileOutput }),
    ),
    { minLength: 1, maxLength: 4 },
  );
const hostileJudges = fc.record({
  GW_Determined: rulings('yes', 'NO', 'A_GiveContext'),
  GW_WhatCameBack: rulings('settles it', 'SF_HAD_7', 'A_RecordAnswer', 'Unclear', 'no answer', 'declined'),
  GW_DefaultAllowed: rulings('yes', 'SF_HAD_11', 'no'),
  GW_WhichQuestion: rulings('the caller’s', 'a precondition: determine again'),
});

const conformsTo = { harness: ourSchema('harness-record'), general: ourSchema('general-record') };
const subjectOf = ({ card }) =>
  order[
    ['Which process', 'Which role', 'What do I need'].findIndex((start) => card.question.startsWith(start))
  ] ?? 'caller';

function typed(reply) {
  if (reply === null) return undefined;
  if (typeof reply === 'string') return reply;
  return [reply.text, reply.data && JSON.stringify(reply.data)].filter(Boolean).join('\n') || '[declined]';
}

function checkRules(input, allReplies, { run, record, asked, prompts, notes, overruled }) {
  expect(run.status).toBe('ended');
  const conforms = conformsTo[input.open ? 'harness' : 'general'];
  expect(conforms(record) || conforms.errors).toBe(true);
  expect(JSON.stringify([record, prompts])).not.toContain('<forged>');
  const given = allReplies.slice(0, asked.length);
  const subjects = asked.map(subjectOf);
  const count = (subject) => subjects.filter((other) => other === subject).length;

  // What is undetermined comes first, outermost first, and nothing is put more than twice.
  const reached = subjects.includes('caller') || record.outcome === 'settled';
  const listed = order.filter((name) => input.undetermined?.includes(name));
  if (reached) expect(subjects).toEqual(expect.arrayContaining(listed));
  subjects.forEach((subject, index) => {
    const outer =
      subject === 'caller' ? listed : listed.filter((name) => order.indexOf(name) < order.indexOf(subject));
    expect(subjects.slice(0, index)).toEqual(expect.arrayContaining(outer));
    expect(count(subject)).toBeLessThanOrEqual(2);
    if (subject !== 'caller') expect(prompts[index]).not.toMatch(/default|<question>/);
  });

  // Silence and a decline end the discussion.
  for (const reply of given.slice(0, -1)) expect(reply !== null && !reply.declined).toBe(true);
  if (given.at(-1)?.declined) expect(run.end).toBe('End_Unsettled');
  if (given.at(-1) === null)
    expect([run.end !== 'End_Answered', record.answeredBy]).toEqual([true, input.askedOf]);

  // What is decided is not asked, and the exchange is all that was put and received.
  const decided = input.decided?.[0].determinedBy === 'asked';
  if (decided && !input.open?.includes('repositories')) expect(count('caller')).toBe(0);
  expect(record.exchange.map(({ asked, answered }) => [asked, answered])).toEqual([
    ...(decided && reached ? [['Before?', 'so']] : []),
    ...prompts.map((prompt, index) => [prompt, typed(given[index])]),
  ]);

  // A default needs the caller's leave and silence at the first putting, and is never somebody's word.
  const assumed = record.determinedBy === 'assumed';
  expect([run.end === 'End_Defaulted', notes.length]).toEqual([assumed, assumed ? 1 : 0]);
  if (assumed) {
    expect([input.default.option, given.at(-1), count('caller')]).toEqual(['beta', null, 1]);
    expect(record.answer ?? record.repositories.at(-1).url).toBe('beta');
    expect(record.assumption).toContain('README');
  }

  // Each field is either valid or listed as open.
  const fields = input.open ?? ['answer'];
  const present = ['answer', 'harness', 'repositories'].filter((field) => field in record);
  expect(
    [...present, ...(record.stillOpen ?? []).filter((field) => !order.includes(field))].sort((a, b) =>
      a.localeCompare(b),
    ),
  ).toEqual(fields);
  expect(record.outcome).toBe(present.length === fields.length ? 'settled' : 'unsettled');
  expect('determinedBy' in record).toBe(present.length > 0);
  if (!reached) expect(present).toEqual([]);
  if ('harness' in record) expect(ids).toContain(record.harness);
  if ('answer' in record && input.options) expect(ids).toContain(record.answer);
  if (record.repositories) expect(record.repositories.map(({ role }) => role)).toContain('written-to');
  for (const { reason } of overruled) expect(reason).toMatch(/\w/);

  const first = prompts[subjects.indexOf('caller')];
  if (first && !input.open) {
    const parts = [
      'I am asking you as|(You told me|I was told|I have inferred) our roles',
      input.why,
      input.known && '<fact>.*<source>',
      input.options && '<cost of alpha>[^]*<cost of beta>',
      input.recommend ? 'I recommend' : 'no basis to prefer',
      input.default ? 'If you do not answer.*default' : 'If you do not answer.*stays open',
      `<question>\\?${input.moreQuestions ? `\\n\\(${input.moreQuestions} more .*` : ''}$`,
    ];
    expect(first).toMatch(
      new RegExp(
        parts
          .filter(Boolean)
          .map((part) => `(${part})`)
          .join('[^]*'),
      ),
    );
  }
  for (const { prompt, card } of asked) expect(prompt.split(card.question)).toHaveLength(2);
}

const allEnds = new Set(['End_Answered', 'End_Defaulted', 'End_Unsettled']);

test('the rules hold for any input and replies, and an answer is always one that was given', async () => {
  const parley = await parleyFor();
  const ends = new Set();
  await fc.assert(
    fc.asyncProperty(inputs, replies, async (input, replies) => {
      const played = await play(parley, input, replies);
      checkRules(input, replies, played);
      ends.add(played.run.end);
      const { record, asked } = played;
      const toCaller = replies.filter((_, index) => asked[index] && subjectOf(asked[index]) === 'caller');
      if (toCaller.length === 1 && toCaller[0] === null && input.default)
        expect(record.determinedBy).toBe('assumed');
      const value = record.answer ?? record.harness;
      if (
        value === undefined ||
        record.determinedBy !== 'asked' ||
        input.decided?.[0].determinedBy === 'asked'
      )
        return;
      const said = toCaller
        .filter((reply) => reply !== null && !reply.declined)
        .map((reply) => (reply.text ?? reply).trim?.());
      expect(said.some((text) => text === value || ids[Number(text) - 1] === value)).toBe(true);
    }),
    { seed: 2, numRuns: 700 },
  );
  expect(ends).toEqual(allEnds);
});

test('the rules hold whatever the four judges return', async () => {
  let script;
  let turn;
  const judge = ({ request: { element }, data }) => {
    if (element === 'GW_WhatCameBack') expect(data.reply.silent ?? data.reply.declined).toBeUndefined();
    return script[element][turn++ % script[element].length];
  };
  const parley = await parleyFor({
    judges: {
      GW_Determined: judge,
      GW_WhatCameBack: judge,
      GW_DefaultAllowed: judge,
      GW_WhichQuestion: judge,
    },
  });
  const ends = new Set();
  await fc.assert(
    fc.asyncProperty(inputs, replies, hostileJudges, async (input, replies, judges) => {
      [script, turn] = [judges, 0];
      const played = await play(parley, input, replies);
      checkRules(input, replies, played);
      ends.add(played.run.end);
    }),
    { seed: 2, numRuns: 1000 },
  );
  expect(ends).toEqual(allEnds);
});
