// The replies and their right values are model-written.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { both, discuss, harness, parleyFor, person, play, repositories } from './discuss.ts';

const ask = (question: string, more = {}) => ({ question, askedOf: person, ...more });
const ids = (...names: string[]) => ({ options: names.map((id) => ({ id })) });
const where = ask('Where should I deploy the build?', {
  options: [
    { id: 'staging', label: 'The staging cluster' },
    { id: 'production', label: 'Production (EU)' },
    { id: 'staging-copy' },
  ],
  recommend: { option: 'production' },
});
const mayI = ask('May I merge the pull request?', ids('yes', 'no'));
const workers = ask('How many workers should I start?', { schema: { type: 'integer', minimum: 1 } });
const name = ask('What should the release be called?');

/** What the first reply comes to: an answer, or the follow-up's last line, or `declined`. */
async function outcomesOf(input, replies) {
  const parley = await parleyFor();
  const outcomes = [];
  for (const reply of replies) {
    const { record, asked } = await play(parley, input, [reply]);
    const [, readBack] = /Did you mean (.*)\?$/.exec(asked[1]?.card.question) ?? [];
    const answer = record?.answer ?? record?.harness ?? record?.repositories;
    outcomes.push([reply, record ? (answer ?? 'declined') : readBack ? `maybe ${readBack}` : 'unclear']);
  }
  return outcomes;
}
const each = (text: string) => text.split(/\s*\|\s*/);
const table = (input, rows: [unknown, string][]) =>
  test.for(rows)('%j', async ([outcome, replies]) => {
    expect(await outcomesOf(input, each(replies))).toEqual(each(replies).map((reply) => [reply, outcome]));
  });

describe('an option', () =>
  table(where, [
    [
      'production',
      `Production, please | let's go with production | I'd prefer production. Thanks! | deploy it to production
      | the second one | option 2 | #2 please | number two | go with 2 | second | what you recommend | _production_
      | your suggestion is fine | Use the recommended option | production, not staging | ~~staging~~ production
      | 2. Production (EU) | ok, production it is | I think production would be best | PRODUCTION 👍`,
    ],
    ['staging', 'the staging cluster please | I meant staging | the first option | not production, staging'],
    ['staging-copy', 'staging copy | use the staging-copy | the last one'],
    [
      'maybe "Production (EU)"',
      'prodution | prod | maybe production | the boss wants production | jamais production | how about production?',
    ],
    [
      'unclear',
      `not production | don't use production | production is too risky | avoid production | production?
      | production once QA signs off | production unless it is Friday | is production up | staging or production
      | staging and production | production, no, staging | production 👎 | everything except production | yes
      | give me a second | I need 2 days | one moment | the fourth one | you pick | I don't know, production?
      | not your recommendation | ~~production~~ | what is production | I'm out of the office, ask production`,
    ],
    ['declined', "I'd rather not say | No comment. | Sorry, that is not my call"],
  ]));

/** No reply settles, though some may be read back. */
const settlesNothing = (rows: [string, object, string][]) =>
  test.for(rows)('%s', async ([question, more, replies]) => {
    const outcomes = await outcomesOf(ask(question, more), each(replies));
    expect(outcomes.filter(([, outcome]) => !/^(unclear$|maybe )/.test(outcome))).toEqual([]);
  });
const yesNo = ids('yes', 'no');
const integer = { schema: { type: 'integer' } };

describe('words that only look like an answer', () => {
  describe('an everyday word that is also an option', () =>
    settlesNothing([
      [
        'When should I run it?',
        ids('now', 'later'),
        "fine for now | I get it now | I'll do it later | I'll pick later | thanks, later!",
      ],
      ['Which tests?', ids('all', 'none', 'changed'), "that's all | thanks all | all fine | it changed"],
      ['Which design?', ids('a', 'b'), 'pick a design | give me a choice'],
      ['Which file?', ids('old', 'new', 'both'), "both are fine | it's old | very old | I'm new"],
      ['Stop or continue?', ids('stop', 'continue'), 'stop, go ahead'],
    ]));

  describe('an option in another role', () =>
    settlesNothing([
      [
        'Which database should I drop?',
        ids('test', 'live'),
        'I need live | live is fine | we still use live | 2 is fine',
      ],
      [
        'Where should I deploy?',
        ids('test', 'live'),
        "from test | I am on test | I'll deploy to live | live and",
      ],
      ['Which account should I pay from?', ids('current', 'savings'), 'to savings'],
      ['Should I delete, archive or leave the files?', ids('archive', 'delete'), 'leave the archive'],
      [
        'Which plan?',
        { ...ids('basic', 'pro'), recommend: { option: 'pro' } },
        'give me your recommendation | I need your advice',
      ],
      ['Release it?', ids('approve', 'reject'), 'I need to approve it | I will approve it'],
    ]));

  describe('a yes or a no to something else', () =>
    settlesNothing([
      [
        'May I delete the branch?',
        yesNo,
        `I didn't get that | I don't get it | ok I'll do it | yes, and | ok so | nice try | oh great | please confirm
        | yes, delete that repo | ok, find it | no, you should delete it | no it's fine to delete | no, I agree | no change`,
      ],
      ['Did the tests fail?', yesNo, "all good | it works | that's not right"],
      ['Do you want to change anything?', yesNo, 'looks good | lgtm'],
      ['Would you like a receipt?', yesNo, "that's ok, thanks | it's fine"],
      ['Should I merge it, or do you want to review it?', yesNo, 'review it | go ahead'],
      ['Should I copy staging to production?', yesNo, 'yes, copy production to staging'],
      ['Should I book the flight?', yesNo, 'yes, book a hotel | yes, get a refund | make it 4'],
    ]));

  describe('a number of something else', () =>
    settlesNothing([
      ['How many rooms?', integer, '4 people | a room for 2 | room 4 | there are 3 | one of them'],
      ['How many people is the table for?', integer, '4 tables | table 4 | 4 with me | just me and 4'],
      ['How many do you want?', integer, 'two dozen | 3 billion | 5 tops | 2 already'],
      ['How many minutes should it wait?', integer, "give me 5 minutes | I'll be 5 minutes | give me 10"],
      ['What is the budget in euros?', integer, '4 people | for 4'],
    ]));
});

describe('an option in few words', () => {
  table(ask('Which tests should I run?', ids('all', 'none', 'skip')), [
    ['all', 'all of them | run all tests | all the tests, please | all is fine'],
    ['skip', 'just skip it | go with skip'],
  ]);
  table(ask('Release it?', ids('approve', 'reject')), [
    ['approve', 'Approved | I approve | approve it please'],
    ['reject', 'rejected, thanks'],
  ]);
  table(ask('Which database should I drop?', ids('test', 'live')), [
    ['test', 'drop test | the test database | go with 1'],
  ]);
});

describe('yes or no', () => {
  table(mayI, [
    [
      'yes',
      `Yeah | ok | +1 | Sure thing! | yes, merge it | merge it | go for it | That's fine with me | sounds good, thanks
      | Yes, please merge the pull request. | looks good to me | ✅ | of course | I approve`,
    ],
    [
      'no',
      `Nah | please don't | don't merge it | not yet | Absolutely not. | 👎 | No, it still fails on Windows
      | No I want to review it | That's not right | no, maybe later`,
    ],
    [
      'unclear',
      `yes if it is green | yes, but squash it | yes, merge the other one | yes? | yeah right | sure, tomorrow | ok so what
      | yes, close it | I can't say yes | ok I will look | good question | no problem | no worries, go ahead | No, go ahead
      | no, I mean yes | no, unless it is urgent | No, I don't mind | no, I don't know | no one told me | no, ask the lead
      | no lo sé | no, claro que sí | ja, aber später | the lead said yes | is it ok | not sure | make it 2 | yes...`,
    ],
  ]);

  describe('to a question that proposes to stop', () =>
    table(ask('Should I cancel the deploy?', ids('yes', 'no')), [
      ['yes', 'yes please | yep, cancel it'],
      ['no', 'no thanks'],
      ['unclear', "go ahead | looks good | don't do it | no, cancel it"],
    ]));

  describe('to a check of details', () =>
    table(ask('A table for 2 at 7 pm. Is that correct?', yesNo), [
      ['yes', "that's what I want | yes, book it | please do so"],
      [
        'no',
        "make it 5 | Could you change the time to 9? | Sorry, I need six seats | book the terrace instead | I don't think so",
      ],
      [
        'unclear',
        'make it two | make it 5 if you can | make it 5, no, leave it | I need one table | change it to whatever',
      ],
    ]));

  describe('to an offer, or a question about trouble', () => {
    table(ask('Would you like a receipt?', yesNo), [
      ['no', "no, it's fine | not today, perhaps another time"],
    ]);
    table(ask('Did the tests fail?', yesNo), [['no', 'no | no, they passed']]);
    table(ask('Shall I fix the failing test?', yesNo), [['yes', 'go ahead']]);
  });

  describe('where the labels say which is which', () =>
    table(
      ask('Ship?', {
        options: [
          { id: 'ship', label: 'Yes, ship it' },
          { id: 'hold', label: 'No, hold it' },
        ],
      }),
      [
        ['ship', 'yes | yep | yes ship it | ship please'],
        ['hold', 'no | nope | no, hold'],
        ['unclear', 'yes, hold | no, ship'],
      ],
    ));

  test('keeps its meaning in the follow-up', async () => {
    const { record, prompts } = await discuss(mayI, ['no, das geht nicht', 'yes']);
    expect(prompts[1]).toContain('seems to mean "no"');
    expect(prompts[1]).toContain('A yes or a no will answer the question itself');
    expect(prompts[1]).not.toContain('Did you mean');
    expect(record.answer).toBe('yes');
  });
});

describe('a number', () =>
  table(workers, [
    [
      4,
      "4 | four | 4 workers | start four, please | I'd like just 4 | four should be enough | 4, not 5 | ４",
    ],
    [21, 'twenty-one | twenty one'],
    [1205, '1,205 | one thousand two hundred and five'],
    ['maybe 4', 'about 4 | maybe four | 4 threads | staging has 4'],
    [
      'unclear',
      `4 or 5 | 4-5 | not 4 | up to 4 | 4 more | at most four | 4? | 4 if it is cheap | 0 | -4 | 4.5 | 4,5 | many
      | one sec | which one | no one can say | 99999999999999999999`,
    ],
  ]));

describe('other single values', () => {
  describe('a boolean', () =>
    table(ask('Should it be public?', { schema: { type: 'boolean' } }), [
      [true, 'yes | true | Yep, thanks'],
      [false, 'no | FALSE | no way'],
      ['unclear', 'maybe | 1 | yes and no'],
    ]));

  describe('an enum', () =>
    table(
      ask('Which size?', {
        schema: {
          oneOf: [
            { const: 's', title: 'Small' },
            { const: 'l', title: 'Large' },
          ],
        },
      }),
      [
        ['l', 'l | large | make it large, please'],
        ['unclear', 'not large | medium | 2'],
      ],
    ));

  describe('a date', () =>
    table(ask('When is the launch?', { schema: { type: 'string', format: 'date' } }), [
      [
        '2030-03-25',
        '2030-03-25 | 25 March 2030 | on March 25th, 2030 please | the 25th of Mar 2030 | 25/03/2030 | 3/25/2030',
      ],
      ['maybe "2030-03-25"', 'March 25'],
      ['maybe "2030-01-02"', 'tomorrow'],
      ['unclear', '03/04/2030 | 30 February 2030 | before 2030-03-25 | not 25 March 2030 | soon'],
    ]));

  describe('text with a format', () =>
    table(ask('Whom should I write to?', { schema: { type: 'string', format: 'email' } }), [
      ['ops@example.org', 'ops@example.org'],
      ['unclear', 'the ops team'],
    ]));

  describe('the one field of a form', () =>
    table(ask('How many?', { schema: { type: 'object', properties: { count: { type: 'integer' } } } }), [
      ['maybe {"count":4}', 'four'],
    ]));

  test('words beside a form count where they disagree', async () => {
    const replies = ['sorry', 'four', 'five', 'if it is cheap'].map((text) => ({ text, data: 4 }));
    expect((await outcomesOf(workers, replies)).map(([, outcome]) => outcome)).toEqual([
      4,
      4,
      'unclear',
      'maybe 4',
    ]);
  });
});

describe('free text', () => {
  test('is kept as it was typed', async () => {
    const replies =
      each(`Aurora | none | Maybe Aurora | How about Aurora? | Can you call it Aurora? | When Doves Cry
      | Aurora, but I'm not sure | Aurora. Is that taken? | Repeat Offender | 🦉 | 北極光 | 2.0 | ${'Why? '.repeat(500)}x`);
    expect(await outcomesOf(name, replies)).toEqual(replies.map((reply) => [reply, reply]));
  });

  table(name, [
    [
      'unclear',
      `I don't know | no clue, sorry | Nobody knows | not sure what it should be called | dunno | hmm | ok | yes | ... | ??
      | what do you mean? | Which names are taken? | say that again | could be either | up to you | let me think
      | I'll look tonight | let me ask my boss | give me 5 minutes | I forgot | lol | 👍
      | hang on | I'll get back to you | Automatic reply: I am on leave until May. For releases, write to the team.`,
    ],
    ['declined', "I won't answer that | I prefer not to say | I decline"],
    ['maybe "no idea, I am new"', 'no idea, I am new'],
    ['maybe "pass"', 'pass'],
    ['Who knows?', '"Who knows?"'],
  ]);

  table(ask('When can you review it?'), [[`maybe "I'll look tonight"`, "I'll look tonight"]]);

  test('may be yes or no where the question can be answered so', async () => {
    expect((await discuss(ask('Is there anything else?'), ['no'])).record.answer).toBe('no');
  });

  test('does not determine a precondition if it answers nothing', async () => {
    const { record } = await discuss({ ...where, undetermined: ['process'] }, ['no idea', 'what?']);
    expect(record.stillOpen).toEqual(['process', 'answer']);
  });
});

describe('repositories', () => {
  const [a, b] = ['https://example.org/A.git', 'git@example.org:team/b.git'];
  const input = { open: ['repositories'], askedOf: person };
  table(input, [
    [
      [
        { url: a, role: 'read-from' },
        { url: b, role: 'written-to' },
      ],
      `Read from ${a} and write to ${b}. | source: <${a}>\ntarget: ${b} | - ${a} (read-from)\n- ${b} (written-to)`,
    ],
    [
      [
        { url: './site', role: 'read-from' },
        { url: './site', role: 'written-to' },
      ],
      'read from and write to ./site',
    ],
    [
      'unclear',
      `${a} | ${a}, ${b} | read from ${a} | read from ${a}, ${b} | do not write to ${b} | if it builds, write to ${b}
      | I can write to ${b} | write to him/her | write to 1/2`,
    ],
  ]);

  test('come with the harness in one reply', async () => {
    const { record } = await discuss(both, [`use cat harness, read from ${a}, write to ${b}`]);
    expect(record).toMatchObject({ harness: 'cat-harness', repositories: [{ url: a }, { url: b }] });
  });

  test('that only correct where to write are read back with the rest', async () => {
    const { record, prompts } = await discuss({ ...both, ...input }, [`no, write to ${b}`, 'yes']);
    expect(prompts[1]).toContain(`Did you mean read from "git.example/source", write to "${b}"?`);
    expect(record.repositories).toEqual([repositories[0], { url: b, role: 'written-to' }]);
  });
});

describe('a harness', () => {
  table(harness, [
    ['cat-harness', 'cat-harness, please | set up the cat harness'],
    ['maybe the harness "cat-harness"', 'cat-harnes | cat'],
    ['maybe the harness "Owl-harness"', 'Owl-harness | use Owl-harness please'],
    ['unclear', 'not bootstrap | the usual one | whichever'],
  ]);

  describe('with none listed', () =>
    table({ ...harness, candidates: [] }, [
      ['team/owl', 'team/owl | go with team/owl, thanks'],
      ['maybe the harness "the usual one"', 'the usual one'],
      ['unclear', "I don't know | yes | not owl"],
    ]));
});

describe('what is read back', () => {
  test.for([
    ['yes', 'production'],
    ["Yes, that's right", 'production'],
    ['staging please', 'staging'],
    ['no', undefined],
    ['yes, if it is green', undefined],
    ['ship it', undefined],
    ['prodution', undefined],
    [null, undefined],
  ])('and answered with %j settles on %s', async ([second, answer]) => {
    const { record } = await discuss(where, ['prodution', second]);
    expect([record.answer, record.interpreted]).toEqual([answer, undefined]);
  });

  test('is settled by "yes, go ahead" only if it does not stop something', async () => {
    const input = ask('What now?', ids('deploy', 'postpone'));
    expect((await discuss(input, ['deplyo', 'yes, go ahead'])).record.answer).toBe('deploy');
    expect((await discuss(input, ['postpoen', 'yes, go ahead'])).record.outcome).toBe('unsettled');
  });

  test('is not settled by a no, in free text', async () => {
    const { record } = await discuss(ask('Is there a name?'), ['no idea, I am new', 'no']);
    expect(record.outcome).toBe('unsettled');
  });

  test("is not settled by a yes if a user's follow-up did not read it back", async () => {
    const handlers = { A_FollowUp: () => ({ prompt: 'Are you still there?' }) };
    expect((await discuss(where, ['prodution', 'yes'], { handlers })).record.outcome).toBe('unsettled');
  });
});

test('an exact id, label or number wins even where it reads like no answer', async () => {
  const input = ask('Well?', { options: [{ id: 'dunno', label: "I don't know" }, { id: 'no comment' }] });
  expect(await outcomesOf(input, ["I don't know", 'No comment.', '1'])).toEqual([
    ["I don't know", 'dunno'],
    ['No comment.', 'no comment'],
    ['1', 'dunno'],
  ]);
});

test('a word that the reader does not know, anywhere in a pick or a yes, keeps it from settling', async () => {
  const parley = await parleyFor();
  const plain = fc.constantFrom(
    [where, "let's go with production , thanks"],
    [where, 'I would prefer the second one'],
    [mayI, 'yes , please merge it'],
    [workers, 'make it 4 please'],
  );
  await fc.assert(
    fc.asyncProperty(
      plain,
      fc.nat(),
      fc.constantFrom('nicht', 'pas', 'нет', '不', 'zzyx', '≠'),
      async ([input, reply], at, word) => {
        const words = reply.split(' ');
        expect((await play(parley, input, [reply])).record).toBeDefined();
        const changed = words.toSpliced(at % (words.length + 1), 0, word).join(' ');
        expect((await play(parley, input, [changed])).record, changed).toBeUndefined();
      },
    ),
    { seed: 12, numRuns: 200 },
  );
});

test('a label that thousands of options share picks none of them', async () => {
  const options = Array.from({ length: 2_000 }, (_, index) => ({ id: `o${index}`, label: 'same' }));
  expect((await discuss(ask('Which?', { options }), ['same '.repeat(400)])).record).toBeUndefined();
});

test('a pick at the head of a reply that is too long to read settles nothing', async () => {
  const long = (start: string) => `${start}${' please'.repeat(100_000)} not`;
  for (const [input, start] of [
    [where, 'production'],
    [mayI, 'yes'],
    [mayI, 'no, it'],
    [workers, '4'],
  ]) {
    expect((await discuss(input, [long(start)])).record).toBeUndefined();
  }
});
