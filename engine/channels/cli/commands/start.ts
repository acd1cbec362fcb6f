import { defineCommand } from '../arguments/command.ts';
import { callOptions } from '../arguments/options.ts';
import { chooseProcess, processParameters, sortTargets } from '../arguments/process-choice.ts';
import { inputOptions, readInput, startRun } from '../arguments/start-run.ts';
import { storeTarget } from '../arguments/store-target.ts';
import { moveOptions, showOutcome } from '../core/move-run.ts';
import { withEngine } from '../core/with-engine.ts';
import { watchNotes } from '../output/notes.ts';
import { running } from '../output/progress.ts';
import { checkOut } from '../output/record-output.ts';

export const start = defineCommand({
  details: 'It goes as far as the handlers take it, and never prompts.',
  parameters: { ...processParameters, ...inputOptions, ...callOptions, ...moveOptions },
  examples: [
    'parley start flows/deploy.bpmn --handlers handlers.ts --input input.json',
    'parley start Process_Deploy --diagrams flows/ --key release-42 --json',
  ],
  async action(values, host) {
    const { startAt, by, key, wait } = values;
    const targets = sortTargets(values.targets, host);
    const setup = {
      ...values,
      diagrams: [...targets.paths, ...values.diagrams],
      store: storeTarget(values.store),
    };
    await checkOut(values.out);
    const input = await readInput(values.input);
    return withEngine(host, setup, async ({ parley }) => {
      const process = chooseProcess(parley, targets, values.process);
      const run = await running(startRun(parley, process, input, { startAt, by, key, wait }));
      await watchNotes(parley, run.id).finish();
      return showOutcome(run, setup);
    });
  },
});
