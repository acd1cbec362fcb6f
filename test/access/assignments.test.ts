import { wait, type Party } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { parleyOn } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { agent, beginningWith, contract, forPeople, outcomeOf, person, task, zeebe } from './drawing.ts';

const performer = (tag: string, text: string) =>
  `<${tag}><resourceAssignmentExpression><formalExpression>${text}</formalExpression></resourceAssignmentExpression></${tag}>`;

const parties: Record<string, Party> = {
  ana: person('ana'),
  ben: person('ben'),
  cy: person('cy'),
  bot: agent('bot'),
  impostor: agent('ana'),
  nameless: { kind: 'person' },
};
const input = { owner: 'ana', order: { team: ['ana', 'cy'] }, group: 'Legal Team' };
const roles = { 'legal-team': ['ben', 'agent:bot'] };
const inLane = '<laneSet><lane id="L" name="Legal team"><flowNodeRef>A</flowNodeRef></lane></laneSet>';
const roots = [
  '<resource id="R" name="Legal team"/>',
  `<globalUserTask id="G">${forPeople}</globalUserTask>`,
];

test.for([
  [task('A', zeebe('assignee="=owner"')), 'ana', 'ana'],
  [task('A', zeebe('assignee="agent:bot"')), 'bot', 'bot'],
  [task('A', zeebe('assignee="ana" candidateGroups="legal-team"')), 'ana', 'ana'],
  [task('A', zeebe('assignee="=nobody" candidateUsers="ben , cy"')), 'ben cy', 'ben cy'],
  [task('A', zeebe('candidateUsers="=order.team"')), 'ana cy', 'ana cy'],
  [task('A', zeebe('candidateUsers="cy" candidateGroups="=[group]"')), 'ben cy bot', 'all'],
  [task('A', '', 'c:assignee="${owner}"'), 'ana', 'ana'],
  [task('A', '', 'xmlns:o="http://operaton.org/schema/1.0/bpmn" o:assignee="ana"'), 'ana', 'ana'],
  [task('A', '', 'xmlns:f="http://flowable.org/bpmn" f:assignee="ana"'), 'ana', 'ana'],
  [task('A', '', 'c:candidateUsers="${owner}, cy"'), 'ana cy', 'ana cy'],
  [task('A', forPeople, 'c:candidateGroups="sales,legal_team"'), 'ben', 'ana ben cy nameless'],
  [task('A', performer('humanPerformer', 'ana')), 'ana', 'ana'],
  [task('A', performer('humanPerformer', '=owner')), 'ana', 'ana'],
  [task('A', performer('potentialOwner', 'user(${owner}), user(cy)')), 'ana cy', 'ana cy'],
  [task('A', performer('potentialOwner', 'user(cy), group(legal team)')), 'ben cy bot', 'all'],
  [task('A', '<potentialOwner><resourceRef>R</resourceRef></potentialOwner>'), 'ben bot', 'all'],
  [task('A', forPeople), 'ana ben cy nameless', 'ana ben cy nameless'],
  ['<callActivity id="A" calledElement="G"/>', 'ana ben cy nameless', 'ana ben cy nameless'],
  [inLane + task('A'), 'ben bot', 'all'],
  [inLane + task('A', zeebe('assignee="ana"')), 'ana', 'ana'],
  [task('A'), 'all', 'all'],
])('%s is done and found by: %s; without roles: %s', async ([step, withRoles, without]) => {
  for (const [options, expected] of [
    [{ roles }, withRoles],
    [{}, without],
  ] as const) {
    const parley = await parleyOn(beginningWith(step!, ...roots), options);
    const allowed = [];
    for (const [name, by] of Object.entries(parties)) {
      const { id } = await parley.start('P', { input });
      const isListed = (await parley.runs({ openTo: by })).runs.some((run) => run.id === id);
      const outcome = await outcomeOf(parley.complete(id, 'A', { by }));
      expect(outcome, name).toBe(isListed ? 'ok' : 'WRONG_ANSWERER');
      if (isListed) allowed.push(name);
    }
    expect(allowed).toEqual(expected === 'all' ? Object.keys(parties) : expected!.split(' '));
  }
});

test('a request shows its assignment, and a refusal says whom it is for and is journalled', async () => {
  const step = task('A', zeebe('assignee="=owner" candidateGroups="legal, sales"'));
  const parley = await parleyOn(beginningWith(step));
  const { id, open } = await parley.start('P', { input });
  expect(open).toMatchObject([{ assignee: 'ana', candidateGroups: ['legal', 'sales'] }]);
  await expect(parley.complete(id, 'A', { by: person('Ana'), output: { n: 1 } })).rejects.toThrow(
    'expected this step to be done by the person "ana", but found the person "Ana"',
  );
  expect((await parley.journal(id)).at(-1)).toMatchObject({ type: 'refused', sent: { output: { n: 1 } } });
  expect(await parley.complete(id, 'A')).toMatchObject({ status: 'ended' });
});

test.for([{}, { owner: '' }, { owner: { id: 'ana' } }])(
  'with %j it is an incident, until an update',
  async (data) => {
    const parley = await parleyOn(beginningWith(task('A', zeebe('assignee="=owner"'))));
    const { id, status, error } = await parley.start('P', { input: data });
    expect([status, error?.code]).toEqual(['incident', 'EXPRESSION_FAILED']);
    expect(await outcomeOf(parley.complete(id, 'A', { by: person('ben') }))).toBe('WRONG_ANSWERER');
    await parley.update(id, { data: { owner: 'ana' } });
    expect(await parley.retry(id)).toMatchObject({ status: 'waiting', open: [{ assignee: 'ana' }] });
    await parley.update(id, { data: { owner: 'ben' } });
    expect((await parley.runs({ openTo: person('ana') })).runs).toEqual([]);
    expect(await parley.complete(id, 'A', { by: person('ben') })).toMatchObject({ status: 'ended' });
  },
);

const forEachItem =
  '<multiInstanceLoopCharacteristics><loopCardinality>=names</loopCardinality></multiInstanceLoopCharacteristics>';

test('each instance has its own assignee, and the element means the one that is theirs', async () => {
  const parley = await parleyOn(beginningWith(task('A', zeebe('assignee="=item"') + forEachItem)));
  const { id } = await parley.start('P', { input: { names: ['ana', 'ben'] } });
  expect(await outcomeOf(parley.complete(id, 'A', { by: person('cy') }))).toBe('WRONG_ANSWERER');
  expect((await parley.complete(id, 'A', { by: person('ben') })).open).toMatchObject([{ assignee: 'ana' }]);
});

test('a reply goes to the one question that is open to its sender, and is never guessed', async () => {
  const parley = await parleyOn(beginningWith(task('A', forEachItem)), {
    handlers: { P: { A: ({ item }) => wait({ prompt: 'Ship it?', askedOf: person(item as string) }) } },
  });
  const { id } = await parley.start('P', { input: { names: ['ana', 'ben', 'cy', 'cy'] } });
  const answered = await parley.answer(id, 'yes', { by: person('ben') });
  expect(answered.open.map(({ askedOf }) => askedOf?.id)).toEqual(['ana', 'cy', 'cy']);
  expect(await outcomeOf(parley.answer(id, 'no', { by: person('ben') }))).toBe('WRONG_ANSWERER');
  for (const by of [person('cy'), parties.nameless, undefined])
    expect(await outcomeOf(parley.answer(id, 'no', { by }))).toBe('UNKNOWN_REQUEST');
});

test('exploring makes up an assignee', async () => {
  const cwd = scratch({ 'p.bpmn': contract });
  const { stdout, stderr } = await command(['explore', 'p.bpmn'], { cwd });
  expect(stdout + stderr).toContain('no findings');
  expect(stdout + stderr).not.toContain('Cut short');
});

test('a run of format 1 stays open to anybody', async () => {
  const parley = await parleyOn(beginningWith(task('A', forPeople, 'c:assignee="ana"')));
  const { id } = await startInFirstFormat(parley, 'A');
  expect(await parley.complete(id, 'A', { by: agent('bot') })).toMatchObject({ status: 'ended' });
});
