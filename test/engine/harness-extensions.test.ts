import type { Entry, JsonObject, Notice, NoticeKind, Parley } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { eventually } from '../durability/site.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const ext = (inner: string) => `<extensionElements>${inner}</extensionElements>`;
const task = (id: string, inner: string) => `<task id="${id}">${ext(inner)}</task>`;
const call = (id: string, callee: string, inner = '') =>
  `<callActivity id="${id}" calledElement="${callee}">${ext(inner)}</callActivity>`;
const codes = '<h:adjudication codes=" stands\n withdrawn "/>';
const judged = definitions(process('P', task('a', codes), nodes('task', 'b'), flows('a>b')));
const asking = definitions(process('P', call('ask', 'Process_HumanAgentDiscussion')));

test('a request has the extensions that are left to its doer, and those of its global task', async () => {
  const own =
    '<h:skill ref="make"/><h:bean op="note"/><x:form xmlns:x="urn:x" v="1"> Hi <x:field id="f"/></x:form>';
  const global = `<globalTask id="G">${ext('<h:bean op="claim"/><h:fulfilment kinds="person"/>')}</globalTask>`;
  const parley = await parleyOn(definitions(global, process('P', call('a', 'G', own))));
  const namespace = expect.stringContaining('/processes/ns#');
  const field = { namespace: 'urn:x', name: 'field', attributes: { id: 'f' } };
  expect((await parley.start('P')).open[0]!.extensions).toEqual([
    { namespace, name: 'bean', attributes: { op: 'note' } },
    { namespace: 'urn:x', name: 'form', attributes: { v: '1' }, text: 'Hi', children: [field] },
    { namespace, name: 'fulfilment', attributes: { kinds: 'person' } },
  ]);
});

test('check finds misspelt attributes and values', async () => {
  const wrong =
    '<h:bean opp="note"/><h:bean op="reslove"/><h:policy enforcment="strict"/><h:fulfilment kind="person"/><h:adjudication code="x"/><h:judgement reasons="x"/>';
  const right = `${codes}<h:bean op="claim" store="beans/"/><h:policy relaxable="false"/><h:raci ref="x"/>`;
  const cwd = scratch({
    'p.bpmn': definitions(process('P', task('a', wrong), task('b', right), flows('a>b'))),
  });
  const { stdout } = await command(['check', 'p.bpmn'], { cwd });
  const hints = [...stdout.matchAll(/Did\s+you\s+mean\s+"(\w+)"/g)].map(([, name]) => name);
  expect(hints.sort()).toEqual(['codes', 'enforcement', 'kinds', 'op', 'reason', 'resolve']);
});

describe('adjudication codes', () => {
  test('are the only outcomes, as a choice or in the output, and the call can be repeated', async () => {
    const diagrams = [scratch({ 'p.bpmn': judged })];
    const parley = await parleyWith({ diagrams });
    const { id, open } = await parley.start('P');
    expect(open[0]).toMatchObject({ outcomes: ['stands', 'withdrawn'], schema: { required: ['outcome'] } });
    const both = { choice: 'stands', output: { outcome: 'withdrawn' } };
    for (const answer of [{}, { choice: 'stand' }, { output: { outcome: 'overruled' } }, both])
      await expect(parley.complete(id, 'a', answer)).rejects.toMatchObject({ code: 'INVALID_CHOICE' });
    const answer = { choice: 'STANDS', output: { why: 'clear' }, key: 'k', metadata: { target: 'a.md' } };
    await parley.complete(id, 'a', answer);
    await parley.complete(id, 'a', answer);
    await expect(parley.complete(id, 'a', { ...answer, choice: 'withdrawn' })).rejects.toThrow();
    expect((await parley.get(id, { data: true })).data).toEqual({ outcome: 'stands', why: 'clear' });
    expect((await replay([await parley.journal(id)], { diagrams, live: true })).ok).toBe(true);
  });

  test('need no place in a schema that forbids other fields', async () => {
    const schemas = { P: { outputs: { a: z.strictObject({ why: z.string() }) } } };
    const parley = await parleyOn(judged, { schemas });
    const { id } = await parley.start('P');
    const complete = (output: JsonObject) => parley.complete(id, 'a', { choice: 'stands', output });
    await expect(complete({ why: 'clear', more: 1 })).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
    await complete({ why: 'clear' });
    expect((await parley.get(id, { data: true })).data).toEqual({ outcome: 'stands', why: 'clear' });
  });

  test('hold a handler too', async () => {
    const parley = await parleyOn(judged, { handlers: { P: { a: () => ({ outcome: 'maybe' }) } } });
    expect((await parley.start('P')).error?.message).toContain('"stands" or "withdrawn"');
  });

  test('come from the caller where the step defers to it', async () => {
    const callee = process('Q', task('q', '<h:adjudication defers="caller"/>'));
    const parley = await parleyOn(definitions(process('P', call('c', 'Q', codes)), callee));
    const { id } = await parley.start('P', { input: { n: 1 } });
    const [request] = (await parley.get(id, { data: true })).open;
    expect(request).toMatchObject({ outcomes: ['stands', 'withdrawn'], data: { n: 1 } });
  });
});

test('a call with no question waits for one, and takes the rest from the data', async () => {
  const diagrams = [scratch({ 'p.bpmn': asking })];
  const parley = await parleyWith({ diagrams });
  const input = { askedOf: { kind: 'person', id: 'dana' } };
  const { id, status } = await parley.start('P', { input });
  expect(status).toBe('waiting');
  await expect(parley.complete(id, 'ask', {})).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  const answer = { output: { question: 'Which region?' }, key: 'k' };
  await parley.complete(id, 'ask', answer);
  expect((await parley.complete(id, 'ask', answer)).open).toMatchObject([input]);
  expect((await replay([await parley.journal(id)], { diagrams, live: true })).ok).toBe(true);

  const other = await parley.start('P', { input });
  expect((await parley.update(other.id, { data: answer.output })).open).toMatchObject([input]);
  expect((await parley.start('P', { input: { question: 7 } })).status).toBe('incident');
});

test('a run of format 1 is not held to codes, and has an incident where there is no question', async () => {
  const both = definitions(
    process('P', task('a', codes), call('ask', 'Process_HumanAgentDiscussion'), flows('a>ask')),
  );
  const parley = await parleyOn(both);
  const [header, ...rest] = await parley.journal((await parley.start('P')).id);
  const old = [{ ...header, format: 1 } as Entry, ...rest];
  expect(await parley.fork(old, { at: 'a', output: {} })).toMatchObject({
    status: 'incident',
    error: { element: 'ask' },
  });
});

describe('a hook', () => {
  const xml = definitions(
    process('P', call('c', 'Q', '<h:bean op="resolve"/>'), nodes('task', 'a b'), flows('a>c>b')),
    process('Q', nodes('task', 'q'), nodes('endEvent', 'e'), flows('q>e')),
  );
  function listening(parley: Parley, notices?: NoticeKind[]) {
    const heard: Notice<NoticeKind>[] = [];
    void parley.work({
      notices,
      onNotice: (notice) => void heard.push(notice),
    });
    return heard;
  }
  const brief = (notice: Notice<NoticeKind>) =>
    'request' in notice ? `${notice.type} ${notice.request.element}` : notice.type;

  test('hears of every step, of a call once it is back, and of nothing twice', async () => {
    const setup = { diagrams: [scratch({ 'p.bpmn': xml })], store: `${scratch({})}/runs.db` };
    let isBroken = true;
    const b = () => (isBroken ? Promise.reject(new Error('no disk')) : { done: true });
    // The program that moves the run has no hook.
    const mover = await parleyWith({ ...setup, handlers: { P: { b } } });
    const { id } = await mover.start('P', { key: 'x', metadata: { bean: 'b-1' } });
    async function hear(count: number) {
      const worker = await parleyWith(setup);
      const heard = listening(worker, ['task', 'closed', 'incident', 'finished']);
      await eventually(() => heard).toHaveLength(count);
      await worker.close();
      return heard;
    }

    await mover.complete(id, 'a', { reason: 'easy', metadata: { target: 'a.md' } });
    const first = await hear(2);
    expect(first.map(brief)).toEqual(['closed a', 'task q']);
    expect(first[0]).toMatchObject({ key: 'x', reason: 'easy', metadata: { bean: 'b-1', target: 'a.md' } });

    await mover.complete(id, 'q');
    const second = await hear(3);
    expect(second.map(brief)).toEqual(['closed q', 'closed c', 'incident']);
    expect(second[1]).toMatchObject({
      how: 'answered',
      output: { end: 'e' },
      request: { id: 'c:1', extensions: [{ attributes: { op: 'resolve' } }] },
    });

    isBroken = false;
    await mover.retry(id);
    expect(await hear(2)).toMatchObject([
      { type: 'closed', output: { done: true } },
      { type: 'finished', status: 'ended' },
    ]);
  });

  test('hears of each step of a long run once, and in order, although a delivery fails', async () => {
    const looping = xml.replace(
      '</process>',
      `${flows('b>a')}${nodes('startEvent', 's')}${flows('s>a')}</process>`,
    );
    const parley = await parleyOn(looping, { logger: pino({ level: 'silent' }) });
    const { id } = await parley.start('P');
    const heard: string[] = [];
    const laps = async (count: number) => {
      for (let lap = 0; lap < count; lap++)
        for (const step of ['a', 'q', 'b']) await parley.complete(id, step);
    };
    await laps(20);
    await parley.complete(id, 'a');
    let fails = true;
    void parley.work({
      notices: ['closed'],
      onNotice({ request }) {
        if (heard.length === 82 && fails) {
          fails = false;
          throw new Error('no disk');
        }
        heard.push(request.element);
      },
    });
    await eventually(() => heard).toHaveLength(81);
    for (const step of ['q', 'b']) await parley.complete(id, step);
    await eventually(() => heard.join('')).toBe('aqcb'.repeat(21));
    expect(fails).toBe(false);
  });

  test('that asks for no kinds hears only of questions and notes', async () => {
    const parley = await parleyOn(xml, { handlers: { P: { b: ({ notify }) => notify('Done') } } });
    const { id } = await parley.start('P');
    for (const step of ['a', 'q']) await parley.complete(id, step);
    const heard = listening(parley);
    await eventually(() => heard.map(brief)).toEqual(['note']);
    await expect(parley.work({ notices: ['close' as NoticeKind] })).rejects.toThrow('Did you mean "closed"?');
  });
});
