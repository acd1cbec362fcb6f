import { createParley, type ParleyOptions } from 'parley-bpmn';
import { test, type TestContext } from 'vitest';
import { activations } from './activations.ts';
import { associations } from './associations.ts';
import { calls } from './calls.ts';
import { Driver } from './driver.ts';
import { loops } from './loops.ts';
import { mappings } from './mappings.ts';

export const scenarios = Object.entries({ ...mappings, ...associations, ...loops, ...calls, ...activations });

/** One test for each scenario. With `reopen`, every step is taken by a new Parley on the same store. */
export function dataSuite(
  optionsFor: (context: TestContext) => ParleyOptions | Promise<ParleyOptions>,
  { reopen = false } = {},
) {
  for (const [name, scenario] of scenarios) {
    test(`data: ${name}`, async (context) => {
      const driver = new Driver(scenario, await optionsFor(context));
      driver.between = async () => {
        if (!reopen) return;
        await driver.parley.close();
        driver.parley = await createParley(driver.options);
      };
      await driver.play(context);
    });
  }
}
