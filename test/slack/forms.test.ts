import { wait, type Question } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { textOf } from '../support/block-kit.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { buttonsIn } from '../support/slack.ts';
import { ana, asked, ben, person, setUp, stranger } from './setup.ts';

const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });

async function opened(schema: object) {
  const all = await asked({ options: undefined, schema });
  await all.team.click(ana, all.message, 'Fill in');
  return all;
}

test('a typo is shown at its field and uses up nothing, and values arrive as entered', async () => {
  const { team, run, recordOf, repliesOf } = await opened(
    object(
      {
        replicas: { type: 'integer', title: 'Replicas', maximum: 9 },
        budget: { type: 'number' },
        zip: { type: 'string' },
        day: { type: 'string', format: 'date' },
        backup: { type: 'boolean' },
        regions: { type: 'array', items: { enum: ['eu', 'us', 'asia'] } },
        ports: { type: 'array', items: { type: 'integer' } },
        skipped: { type: 'array', items: { type: 'string' } },
        owner: object({ mail: { type: 'string', format: 'email' } }, 'mail'),
        deputy: object({ mail: { type: 'string' } }, 'mail'),
        rows: { type: 'array', items: object({ size: { type: 'integer', minimum: 0 } }) },
        grid: { type: 'array', items: { type: 'array', items: { type: 'integer' } } },
      },
      'replicas',
      'skipped',
    ),
  );
  const typos = {
    Replicas: '12',
    budget: '1,250',
    ports: '80\nhttp',
    'owner › mail': 'nobody',
    'rows 2 › size': '-1',
    grid: '[[1, "x"]]',
  };
  expect(await team.submit(ana, typos)).toEqual({
    Replicas: expect.stringContaining('9'),
    budget: expect.stringContaining('Use a point'),
    ports: expect.stringContaining('Line 2'),
    'owner › mail': expect.stringContaining('email'),
    'rows 2 › size': expect.stringContaining('0'),
    grid: expect.stringContaining('grid 1 2'),
  });
  expect(await repliesOf(run)).toEqual([]);
  const entries = {
    Replicas: '0',
    zip: '007',
    day: '2030-02-01',
    backup: 'No',
    regions: ['eu', 'asia'],
    ports: '80\n443\n',
    'owner › mail': 'a@b.example',
  };
  expect(await team.submit(ana, entries)).toEqual({});
  expect(await recordOf(run)).toHaveProperty('answer', {
    replicas: 0,
    zip: '007',
    day: '2030-02-01',
    backup: false,
    regions: ['eu', 'asia'],
    ports: [80, 443],
    skipped: [],
    owner: { mail: 'a@b.example' },
  });
});

const many = Array.from({ length: 150 }, (_, at) => `v${at}`);

test.for([
  ['one number', { type: 'number' }, '2.5', 2.5],
  ['more picks than a menu takes', { enum: many }, ' V149', 'v149'],
  [
    'more fields than a modal takes',
    object(Object.fromEntries(many.map((key) => [key, { type: 'integer' }]))),
    '{"v149":1}',
    { v149: 1 },
  ],
] as const)('%s', async ([, schema, Answer, answer]) => {
  const { team, run, recordOf } = await opened(schema);
  expect(await team.submit(ana, { Answer })).toEqual({});
  expect(await recordOf(run)).toHaveProperty('answer', answer);
});

test('a form that is sent too late stays open, and says so', async () => {
  const { team, run, parley } = await opened({ type: 'integer' });
  await parley.answer(run, { data: 1 }, { by: person('ana') });
  expect(await team.submit(ana, { Answer: '2' })).toEqual({ Answer: expect.stringContaining('too late') });
});

test('something else is sent as such, and only the one who is asked gets the modal', async () => {
  const { team, run, message, recordOf } = await asked({ other: true, postTo: { slack: 'decisions' } });
  for (const user of [stranger, ben]) await team.click(user, message, 'Something else');
  team.fail('views.open', { error: 'expired_trigger_id' });
  await team.click(ana, message, 'Something else');
  await team.whispered(ana, 'Press the button again');
  expect([team.views, team.whispers.length]).toEqual([[], 3]);
  await team.click(ana, message, 'Something else');
  expect(textOf(team.views[0]!.blocks)).toContain('When should I run the migration?');
  await team.submit(ana, { 'Your answer': 'On <Sunday> & not before' });
  expect(await recordOf(run)).toMatchObject({ answer: 'On <Sunday> & not before', other: true });
});

async function ownQuestion(question: Question) {
  const xml = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', 'a'), nodes('endEvent', 'e'), flows('s>a>e')),
  );
  const all = await setUp({
    diagrams: [scratch({ 'p.bpmn': xml })],
    handlers: { P: { a: () => wait(question) } },
  });
  const { id } = await all.parley.start('P');
  await all.round();
  all.listen();
  await all.team.click(ben, all.team.own()[0]!, 'Fill in');
  return { ...all, run: id };
}

test("a handler's own schema is a form, and cannot be declined", async () => {
  const { team, run, recordOf } = await ownQuestion({
    prompt: 'How large?',
    schema: object({ size: { type: 'number' } }, 'size'),
  });
  expect(buttonsIn(team.own()).map(textOf)).toEqual(['Fill in the form']);
  await team.submit(ben, { size: '3' });
  expect(await recordOf(run)).toEqual({ size: 3 });
});

test('a form that requires nothing adds to a pick', async () => {
  const form = { type: 'object', properties: { note: { type: 'string' } } };
  const { team, run, repliesOf } = await ownQuestion({
    prompt: 'Which?',
    options: [{ id: 'a', label: 'First', cost: 'An hour' }, { id: 'b' }],
    form,
  });
  expect(textOf(team.own())).toContain('Cost: An hour');
  await team.submit(ben, { Option: 'First', note: 'soon' });
  expect(await repliesOf(run)).toEqual([{ text: 'a', data: { note: 'soon' } }]);
});

test('the harness question is answered in one form, which gains rows', async () => {
  const harness = { open: ['harness', 'repositories'], candidates: ['codex', 'aider'] };
  const { team, run, message, recordOf } = await asked({
    question: undefined,
    options: undefined,
    ...harness,
  });
  await team.click(ana, message, 'Fill in');
  const inputs = () => team.views[0]!.blocks.filter(({ type }) => type === 'input');
  const before = inputs();
  await team.clickInModal(ana);
  expect(inputs().slice(0, before.length)).toEqual(before);
  const [url, role] = inputs()
    .slice(-3)
    .map(({ label }) => textOf(label));
  const entries = { Option: 'aider', [url!]: 'https://git.example/shop' };
  expect(url).toMatch(/^Repositories 4 › /);
  expect(await team.submit(ana, entries)).toEqual({ [role!]: 'This is needed.' });
  expect(await team.submit(ana, { ...entries, [role!]: 'written-to' })).toEqual({});
  expect(await recordOf(run)).toMatchObject({
    harness: 'aider',
    repositories: [{ url: 'https://git.example/shop', role: 'written-to' }],
  });
});

test('rows are added only while the modal takes them', async () => {
  const row = object(Object.fromEntries(many.slice(0, 20).map((key) => [key, { type: 'string' }])));
  const { team } = await opened({ type: 'array', items: row });
  await team.clickInModal(ana);
  expect([team.views[0]!.blocks.length, buttonsIn(team.views)]).toEqual([81, []]);
});

test("a follow-up's form begins with what the same person entered, less what Slack would refuse", async () => {
  const schema = object({
    replicas: { type: 'integer', maximum: 9 },
    zip: { type: 'string' },
    day: { type: 'string', format: 'date' },
    until: { type: 'string', format: 'date' },
    backup: { type: 'boolean' },
    regions: { type: 'array', items: { enum: ['eu', 'us'] } },
    ports: { type: 'array', items: { type: 'integer' } },
    rows: { type: 'array', items: object({ size: { type: 'integer' } }) },
    grid: { type: 'array', items: { type: 'array' } },
    anything: {},
  });
  const { team, run, parley, recordOf } = await asked({ options: undefined, schema });
  const kept = {
    zip: '007',
    day: '2030-02-01',
    backup: false,
    regions: ['us'],
    ports: [80, 443],
    rows: [{ size: 1 }, { size: 2 }, { size: 3 }],
    grid: [[1]],
    anything: '5',
  };
  await parley.answer(run, { data: { ...kept, replicas: 12, until: '2030-02-30' } }, { by: person('ana') });
  await team.click(ana, await team.shows('Follow-up'), 'Fill in');
  expect(await team.submit(ana, {})).toEqual({ replicas: expect.stringContaining('9') });
  await team.clickInModal(ana);
  expect(await team.submit(ana, { replicas: '2' })).toEqual({});
  expect(await recordOf(run)).toHaveProperty('answer', { ...kept, replicas: 2 });
});
