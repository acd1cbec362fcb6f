import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createParley, type Run } from 'parley-bpmn';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { randomDiagram } from '../semantics/random-diagram.ts';
import { randomMove } from '../semantics/random-move.ts';
import { dice } from '../semantics/random-net.ts';
import { manualClock } from '../support/clock.ts';
import { scratch } from '../support/scratch.ts';

const seeds = Number(process.env.PARLEY_ORACLE_SEEDS ?? 25);
// The diagrams have conditions in JUEL on purpose, and each load warns of them.
const logger = pino({ level: 'silent' });
const comparable = ({ status, open, output, end, error }: Run) => ({
  status,
  open,
  output,
  end,
  code: error?.code,
});

test('a run that is moved by position to a copy of its diagram goes on as its twin does, wherever it stands', async () => {
  let migrations = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const xml = randomDiagram(dice(seed));
    const folder = scratch({ 'test.bpmn': xml });
    const clock = manualClock();
    const options = { diagrams: [folder], clock, logger, limits: { steps: 100 } };
    const open = () => createParley({ ...options, store: join(folder, 'runs.db') });
    const still = await createParley(options);
    let moved = await open();
    let [twin, run] = [
      await still.start('P', { input: { n: 0 } }),
      await moved.start('P', { input: { n: 0 } }),
    ];
    const [roll, sameRoll] = [dice(seed), dice(seed)];

    for (let move = 0; move < 12 && run.status === 'waiting' && run.open.length < 50; move++) {
      if (move % 3 === seed % 3) {
        writeFileSync(join(folder, 'test.bpmn'), `${xml}<!-- ${move} -->`);
        await moved.close();
        moved = await open();
        expect(await moved.migrate({ byPosition: true }), `seed ${seed}`).toMatchObject([
          { outcome: 'migrated' },
        ]);
        migrations++;
      }
      clock.advance((move % 3) * 1_200_000);
      [twin, run] = [await randomMove(still, twin, roll), await randomMove(moved, run, sameRoll)];
      expect(comparable(run), `seed ${seed}, move ${move}\n${xml}`).toEqual(comparable(twin));
    }
    await Promise.all([still.close(), moved.close()]);
  }
  expect(migrations).toBeGreaterThan(seeds / 2);
});
