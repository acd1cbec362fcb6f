import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { definitions, flows, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { both, discuss, harness, id, person, pick, play, withDefault } from './discuss.ts';

const docs = (file: string) => readFileSync(new URL(`../../docs/${file}`, import.meta.url), 'utf8');
const firstQuestion = JSON.parse(docs('examples/first-question/question.json'));
const firstReplies = JSON.parse(docs('examples/first-question/replies.json'));

const rich = {
  ...firstQuestion,
  where: {
    process: 'Release',
    task: 'Plan the\nmigration',
    role: 'Release agent',
    askedRole: 'Release manager',
  },
  options: [
    ...firstQuestion.options,
    { id: 'never', label: 'Drop the index', hardToUndo: 'reports come to rely on the cache' },
  ],
  default: { option: 'tonight', statedIn: 'the release runbook' },
  deadline: 'P1DT30M',
  moreQuestions: 2,
};
const schema = {
  type: 'object',
  properties: {
    replicas: { type: 'integer', minimum: 1, maximum: 9 },
    region: { enum: ['eu', 'us'], description: 'where the data lives' },
    tags: { type: 'array', items: { type: 'string' } },
  },
  required: ['replicas', 'region'],
};

const conversations = {
  sparse: [{ question: 'What should the release be called?', askedOf: person }, [' ']],
  rich: [rich, ['now or tonight']],
  default: [{ ...withDefault, deadline: 'PT1H' }, [null]],
  schema: [
    { question: 'How should I size the cluster?', askedOf: person, schema },
    [{ data: { replicas: 12 } }],
  ],
  preconditions: [
    { ...withDefault, where: { process: 'Release' }, undetermined: ['context', 'role', 'process'] },
    ['the hotfix process', 'you advise, I decide', 'Hosting is already chosen.'],
  ],
  'read back': [{ ...firstQuestion, ifUnsettled: 'I will ask the team lead' }, ['tonite']],
  'a question back': [firstQuestion, ['why does it block writes?']],
  'something else': [{ ...withDefault, other: true, ifUnsettled: 'I will ask the team lead.' }, ['DuckDB']],
  'yes or no': [
    { question: 'May I merge?', askedOf: person, options: [{ id: 'yes' }, { id: 'no' }] },
    ['I guess so'],
  ],
  number: [
    { question: 'How many replicas?', askedOf: person, schema: schema.properties.replicas },
    ['twelve'],
  ],
  harness: [harness, ['either']],
  'harness and repositories': [{ ...both, context: 'The checkout has no harness yet.' }, ['2']],
  'nothing known': [{ open: ['harness', 'repositories'], askedOf: person }, [{ data: { repositories: [] } }]],
  repositories: [
    { ...both, open: ['repositories'], default: { option: 'git.example/site', statedIn: 'README.md' } },
    [null],
  ],
};

test('the messages read as they do in messages.txt', async () => {
  let text = '';
  for (const [name, [input, replies]] of Object.entries(conversations)) {
    const { prompts, notes } = await discuss(input, replies);
    const turns = prompts.map(
      (prompt, index) =>
        `${prompt}\n\n${index < replies.length ? `> ${JSON.stringify(replies[index])}\n\n` : ''}`,
    );
    text += `======== ${name}\n\n${turns.join('')}${notes.map((note) => `${note}\n\n`).join('')}`;
  }
  await expect(text).toMatchFileSnapshot('messages.txt');
});

test('a card says nothing that its prompt does not', async () => {
  for (const [input, replies] of Object.values(conversations)) {
    for (const { prompt, card } of (await discuss(input, replies)).asked) {
      const facts = (card.known ?? []).flatMap(Object.values);
      for (const part of [
        card.where,
        ...(card.context ?? []),
        ...facts,
        card.recommendation,
        card.silence,
        card.question,
      ]) {
        expect(prompt).toContain(part);
      }
    }
  }
});

test.for([
  [
    undefined,
    'I am in the process "Ship a release", at the step "Choose the database". My role is Release agent, and I am asking you as Requestor.',
  ],
  [
    { askedRole: 'DBA', task: 'Plan' },
    'I am in the process "Ship a release", at the step "Plan". My role is Release agent, and I am asking you as DBA.',
  ],
  [
    { process: 'Audit', role: 'Auditor' },
    'I am in the process "Audit". My role is Auditor, and I am asking you as Requestor.',
  ],
])('called from a process with where = %j, it says where it is', async ([where, expected]) => {
  const caller = process(
    'Ship',
    '<laneSet><lane id="lane" name="Release agent"><flowNodeRef>ask</flowNodeRef></lane></laneSet>',
    `<startEvent id="s"/><callActivity id="ask" name="Choose the&#10;database" calledElement="${id}"/><endEvent id="e"/>`,
    flows('s>ask>e'),
  ).replace('id="Ship"', 'id="Ship" name="Ship a release"');
  const handlers = { [id]: { A_DetermineRoles: () => {}, A_DetermineProcess: () => {} } };
  const replaced = await parleyOn(definitions(caller), { handlers });
  expect((await play(replaced, { ...pick, where }, [], 'Ship')).asked[0].card.where).toBe(expected);
  const parley = await parleyOn(definitions(caller));
  const { asked, record } = await play(
    parley,
    { ...pick, where, settled: { answer: 'lite' } },
    ['pg'],
    'Ship',
  );
  expect(asked[0].card.where).toBe(expected);
  expect(record.ask).toMatchObject({ end: 'End_Answered', output: { answer: 'pg' } });
});

test('the first example settles after a follow-up, and the manual shows its real message', async () => {
  const { record, prompts } = await discuss(firstQuestion, firstReplies);
  expect(record).toMatchObject({ answer: 'tonight', exchange: { length: 2 } });
  expect(docs('guides/discussion.md')).toContain(`\`\`\`text\n${prompts[0]}\n\`\`\``);
});

test('a deadline that is written like a date is told in words too', async () => {
  const parley = await parleyWith();
  const { open } = await parley.start(id, { input: { ...firstQuestion, deadline: 'P0000-01-02T04:30:00' } });
  expect(open[0]!.prompt).toContain('within 1 month 2 days 4 hours 30 minutes,');
});
