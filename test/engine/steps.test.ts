import { Writable } from 'node:stream';
import { BpmnError, wait, type Context, type ParleyOptions } from 'parley-bpmn';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const deploy = (risky = 'End_Held') =>
  definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      nodes('task', 'A_Build'),
      nodes('exclusiveGateway', 'GW'),
      nodes('endEvent', 'End_Held End_Shipped'),
      flows('s>A_Build>GW'),
      flow('GW', risky, { name: 'it’s risky' }),
      flow('GW', risky === 'End_Held' ? 'End_Shipped' : 'End_Held', { name: 'no' }),
    ),
  );

async function started(options: ParleyOptions, input = {}) {
  const parley = await parleyOn(deploy(), options);
  return { parley, run: await parley.start('P', { input }) };
}

const built = { P: { A_Build: () => ({ artifact: 'a.tgz' }) } };

describe('handlers and judges', () => {
  test('the diagram alone decides where a ruling leads', async () => {
    const options = { handlers: built, judges: { P: { GW: async () => "IT'S  risky" } } };
    const ends = [];
    for (const target of ['End_Held', 'End_Shipped']) {
      ends.push((await (await parleyOn(deploy(target), options)).start('P')).end);
    }
    expect(ends).toEqual(['End_Held', 'End_Shipped']);
  });

  test('outputs replace top-level keys, and an unbound end writes the data', async () => {
    const judges = {
      P: { GW: () => ({ choice: 'End_Shipped', output: { nested: { b: 2 } }, reason: 'small' }) },
    };
    const { parley, run } = await started({ handlers: built, judges }, { ref: 'main', nested: { a: 1 } });
    expect(run).toMatchObject({ status: 'ended', end: 'End_Shipped', open: [] });
    expect(run.output).toEqual({ ref: 'main', nested: { b: 2 }, artifact: 'a.tgz' });
    expect(await parley.journal(run.id)).toContainEqual(
      expect.objectContaining({
        request: 'GW:1',
        resolver: 'judge',
        choice: ['GW_End_Shipped'],
        reason: 'small',
      }),
    );
  });

  test('a handler is told where it is, cannot change the data, and logs with its run and element', async () => {
    const lines: string[] = [];
    const logger = pino(new Writable({ write: (line, _, done) => (lines.push(String(line)), done()) }));
    const clock = manualClock();
    let seen!: Context;
    const A_Build = (context: Context) => {
      seen = { ...context };
      context.log.info('building');
      context.notify('On its way.');
    };
    const { parley, run } = await started({ handlers: { P: { A_Build } }, logger, clock }, { list: [1] });
    expect(seen).toMatchObject({
      runId: run.id,
      attempt: 1,
      now: clock.now(),
      callers: [],
      request: { element: 'A_Build' },
    });
    expect(seen.idempotencyKey).toBe(`${run.id}/A_Build:1`);
    expect(() => (seen.data.list as number[]).push(2)).toThrow(TypeError);
    expect(JSON.parse(lines[0]!)).toMatchObject({ run: run.id, element: 'A_Build', msg: 'building' });
    expect(await parley.journal(run.id)).toContainEqual(
      expect.objectContaining({ type: 'notified', text: 'On its way.' }),
    );
  });

  test('unbound steps wait, and a bound one is not open to outsiders', async () => {
    const { parley, run } = await started({
      handlers: { P: { A_Build: () => Promise.reject(new Error('no')) } },
    });
    await expect(parley.complete(run.id, 'A_Build')).rejects.toMatchObject({ code: 'NOT_OPEN' });
    const waiting = await started({ handlers: built });
    expect(waiting.run.open).toMatchObject([
      { kind: 'choice', branches: [{ name: 'it’s risky', target: 'End_Held' }, { name: 'no' }] },
    ]);
    await expect(waiting.parley.complete(waiting.run.id, 'GW', { choice: 'maybe' })).rejects.toMatchObject({
      code: 'INVALID_CHOICE',
    });
    expect(await waiting.parley.get(waiting.run.id)).toEqual(waiting.run);
  });

  test('text that looks like an expression, and a key such as __proto__, are only data', async () => {
    const output = JSON.parse('{"__proto__":{"polluted":true},"text":"${environment.variables} =1+1"}');
    const { parley, run } = await started({ judges: { P: { GW: () => 'no' } } });
    const ended = await parley.complete(run.id, 'A_Build', { output });
    expect(JSON.stringify(ended.output)).toBe(JSON.stringify(output));
    expect(Object.getPrototypeOf(ended.output)).toBe(Object.prototype);
  });

  test('a guard can answer instead, change what is shown, and overrule; the journal keeps both rulings', async () => {
    const guard = {
      instead: ({ data }: Context) => (data.skip ? 'no' : undefined),
      show: () => ({ shown: true }),
      review: (ruling: unknown, { data }: Context) =>
        data.hold ? { choice: 'End_Held', reason: 'on hold' } : ruling,
    };
    const shown: unknown[] = [];
    const judges = { P: { GW: ({ data }: Context) => (shown.push(data), { choice: 'no', reason: 'fine' }) } };
    const { parley, run } = await started(
      { handlers: built, judges, guards: { P: { GW: guard } } },
      { hold: true },
    );
    expect(await parley.journal(run.id)).toContainEqual(
      expect.objectContaining({
        choice: ['GW_End_Held'],
        overruled: { choice: ['GW_End_Shipped'], reason: 'fine' },
      }),
    );
    expect((await parley.start('P', { input: { skip: true } })).end).toBe('End_Shipped');
    expect(shown).toEqual([{ shown: true }]);
  });
});

describe('incidents', () => {
  const record = {
    type: 'object',
    required: ['at'],
    properties: { at: { type: 'string', format: 'date-time' } },
  };

  test.each<[string, ParleyOptions, string, RegExp]>([
    [
      'a throw',
      { handlers: { P: { A_Build: () => Promise.reject(new TypeError('no disk')) } } },
      'HANDLER_FAILED',
      /test\.bpmn:5 A_Build: the handler threw TypeError: no disk/,
    ],
    [
      'an output that is not JSON',
      { handlers: { P: { A_Build: () => ({ sizes: [1, NaN] }) } } },
      'INVALID_OUTPUT',
      /found NaN at sizes\.1/,
    ],
    [
      'an output that is not an object',
      { handlers: { P: { A_Build: () => [1] } } },
      'INVALID_OUTPUT',
      /expected the output to be an object/,
    ],
    [
      'a ruling that names no branch',
      { handlers: built, judges: { P: { GW: () => 'noo' } } },
      'INVALID_CHOICE',
      /GW: expected "it’s risky" or "no", but the judge returned "noo"\. Did you mean "no"\?/,
    ],
    [
      'two branches at an exclusive gateway',
      { handlers: built, judges: { P: { GW: () => ['no', 'End_Held'] } } },
      'INVALID_CHOICE',
      /expected one branch/,
    ],
    [
      'a record that breaks its schema',
      {
        handlers: { P: { ...built.P, End_Shipped: () => ({ at: 'noon' }) } },
        judges: { P: { GW: () => 'no' } },
        schemas: { P: { records: { End_Shipped: record } } },
      },
      'INVALID_RECORD',
      /End_Shipped: the record does not conform.* at: expected it to match format "date-time", but found "noon"/,
    ],
    [
      'a pure handler that is not synchronous',
      { handlers: { P: { A_Build: { handler: async () => ({}), pure: true } } } },
      'HANDLER_FAILED',
      /returned a promise/,
    ],
    [
      'a bad deadline',
      { handlers: { P: { A_Build: () => wait({ prompt: 'Go?', deadline: 'soon' }) } } },
      'INVALID_OUTPUT',
      /expected deadline to be an ISO 8601 duration/,
    ],
  ])('%s holds the run', async (_, options, code, message) => {
    const { run } = await started(options);
    expect(run).toMatchObject({
      status: 'incident',
      error: { code, process: 'P', message: expect.stringMatching(message) },
    });
    expect(run.output).toBeUndefined();
  });

  test('retry carries on from the step that threw', async () => {
    const A_Build = ({ attempt }: Context) => {
      if (attempt === 1) throw new Error('flaky');
    };
    const { parley, run } = await started({
      handlers: { P: { A_Build } },
      judges: { P: { GW: () => 'no' } },
    });
    expect((await parley.retry(run.id)).status).toBe('ended');
    await expect(parley.retry(run.id)).rejects.toMatchObject({ code: 'NOTHING_TO_RETRY' });
  });

  test('a BpmnError that nothing catches fails the run', async () => {
    const { run } = await started({
      handlers: { P: { A_Build: () => Promise.reject(new BpmnError('NO_DISK', 'it is full')) } },
    });
    expect(run).toMatchObject({ status: 'failed', error: { code: 'NO_DISK', element: 'A_Build' } });
  });

  const timer =
    '<intermediateCatchEvent id="b"><timerEventDefinition><timeDuration>PT0S</timeDuration></timerEventDefinition></intermediateCatchEvent>';
  test.each([
    ['handlers', nodes('task', 'a b'), 's>a>b>a', { a: () => ({}), b: async () => ({}) }],
    ['gateways alone', nodes('exclusiveGateway', 'a b'), 's>a>b>a', {}],
    [
      'a fork that feeds itself',
      nodes('exclusiveGateway', 'a c') + nodes('parallelGateway', 'b'),
      's>a>b>a b>c>a',
      {},
    ],
    ['a timer of no length', nodes('exclusiveGateway', 'a') + timer, 's>a>b>a', {}],
  ])('an endless loop of %s is stopped', async (_, steps, chains, handlers) => {
    const xml = definitions(process('P', nodes('startEvent', 's'), steps, flows(...chains.split(' '))));
    const parley = await parleyOn(xml, { handlers: { P: handlers }, limits: { steps: 3000 } });
    expect(await parley.start('P')).toMatchObject({
      status: 'incident',
      error: { code: 'LIMIT_EXCEEDED', message: expect.stringContaining('endless loop') },
    });
  });
});

describe('questions', () => {
  const schema = { type: 'object', required: ['ok'], properties: { ok: { type: 'boolean' } } };
  const asking = {
    P: {
      A_Build: () =>
        wait({
          prompt: 'Built?',
          schema,
          deadline: 'P2D',
          onDeadline: { ok: false },
          askedOf: { kind: 'person', id: 'builder' },
        }),
    },
  };

  test('an answer is checked, and a refused one is journalled', async () => {
    const { parley, run } = await started({ handlers: asking, clock: manualClock() });
    expect(run.open).toMatchObject([
      { kind: 'task', prompt: 'Built?', schema, deadline: '2030-01-03T00:00:00.000Z' },
    ]);
    await expect(parley.complete(run.id, 'A_Build', { output: { ok: 'yes' } })).rejects.toThrow(
      'ok: expected true or false, but found "yes"',
    );
    for (const by of [{ kind: 'agent' }, { kind: 'person', id: 'tester' }] as const) {
      await expect(parley.complete(run.id, 'A_Build', { output: { ok: true }, by })).rejects.toMatchObject({
        code: 'WRONG_ANSWERER',
      });
    }
    const refused = (await parley.journal(run.id)).filter((entry) => entry.type === 'refused');
    expect(refused.map(({ sent }) => sent.output)).toEqual([{ ok: 'yes' }, { ok: true }, { ok: true }]);
    expect((await parley.complete(run.id, 'A_Build', { output: { ok: true } })).open[0]!.element).toBe('GW');
  });

  test('a deadline that passes gives its output, and get does not fire it', async () => {
    const clock = manualClock();
    const { parley, run } = await started({ handlers: asking, judges: { P: { GW: () => 'no' } }, clock });
    clock.advance(2 * 86_400_000);
    expect((await parley.get(run.id)).status).toBe('waiting');
    await expect(parley.complete(run.id, run.open[0]!.id, { output: { ok: true } })).rejects.toMatchObject({
      code: 'TOO_LATE',
    });
    expect((await parley.get(run.id)).output).toEqual({ ok: false });
  });
});

describe('calls on a Parley', () => {
  test('a start key gives the same run, and refuses other input', async () => {
    const parley = await parleyOn(deploy());
    const runs = await Promise.all(
      [1, 2, 3].map(() => parley.start('P', { key: 'k', input: { a: 1, b: 2 } })),
    );
    expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
    expect((await parley.start('P', { key: 'k', input: { b: 2, a: 1 } })).id).toBe(runs[0]!.id);
    await expect(parley.start('P', { key: 'k', input: { a: 2 } })).rejects.toMatchObject({
      code: 'KEY_REUSED',
    });
  });

  test('with wait: false, a call returns while the handler works', async () => {
    let finish!: () => void;
    const A_Build = () => new Promise<void>((resolve) => (finish = resolve));
    const parley = await parleyOn(deploy(), { handlers: { P: { A_Build } } });
    const run = await parley.start('P', { wait: false });
    expect(run).toMatchObject({
      status: 'running',
      open: [],
      pending: [{ element: 'A_Build', attempts: 1 }],
    });
    finish();
    expect((await parley.next(run.id)).open[0]!.element).toBe('GW');
  });

  test('the memory store forgets old finished runs, but none that waits or has a key', async () => {
    const judges = { P: { GW: () => 'no' } };
    const parley = await parleyOn(deploy(), { judges, limits: { finishedRunsInMemory: 2 } });
    const finished = async (key?: string) =>
      parley.complete((await parley.start('P', { key })).id, 'A_Build');
    const [waiting, keyed, oldest] = [await parley.start('P'), await finished('k'), await finished()];
    const latest = [await finished(), await finished()];
    await expect(parley.get(oldest.id)).rejects.toMatchObject({ code: 'UNKNOWN_RUN' });
    for (const run of [waiting, keyed, ...latest]) expect(await parley.get(run.id)).toEqual(run);
  });

  test('mistakes in a call are named', async () => {
    const { parley, run } = await started({});
    await expect(parley.start('Q')).rejects.toMatchObject({ code: 'UNKNOWN_PROCESS' });
    await expect(parley.complete(run.id, 'A_Biuld')).rejects.toThrow('Did you mean "A_Build"?');
    await expect(parley.complete(run.id, 'A_Build', { ouput: {} } as never)).rejects.toThrow(
      'Did you mean "output"?',
    );
    await expect(
      parley.complete(run.id, 'A_Build', { output: { text: 'x'.repeat(1_000_001) } }),
    ).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    await parley.close();
    await expect(parley.get(run.id)).rejects.toMatchObject({ code: 'CLOSED' });
  });
});
