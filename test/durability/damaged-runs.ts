import { join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const waitsAnHour = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('task', 'a b c'),
    '<intermediateCatchEvent id="hour"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></intermediateCatchEvent>',
    flows('s>a>hour>b', 'a>c'),
  ),
);

/** A store with a sound run at the timer, and a copy of it, `damaged`, whose journal has been changed. */
export async function storeWith(store: string | undefined, change = (journal: string) => journal) {
  const logged: object[] = [];
  const logger = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  const clock = manualClock();
  const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': waitsAnHour })], store, clock, logger });
  const { parley, services } = engine;
  const sound = await parley.complete((await parley.start('P')).id, 'a');
  const { row } = await services.runs.take(sound.id);
  const entries = JSON.parse(
    change(JSON.stringify(await parley.journal(sound.id)).replace(sound.id, 'damaged')),
  );
  for (const part of [entries.slice(0, 2), entries.slice(2)])
    expect(await services.store.commit({ row: { ...row, id: 'damaged' }, entries: part })).toBe(true);
  return { ...engine, sound, logged, clock };
}

/** The run `damaged` is refused, holds up no other, and can be found, cancelled and pruned. */
export async function expectContained(setup: Awaited<ReturnType<typeof storeWith>>, code: string) {
  const { parley, services, sound, logged, clock } = setup;
  await expect(parley.next('damaged')).rejects.toMatchObject({ code });
  for (const inbox of [true, false]) {
    expect((await parley.runs({ inbox })).runs.map(({ id }) => id)).toEqual([sound.id]);
    expect(logged.splice(0)).toMatchObject([{ run: 'damaged' }]);
  }
  const outcomes = Object.fromEntries((await parley.migrate()).map(({ run, outcome }) => [run, outcome]));
  expect(outcomes).toEqual({ [sound.id]: 'current', damaged: expect.not.stringMatching('migrated') });
  const refused: string[] = [];
  const counts = await setup.copyRuns({
    to: join(scratch(), 'copy.db'),
    onRefused: (run) => refused.push(run),
  });
  expect([counts.copied, refused]).toEqual([1, ['damaged']]);

  clock.advance(3_600_000);
  await expect(parley.tick()).rejects.toMatchObject({ code });
  expect((await parley.get(sound.id)).open).toMatchObject([{ element: 'c' }, { element: 'b' }]);

  const by = { kind: 'person', id: 'operator' } as const;
  const cancelled = await parley.cancel('damaged', { by, reason: 'It is damaged.' });
  expect(cancelled).toMatchObject({ id: 'damaged', process: 'P', status: 'cancelled', open: [] });
  expect(await parley.cancel('damaged')).toEqual(cancelled);
  const { last } = (await services.store.head('damaged'))!;
  expect(await parley.journal('damaged', { after: last - 2 })).toMatchObject([
    { type: 'stopped', by, reason: 'It is damaged.' },
    { type: 'finished', status: 'cancelled' },
  ]);
  expect(await parley.tick()).toEqual([]);
  await parley.runs({ inbox: true });
  expect(logged).toEqual([]);

  expect(await parley.prune({ olderThan: 'PT0S' })).toBe(1);
  await expect(parley.get('damaged')).rejects.toMatchObject({ code: 'UNKNOWN_RUN' });
  expect((await parley.runs()).runs).toMatchObject([{ id: sound.id }]);
}

/** What every kind of store does with a journal that it reads as it was written, but that no run could write. */
export function damagedRunSuite(newStore: () => string | undefined) {
  describe('a run is refused, and can be cancelled and pruned, if its journal has', () => {
    test.for([
      [
        'a consequence that the diagram does not have',
        '"hour:1"',
        '"b:1"',
        'INVALID_JOURNAL',
        'does not fit',
      ],
      [
        'a move on a request that is not open',
        /(?<="resolved","request":)"a:1"/,
        '"b:1"',
        'INVALID_JOURNAL',
        '"b:1"',
      ],
      ['a header that lacks a field', '"sources"', '"sauces"', 'INVALID_JOURNAL', 'cannot be replayed'],
      ['a diagram that the store has lost', /"hash":"\w+"/, '"hash":"0"', 'STORE_DAMAGED', 'lost its copy'],
    ] as const)('%s', async ([, from, to, code, words]) => {
      const setup = await storeWith(newStore(), (journal) => journal.replace(from, to));
      await expect(setup.parley.get('damaged')).rejects.toThrow(words);
      await expectContained(setup, code);
    });
  });
}
