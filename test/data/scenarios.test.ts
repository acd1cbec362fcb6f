import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createParley } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { freezeState, thawState } from '../../engine/machine/snapshot.ts';
import { headerOf, LiveRun } from '../../engine/runtime/actor/live-run.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { Driver } from './driver.ts';
import { dataSuite, scenarios } from './suite.ts';

describe('on SQLite, reopened between steps', () => {
  dataSuite(() => ({ store: join(scratch(), 'runs.db') }), { reopen: true });
});

test.for(scenarios)(
  '%s: in memory, replayed, and thawed after every entry',
  async ([, scenario], context) => {
    const driver = new Driver(scenario);
    await driver.play(context);
    const journal = await driver.parley.journal(driver.run.id);
    const { diagrams, handlers } = driver.options;
    for (const live of [false, true]) {
      const [result] = (await replay(journal, { diagrams, handlers, live })).results;
      expect(result!.difference?.message ?? result!.problem ?? result!.outcome).toBe('same');
    }

    const { services } = await engineWith(driver.options);
    const deployment = await services.deployments.forRun(headerOf(journal));
    const moves = journal.filter(({ type }) => type === 'resolved').map(({ seq }) => seq - 1);
    let copy = LiveRun.replay(deployment, journal.slice(0, moves[0]));
    for (const [index, from] of moves.entries()) {
      const { origin } = copy;
      copy = new LiveRun(
        deployment,
        thawState(freezeState(copy.state, deployment.modelIndex), deployment.modelIndex)!,
      );
      copy.seq = from;
      copy.origin = origin;
      copy.catchUp(journal.slice(from, moves[index + 1]));
    }
    expect(copy.view()).toEqual(await driver.parley.get(driver.run.id));
  },
);

test.for(scenarios)('%s: migrated to an edited diagram after every step', async ([, scenario], context) => {
  const driver = new Driver(scenario, { store: join(scratch(), 'runs.db') });
  const file = join(driver.options.diagrams![0]!, 'test.bpmn');
  driver.between = async () => {
    if (driver.run.status !== 'waiting' && driver.run.status !== 'incident') return;
    await driver.parley.close();
    writeFileSync(file, `${readFileSync(file, 'utf8')}\n<!-- edited -->`);
    driver.parley = await createParley(driver.options);
    expect(await driver.parley.migrate({})).toMatchObject([{ outcome: 'migrated' }]);
  };
  await driver.play(context);
});
