import { join } from 'node:path';
import type { Parley, ParleyOptions, Party, StartOptions } from 'parley-bpmn';
import { assertReplays, explore, saveRecording } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import * as suite from './remember-suite.ts';

const { ask, askingTwice, bot, day, decide, discussion, manager, recalled, rememberSuite, reviewer, ship } =
  suite;
const newFile = () => join(scratch(), 'runs.db');
const kept = async (parley: Parley) => (await parley.decisions({ all: true })).decisions;

describe('in memory', () => rememberSuite(() => undefined));
describe('in SQLite', () => rememberSuite(newFile));

describe('what is not remembered', () => {
  test('a default, silence, a decline or an unclear reply, none of which displaces an answer', async () => {
    const parley = await parleyWith();
    await decide(parley, 'hold');
    const assumed = await decide(parley, null, { default: { option: 'ship', statedIn: 'the runbook' } });
    expect(assumed.output).toMatchObject({ answer: 'ship', determinedBy: 'assumed' });
    await decide(parley, null);
    await parley.answer((await decide(parley, 'hmm')).id, 'no idea');
    await parley.answer((await decide(parley, 'hmm')).id, { declined: true });
    expect(await kept(parley)).toMatchObject([{ answer: '"hold"', status: 'standing' }]);
  });

  test('an answer to a question without remember, even when it comes back through decided', async () => {
    const parley = await parleyWith();
    const { output } = await parley.answer((await ask(parley, { remember: undefined })).id, 'ship');
    expect(await recalled(parley, { decided: [output] })).toBe('ship');
    expect(await kept(parley)).toEqual([]);
  });

  test('a record that a replaced step has changed', async () => {
    const finding = {
      outcome: 'settled',
      id: 'ship',
      answer: 'hold',
      determinedBy: 'asked',
      answeredBy: manager,
    };
    for (const [change, count] of [
      [{}, 1],
      [{ answer: 'ship' }, 0],
      [{ answeredBy: reviewer }, 0],
    ] as const) {
      const A_RecordAnswer = () => ({ finding: { ...finding, ...change } });
      const parley = await parleyWith({ handlers: { [discussion]: { A_RecordAnswer } } });
      expect((await decide(parley, 'hold')).output).toMatchObject(change);
      expect(await kept(parley)).toHaveLength(count);
    }
  });

  test('a record from a stand-in for the discussion', async () => {
    const { output } = await decide(await parleyWith(), 'ship');
    const standIn = () => ({ end: 'End_Answered', output });
    const parley = await parleyOn(askingTwice, { handlers: { P: { one: standIn, two: standIn } } });
    expect((await parley.start('P', { input: ship })).status).toBe('ended');
    expect(await kept(parley)).toEqual([]);
  });

  test('a recalled record in the input, which is refused', async () => {
    const parley = await parleyWith();
    const { output } = await decide(await parleyWith(), 'ship');
    await expect(ask(parley, { recalled: output })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  });

  test('anything in a fork, even in another program, or from a journal file', async () => {
    const store = newFile();
    const parley = await parleyWith({ store });
    const { id } = await decide(parley, 'hold');
    await parley.fork(id, { at: 'A_Answer', reply: 'ship' });
    await parley.fork(await parley.journal(id), { at: 'A_Answer', reply: 'ship', by: manager });
    const resting = await parley.fork(id, { at: 'A_Answer' });
    expect((await (await parleyWith({ store })).answer(resting.id, 'ship')).status).toBe('ended');
    expect(await kept(parley)).toMatchObject([{ run: id }]);
  });

  test('the answer to a question that was passed on, as the word of the one who passed it', async () => {
    const parley = await parleyWith();
    const { id } = await ask(parley);
    await parley.pass(id, { to: reviewer, by: manager });
    await parley.answer(id, 'ship', { by: reviewer });
    expect([await recalled(parley), await recalled(parley, { askedOf: reviewer })]).toEqual([
      undefined,
      'ship',
    ]);
  });

  test("the word of an agent, or of a person with no name, as a named person's", async () => {
    const parley = await parleyWith();
    await decide(parley, 'ship', { askedOf: bot });
    await decide(parley, 'ship', {}, { kind: 'person' });
    expect([await recalled(parley), await recalled(parley, { askedOf: bot })]).toEqual([undefined, 'ship']);
  });
});

describe('what is recalled', () => {
  test('has to be a valid answer today, and no older one takes its place', async () => {
    const parley = await parleyWith();
    await decide(parley, 'hold');
    await decide(parley, 'ship');
    const options = [{ id: 'hold' }, { id: 'canary' }];
    const run = await ask(parley, { options });
    expect((await parley.answer(run.id, 'canary')).output).not.toHaveProperty('recalled');
    expect(await recalled(parley, { options })).toBe('canary');

    const upTo = (maximum: number) => ({
      id: 'count',
      options: undefined,
      schema: { type: 'integer', maximum },
    });
    await decide(parley, '7', upTo(9));
    expect([await recalled(parley, upTo(7)), await recalled(parley, upTo(6))]).toEqual([7, undefined]);
  });

  test('gives way to a later record in decided, and not to an earlier one', async () => {
    const clock = manualClock();
    const parley = await parleyWith({ clock });
    const hold = async () =>
      (await parley.answer((await ask(parley, { remember: undefined })).id, 'hold')).output;
    const earlier = await hold();
    clock.advance(day);
    await decide(parley, 'ship');
    clock.advance(day);
    expect(await recalled(parley, { decided: [earlier] })).toBe('ship');
    expect(await recalled(parley, { decided: [earlier, await hold()] })).toBe('hold');
  });

  test('is looked for again after a precondition, and may have been withdrawn by then', async () => {
    const parley = await parleyWith();
    await decide(parley, 'ship');
    const [one, other] = [
      await ask(parley, { undetermined: ['role'] }),
      await ask(parley, { undetermined: ['role'] }),
    ];
    expect((await parley.answer(one.id, 'You are the builder')).output).toMatchObject({ answer: 'ship' });
    const [decision, ...others] = await kept(parley);
    expect(others).toEqual([]);
    await parley.withdrawDecision(decision!.id);
    expect((await parley.answer(other.id, 'You are the builder')).open[0]!.prompt).toContain(ship.question);
  });

  test('settles the harness question whole, or not at all', async () => {
    const parley = await parleyWith();
    const harness = {
      question: undefined,
      options: undefined,
      open: ['harness'],
      candidates: ['bootstrap', 'cat'],
    };
    const first = await decide(parley, 'bootstrap', harness);
    expect((await ask(parley, harness)).output).toEqual(first.output);
    const both = await ask(parley, { ...harness, open: ['harness', 'repositories'] });
    expect(both.open[0]!.prompt).toContain('Which harness');
  });

  test('stays in the run: it replays and forks with no store, and after a withdrawal', async () => {
    const parley = await parleyWith();
    const first = await decide(parley, 'ship');
    const again = await ask(parley);
    await parley.withdrawDecision((await kept(parley))[0]!.id);
    const journals = [await parley.journal(first.id), await parley.journal(again.id)];
    for (const live of [false, true]) await assertReplays(journals, { live });
    const redacted = join(scratch(), 'redacted.jsonl');
    await saveRecording(redacted, journals[1]!, { redact: ['answeredBy.id', 'scope'] });
    for (const live of [false, true]) await assertReplays(redacted, { live });
    await assertReplays(scratch({ 'record.json': JSON.stringify(again.output) }));
    const elsewhere = await parleyWith();
    expect((await elsewhere.fork(journals[1]!, { at: 'A_GiveContext' })).output).toEqual(again.output);
    expect(await kept(elsewhere)).toEqual([]);
  });

  test('is not stored again, or looked for again, when its run is migrated', async () => {
    const store = newFile();
    const xml = askingTwice.replace('<endEvent id="e"/>', '<task id="e"/>');
    const before = await parleyOn(xml, { store });
    const { id } = await before.answer((await before.start('P', { input: ship })).id, 'hold');
    await before.withdrawDecision((await kept(before))[0]!.id);
    const after = await parleyOn(xml.replace('<task id="e"', '<task name="Edited" id="e"'), { store });
    expect(await after.migrate()).toMatchObject([{ outcome: 'migrated' }]);
    expect((await after.complete(id, 'e')).output).toMatchObject({ two: { output: { answer: 'hold' } } });
    expect(await kept(after)).toMatchObject([{ status: 'withdrawn' }]);
  });

  test('is nothing in an exploration, which takes the paths of a question without remember', async () => {
    const [plain, remembering] = await Promise.all(
      [{ ...ship, remember: undefined }, ship].map((input) => explore(discussion, { input })),
    );
    expect(remembering).toMatchObject({ states: plain!.states, isComplete: true, findings: plain!.findings });
  });
});

test.each([
  [{ id: undefined }, 'remember: expected an "id"'],
  [{ remember: {} }, 'scope'],
  [{ remember: { scope: ' ' } }, 'remember.scope: expected some text'],
  [{ remember: { scope: 'shop', for: '30 days' } }, 'remember.for: expected an ISO 8601 duration'],
])('refuses the input %j', async (input, message) => {
  await expect(ask(await parleyWith(), input)).rejects.toThrow(message);
});

test('refuses a filter, an id or a withdrawer that is wrong', async () => {
  const parley = await parleyWith();
  await decide(parley, 'ship');
  await decide(parley, 'ship', { askedOf: bot });
  const [bots, managers] = await kept(parley);
  for (const filter of [{ limit: 0 }, { after: 'abc' }, { search: 1 }, { all: 'yes' }, { scopes: 'shop' }])
    await expect(parley.decisions(filter as object)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  await expect(parley.withdrawDecision('a\0')).rejects.toMatchObject({ code: 'UNKNOWN_DECISION' });
  await expect(parley.withdrawDecision(managers!.id, { by: bot })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  expect((await parley.withdrawDecision(bots!.id, { by: bot })).status).toBe('withdrawn');
});

describe('who may', () => {
  const [owner, guest] = ['owner', 'guest'].map((id) => ({ kind: 'person', id }) as const);
  const preparing = definitions(
    process(
      'P',
      `<startEvent id="s"/><userTask id="prepare"/><callActivity id="ask" calledElement="${discussion}"/>`,
      flows('s>prepare>ask'),
    ),
  );

  test('with roles: whoever sees its run reads it, and its answerer or an admin withdraws it', async () => {
    const engine = await engineWith({ roles: { admin: ['owner'] } });
    const { parley } = engine;
    const { id } = await parley.start(discussion, { input: ship, by: reviewer });
    await parley.answer(id, 'ship', { by: manager });
    const seen = () =>
      Promise.all(
        [manager, owner!, reviewer, guest!].map(async (by) => (await kept(engine.as(by).parley)).length),
      );
    expect(await seen()).toEqual([1, 1, 1, 0]);
    const [decision] = await kept(parley);
    for (const by of [reviewer, guest])
      await expect(parley.withdrawDecision(decision!.id, { by })).rejects.toMatchObject({
        code: 'FORBIDDEN',
      });
    await parley.prune({ olderThan: 'PT0S' });
    expect(await seen()).toEqual([1, 1, 0, 0]);
    expect((await engine.as(manager).parley.withdrawDecision(decision!.id)).withdrawn?.by).toEqual(manager);
  });

  test('with roles: a decision is recalled only for those who may read it, such as its scope', async () => {
    const parley = await parleyOn(preparing, { roles: { Shop: ['agent:*'] } });
    const start = (by: Party) => parley.start(discussion, { input: ship, by });
    await parley.answer((await start(reviewer)).id, 'ship', { by: manager });
    for (const by of [reviewer, manager, bot]) expect((await start(by)).status).toBe('ended');
    const prepared = async (by: Party) =>
      parley.complete((await parley.start('P')).id, 'prepare', { output: ship, by });
    expect((await prepared(bot)).status).toBe('ended');
    for (const { id, status } of [await start(guest!), await prepared(guest!)]) {
      expect(status).toBe('waiting');
      expect(JSON.stringify(await parley.journal(id))).not.toContain('recalled');
    }
  });

  test('a decision that authorize hides is not recalled, after a restart and a migration too', async () => {
    const options = {
      store: newFile(),
      authorize: ({ by, decision }) => !decision || by.id !== 'guest',
    } satisfies ParleyOptions;
    const before = await parleyOn(preparing, options);
    await decide(before, 'ship');
    const ids = [];
    for (const by of [owner, guest]) ids.push((await before.start('P', { input: ship, by })).id);
    const edited = preparing.replace('id="prepare"', 'name="Edited" id="prepare"');
    expect(await (await parleyOn(edited, options)).migrate()).toMatchObject(
      ids.map(() => ({ outcome: 'migrated' })),
    );
    const after = await parleyOn(edited, options);
    const runs = await Promise.all(ids.map((id) => after.complete(id, 'prepare')));
    expect(runs.map(({ status }) => status)).toEqual(['ended', 'waiting']);
  });

  test.each([
    ['question', { question: 'Is it lunch time?' }],
    ['verbatim', { verbatim: 'ls' }],
    ['label', { options: [{ id: 'ship', label: 'Do not ship' }, { id: 'hold' }] }],
  ])('a caller can neither plant nor reuse an answer under another %s', async (_, other) => {
    const statusAfter = async (first: StartOptions, second: StartOptions) => {
      const parley = await parleyWith();
      await parley.answer((await parley.start(discussion, first)).id, '1', { by: manager });
      return (await parley.start(discussion, second)).status;
    };
    const reworded = { ...ship, ...other };
    expect(await statusAfter({ input: reworded, by: bot }, { input: ship })).toBe('waiting');
    expect(await statusAfter({ input: ship }, { input: reworded, by: bot })).toBe('waiting');
    expect(await statusAfter({ input: ship }, { input: reworded })).toBe('ended');
    const respelled = { ...ship, question: ' ship on  FRIDAYS?', why: 'It is Friday.' };
    expect(await statusAfter({ input: ship, by: bot }, { input: respelled, by: bot })).toBe('ended');
  });

  test('authorize has the last word, and is shown the decision', async () => {
    const engine = await engineWith({
      authorize: ({ action, decision }) => decision?.scope !== (action === 'read' ? 'payroll' : 'shop'),
    });
    for (const scope of ['shop', 'payroll']) await decide(engine.parley, 'ship', { remember: { scope } });
    const { parley } = engine.as(manager);
    expect(await kept(parley)).toMatchObject([{ scope: 'shop' }]);
    for (const { id } of await kept(engine.parley))
      await expect(parley.withdrawDecision(id)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });
});

describe('copy', () => {
  test('takes them to another store in their order, and undoes no withdrawal on either side', async () => {
    const [to, clock] = [newFile(), manualClock()];
    const engine = await engineWith({ store: newFile(), clock });
    const { parley } = engine;
    await decide(parley, 'ship');
    await decide(parley, 'hold');
    await decide(parley, 'ship', { id: 'other' });
    await engine.copyRuns({ to });
    const there = await parleyWith({ store: to, clock });
    const [other, latest] = await kept(parley);
    expect(await kept(there)).toEqual(await kept(parley));
    await parley.withdrawDecision(other!.id);
    await there.withdrawDecision(latest!.id);
    await engine.copyRuns({ to });
    expect((await kept(there)).map(({ status }) => status)).toEqual(['withdrawn', 'withdrawn', 'replaced']);
  });

  test('takes none from a folder, whose files anybody can write', async () => {
    const [folder, to] = [scratch(), newFile()];
    const engine = await engineWith();
    const { parley } = engine;
    await decide(parley, 'ship');
    await engine.copyRuns({ to: { folder } });
    expect(await engine.copyRuns({ from: { folder }, to })).toEqual({ copied: 1, skipped: 0 });
    expect(await kept(await parleyWith({ store: to }))).toEqual([]);
  });
});
