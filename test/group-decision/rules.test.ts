import { join } from 'node:path';
import { replay } from 'parley-bpmn/testing';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { command } from '../support/command.ts';
import { parleyOn, parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { askedIn, group, hour, person, release, ship, vote, votersIn } from './group.ts';

const declined = { declined: true } as const;
const escalateTo = ['dee', 'eve'].map(person);

test('a quorum decides, and the other questions are withdrawn', async () => {
  const { parley, run: waiting } = await vote({ needs: 2 }, { cy: 'ship' });
  expect(askedIn(waiting)).toEqual(['ana', 'ben']);
  expect(waiting.open[0]!.prompt).toContain('one of 3 who are asked, and 2 have to give the same answer');
  const run = await parley.answer(waiting.id, 'the first one', { by: person('ana') });
  expect(run).toMatchObject({
    end: 'End_Agreed',
    output: { outcome: 'settled', id: 'ship', answer: 'ship', decidedBy: 'agreement' },
  });
  expect(votersIn(run)).toEqual(['cy', 'ana']);
  expect(await parley.journal(run.id)).toContainEqual(
    expect.objectContaining({ type: 'withdrawn', request: waiting.open[1]!.id }),
  );
});

const veto = ['stop'];

test.for([
  ['any one', {}, { ben: 'hold' }, 'End_Agreed', 'hold'],
  ['all', { needs: 'all' }, { ana: 'ship', ben: 'ship', cy: 'ship' }, 'End_Agreed', 'ship'],
  ['all, but one differs', { needs: 'all' }, { ana: 'ship', ben: 'hold' }, 'End_Unsettled', undefined],
  ['all, but one declines', { needs: 3 }, { cy: declined }, 'End_Unsettled', undefined],
  ['a three-way split', { needs: 2 }, { ana: 'ship', ben: 'hold', cy: 'stop' }, 'End_Unsettled', undefined],
  ['a veto', { needs: 'all', veto }, { ben: 'stop' }, 'End_Vetoed', 'stop'],
  ['a late veto', { needs: 2, veto }, { ana: 'ship', ben: 'ship', cy: 'stop' }, 'End_Vetoed', 'stop'],
  ['silence is no veto', { needs: 2, veto }, { ana: 'ship', ben: 'ship', cy: null }, 'End_Agreed', 'ship'],
  ['the first to have enough', { veto }, { cy: 'hold', ana: 'ship', ben: 'ship' }, 'End_Agreed', 'hold'],
] as const)('%s', async ([, input, replies, end, answer]) => {
  const { run } = await vote(input, replies);
  expect([run.end, (run.output as { answer?: string }).answer]).toEqual([end, answer]);
});

describe('no false votes', () => {
  const stated = { default: { option: 'ship', statedIn: 'the policy' } };

  test('a default and earlier records are neither stated nor counted, with a warning', async () => {
    const decided = ((await vote({}, { ana: 'ship' })).run.output as { votes: object[] }).votes;
    const lines: string[] = [];
    const logger = pino({ level: 'warn' }, { write: (line) => lines.push(line) });
    const { parley, run, clock } = await vote({ deadline: 'PT1H', ...stated, decided }, {}, { logger });
    expect(askedIn(run)).toEqual(['ana', 'ben', 'cy']);
    expect(run.open[0]!.prompt).not.toContain('the policy');
    clock.advance(2 * hour);
    expect((await parley.next(run.id)).output).toEqual({ outcome: 'unsettled', id: 'ship', votes: [] });
    expect(lines.map((line) => JSON.parse(line).msg)).toEqual([
      expect.stringContaining('A default is no vote'),
      expect.stringContaining('"decided" are no votes'),
    ]);
  });

  test('a default that a step of the discussion brings in is not counted', async () => {
    const handlers = { Process_HumanAgentDiscussion: { A_DetermineContext: () => stated } };
    const { parley, run } = await vote({}, { ana: null, ben: null, cy: null }, { handlers });
    expect(JSON.stringify(await parley.journal(run.id))).toContain('"determinedBy":"assumed"');
    expect(run.output).toMatchObject({ outcome: 'unsettled', votes: [] });
  });

  test.for([person('ana'), person('dee'), { kind: 'person' }, { kind: 'agent', id: 'ben' }] as const)(
    "%j cannot answer another's question",
    async (by) => {
      const { parley, run } = await vote({ needs: 2 }, { ana: 'ship' });
      const request = run.open[0]!.id;
      await expect(parley.answer(run.id, 'ship', { by, request })).rejects.toMatchObject({
        code: 'WRONG_ANSWERER',
      });
      expect(askedIn(await parley.get(run.id))).toEqual(['ben', 'cy']);
    },
  );

  test('a member cannot fail the decision with an error', async () => {
    const { parley, run } = await vote({ needs: 2 });
    const failing = parley.complete(run.id, run.open[0]!.id, { error: { code: 'NO' }, by: person('ana') });
    await expect(failing).rejects.toThrow('expected a vote or a decline');
    expect(askedIn(await parley.get(run.id))).toEqual(['ana', 'ben', 'cy']);
  });

  test('answers that come at once are all counted, even through slow steps', async () => {
    const GW_IsVeto = async () => 'no';
    const { parley, run } = await vote({ needs: 'all' }, {}, { judges: { [group]: { GW_IsVeto } } });
    await Promise.all(ship.askedOf.map((by) => parley.answer(run.id, 'ship', { by })));
    expect(new Set(votersIn(await parley.next(run.id)))).toEqual(new Set(['ana', 'ben', 'cy']));
  });
});

describe('answers that are no options', () => {
  test("a Standard Schema's refinement holds for each member", async () => {
    const even = z.number().refine((count) => count % 2 === 0);
    const { run } = await vote({ options: undefined, schema: even }, { ana: { data: 3 }, ben: { data: 4 } });
    expect([run.output, votersIn(run)]).toMatchObject([{ answer: 4 }, ['ben']]);
  });

  const free = { options: undefined, needs: 2 };
  const schema = { type: ['object', 'string'] };
  const other = (text: string) => ({ text, other: true as const });

  test.for([
    [free, 'Blue Sky', ' blue  sky', 'Blue Sky'],
    [free, 'Blue Sky', 'Blue Skies', undefined],
    [{ needs: 2, other: true }, other('Next Week'), other('next week'), 'Next Week'],
    [{ ...free, schema }, { data: { a: 1, b: [2] } }, { data: { b: [2], a: 1 } }, { a: 1, b: [2] }],
    [{ ...free, schema }, { data: 'Main' }, { data: 'main' }, undefined],
    [{ ...free, schema: { type: 'integer' } }, 'zero', { data: 0 }, 0],
    [{ ...free, schema: { type: 'boolean' } }, 'no', { data: false }, false],
  ] as const)('with %j, %j and %j give %j', async ([input, ana, ben, answer]) => {
    const { run } = await vote(input, { cy: null, ana, ben });
    expect([votersIn(run), (run.output as { answer?: unknown }).answer]).toEqual([['ana', 'ben'], answer]);
  });
});

describe('escalation', () => {
  test('goes to each in turn, with a deadline of their own, and one decides alone', async () => {
    const { parley, run, clock } = await vote({ needs: 2, deadline: 'PT4H', escalateTo }, { ana: 'hold' });
    const after = async (hours: number) => (clock.advance(hours * hour), parley.next(run.id));
    const first = await after(5);
    expect(askedIn(first)).toEqual(['dee']);
    expect(first.open[0]!.prompt).toMatch(/you decide alone[^]*ana voted for "Hold it"[^]*goes to eve/);
    expect(askedIn(await after(3))).toEqual(['dee']);
    expect(askedIn(await after(2))).toEqual(['eve']);
    const ended = await parley.answer(run.id, 'ship', { by: person('eve') });
    expect(ended).toMatchObject({
      end: 'End_Escalated',
      output: { answer: 'ship', decidedBy: 'escalation' },
    });
    expect(votersIn(ended)).toEqual(['ana', 'eve']);
  });

  test('begins at once when agreement is out of reach, and may end unsettled', async () => {
    const { run } = await vote(
      { needs: 3, escalateTo },
      { ana: 'ship', ben: 'hold', dee: declined, eve: null },
    );
    expect([run.end, votersIn(run)]).toEqual(['End_Unsettled', ['ana', 'ben']]);
  });

  test('to a member replaces their vote', async () => {
    const { parley, run } = await vote(
      { needs: 3, escalateTo: [person('ana')] },
      { ana: 'ship', ben: 'hold' },
    );
    const ended = await parley.answer(run.id, 'hold', { by: person('ana') });
    expect(ended.output).toMatchObject({ answer: 'hold', votes: [{ answer: 'hold' }, { answer: 'hold' }] });
    expect(votersIn(ended)).toEqual(['ben', 'ana']);
  });
});

test('only those who have not answered are reminded', async () => {
  const { parley, clock } = await vote({ needs: 3, remindEvery: 'PT1H' }, { ben: 'ship' });
  clock.advance(1.5 * hour);
  const reminded: unknown[] = [];
  const stop = new AbortController();
  await parley.work({
    signal: stop.signal,
    notices: ['reminder'],
    onNotice({ request }) {
      if (reminded.push(request.askedOf?.id) === 2) stop.abort();
    },
  });
  expect(reminded).toEqual(['ana', 'cy']);
});

test('each question is posted where the group says', async () => {
  const postTo = { github: 'acme/shop#7' };
  const { run } = await vote({ postTo });
  expect(run.open).toMatchObject([{ postTo }, { postTo }, { postTo }]);
});

test.for([
  [{ askedOf: ['ana', 'ben', ' ANA'].map(person) }, 'askedOf[2].id: expected each to be listed once'],
  [{ askedOf: [person('ana'), { kind: 'person' }] }, 'askedOf[1].id: expected a name'],
  [{ askedOf: [person(' ')] }, 'askedOf[0].id: expected a name'],
  [{ askedOf: [] }, 'askedOf'],
  [{ escalateTo: ['dee', 'Dee'].map(person) }, 'escalateTo[1].id: expected each to be listed once'],
  [{ needs: 4 }, 'needs: expected at most 3'],
  [{ needs: 0 }, 'needs'],
  [{ needs: 'most' }, 'needs'],
  [{ veto: ['Stop'] }, 'Did you mean "stop"?'],
  [{ veto: ['no'], options: undefined }, 'veto[0]: expected the id of one of "options"'],
  [{ deadline: '4 hours' }, 'deadline: expected an ISO 8601 duration'],
  [{ remindEvery: 'daily' }, 'remindEvery: expected'],
  [{ remember: { scope: 'a' } }, 'remember: expected none for a group'],
] as const)('%j is refused', async ([input, message]) => {
  await expect(vote(input)).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining(message),
  });
});

test("it is called from a user's diagram, whose step the members are told of", async () => {
  const parley = await parleyOn(release);
  const { id } = await parley.start('Release');
  const waiting = await parley.complete(id, 'prepare');
  expect(waiting.open).toMatchObject([{ element: 'decide', callee: group }]);
  const asking = await parley.complete(id, 'decide', { output: { ...ship, needs: 2 } });
  expect(asking.open[0]!.prompt).toContain('I am in the process "Release", at the step "Decide on it".');
  for (const name of ['ben', 'cy']) await parley.answer(id, 'ship', { by: person(name) });
  expect((await parley.complete(id, 'announce')).end).toBe('shipped');
});

test('it survives a restart after each answer, and replays', async () => {
  const store = join(scratch(), 'runs.db');
  let { parley, run } = await vote({ needs: 3, escalateTo }, {}, { store });
  for (const [name, reply] of Object.entries({ cy: 'ship', ana: 'hold', dee: null, eve: 'hold' })) {
    await parley.close();
    parley = await parleyWith({ store });
    run = await parley.answer(run.id, reply, { by: person(name) });
  }
  expect(votersIn(run)).toEqual(['cy', 'ana', 'eve']);
  const lines = (await parley.journal(run.id)).map((entry) => `${JSON.stringify(entry)}\n`);
  const recordings = scratch({ 'run.jsonl': lines.join('') });
  for (const live of [false, true])
    expect((await replay(recordings, { live })).results).toMatchObject([{ outcome: 'same' }]);
});

test('parley check finds nothing in it, and warns a caller that ignores its end', async () => {
  const cwd = scratch({ 'bad.bpmn': release.replace('decide.end', 'version') });
  const findings = async (name: string) =>
    JSON.parse((await command(['check', name, '--json'], { cwd })).stdout).findings;
  expect(await findings('group-decision')).toEqual([]);
  expect(await findings('bad.bpmn')).toContainEqual(
    expect.objectContaining({ rule: 'ignored-end', severity: 'warning' }),
  );
});
