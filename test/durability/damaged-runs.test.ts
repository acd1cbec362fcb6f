import { join } from 'node:path';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const waitsAnHour = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('task', 'a b'),
    '<intermediateCatchEvent id="hour"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></intermediateCatchEvent>',
    flows('s>a>hour>b'),
  ),
);

/** A store with a sound run at the timer, and a copy of it, `damaged`, whose journal has been changed. */
async function storeWith(change: (journal: string) => string) {
  const folder = scratch({ 'p.bpmn': waitsAnHour });
  const logged = [];
  const logger = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  const options = {
    diagrams: [join(folder, 'p.bpmn')],
    store: join(folder, 'runs.db'),
    clock: manualClock(),
    logger,
  };
  const { parley, services } = await engineWith(options);
  const sound = await parley.complete((await parley.start('P')).id, 'a');
  const { row } = await services.runs.take(sound.id);
  const entries = JSON.parse(
    change(JSON.stringify(await parley.journal(sound.id)).replace(sound.id, 'damaged')),
  );
  expect(await services.store.commit({ row: { ...row, id: 'damaged' }, entries })).toBe(true);
  return { parley: await parleyWith(options), sound, logged, clock: options.clock };
}

test.for([
  [
    'a consequence that the diagram does not have',
    '"hour:1"',
    '"b:1"',
    'INVALID_JOURNAL',
    'does not fit its diagram',
  ],
  [
    'a move on a request that is not open',
    '"resolved","request":"a:1"',
    '"resolved","request":"b:1"',
    'INVALID_JOURNAL',
    '"b:1"',
  ],
  ['a newer format', /"format":\d+/, '"format":99', 'NEWER_FORMAT', 'Upgrade Parley'],
  ['a diagram that the store has lost', /"hash":"\w+"/, '"hash":"0"', 'STORE_DAMAGED', 'lost its copy'],
])('a journal with %s is refused, and not carried on', async ([, from, to, code, words]) => {
  const { parley } = await storeWith((journal) => journal.replace(from, to));
  await expect(parley.next('damaged')).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});

test('a damaged run neither hides the others nor holds up their timers', async () => {
  const { parley, sound, logged, clock } = await storeWith((journal) => journal.replace('"hour:1"', '"b:1"'));
  expect((await parley.runs()).runs.map(({ id }) => id)).toEqual([sound.id]);
  expect(logged).toMatchObject([{ run: 'damaged' }]);
  clock.advance(3_600_000);
  await expect(parley.tick()).rejects.toMatchObject({ code: 'INVALID_JOURNAL' });
  expect((await parley.get(sound.id)).open).toMatchObject([{ element: 'b' }]);
});
