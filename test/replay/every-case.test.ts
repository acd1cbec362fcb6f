import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { explore, replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { playMoves } from '../../engine/tools/moves/play-moves.ts';
import { virtualClock } from '../../engine/runtime/offline/virtual-clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const caseFile = (name: string) => fileURLToPath(new URL(`../semantics/cases/${name}`, import.meta.url));
const cases = Object.entries<{ steps: any[] }>(JSON.parse(readFileSync(caseFile('cases.json'), 'utf8')));

test.for(cases)(
  '%s replays, forks, survives a migration half-way, and is explored to ends that can be reached',
  async ([name, { steps }]) => {
    const diagrams = [caseFile(`${name}.bpmn`)];
    const clock = virtualClock(0);
    const store = join(scratch(), 'runs.db');
    const parley = await parleyWith({ diagrams, clock });
    const straight = await playMoves(parley, steps, { clock });
    const journal = await parley.journal(straight.id);
    for (const live of [false, true]) {
      expect((await replay(journal, { live })).results).toMatchObject([{ outcome: 'same', journal }]);
    }

    const last = journal.findLast((entry) => entry.type === 'resolved' && entry.resolver === 'outside');
    if (last?.type === 'resolved') {
      const { request: at, output, choice, error } = last;
      const fork = await parley.fork(straight.id, { at });
      const again = await parley.complete(fork.id, at, { output: output as object, choice, error });
      expect(again.end).toBe(straight.end);
    }

    const half = Math.ceil(steps.length / 2);
    const { id, status } = await playMoves(
      await parleyWith({ diagrams, clock, store }),
      steps.slice(0, half),
      { clock },
    );
    const edited = await parleyWith({
      diagrams: [scratch({ 'edited.bpmn': `${readFileSync(diagrams[0]!, 'utf8')}\n<!-- edited -->` })],
      clock,
      store,
    });
    expect(await edited.migrate({ runs: [id] })).toMatchObject([
      { outcome: status === 'waiting' ? 'migrated' : 'left' },
    ]);
    expect((await playMoves(edited, steps.slice(half), { clock, run: id })).status).toBe(straight.status);

    const { ends, findings } = await explore(steps[0].start, { diagrams, maxLoops: 3 });
    const ways = [...ends, ...findings].filter(({ moves }) => moves);
    expect(ways.length).toBeGreaterThan(0);
    for (const { moves, end } of ways as typeof ends) {
      const run = await playMoves(parley, moves, { clock });
      if (end !== undefined) expect(run.end).toBe(end);
    }
    if (straight.end !== undefined) expect(ends.map(({ end }) => end)).toContain(straight.end);
  },
);
