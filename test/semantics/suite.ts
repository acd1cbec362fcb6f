import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createParley, type ParleyOptions, type Run } from 'parley-bpmn';
import { expect, test, type TestContext } from 'vitest';
import { manualClock } from '../support/clock.ts';

interface Step {
  start?: string;
  startAt?: string;
  complete?: string;
  output?: object;
  choice?: string | string[];
  error?: { code: string };
  message?: string;
  refused?: boolean;
  advanceMs?: number;
  tick?: boolean;
  status: string;
  open: string[];
}

const caseFile = (name: string) => fileURLToPath(new URL(`cases/${name}`, import.meta.url));
const cases: Record<string, { rule: string; steps: Step[] }> = JSON.parse(
  readFileSync(caseFile('cases.json'), 'utf8'),
);

/** The sorted elements of a run's open tasks and choices. */
export const openSteps = (run: Run) =>
  run.open
    .filter(({ kind }) => kind === 'task' || kind === 'choice')
    .map(({ element }) => element)
    .sort();

/** One test for each case. With `reopen`, every step is taken by a new Parley on the same store. */
export function semanticsSuite(
  optionsFor: (context: TestContext) => ParleyOptions | Promise<ParleyOptions>,
  { reopen = false } = {},
) {
  for (const [name, { rule, steps }] of Object.entries(cases)) {
    test(`${name}: ${rule}`, async (context) => {
      const clock = manualClock();
      const options = { diagrams: [caseFile(`${name}.bpmn`)], clock, ...(await optionsFor(context)) };
      let parley = await createParley(options);
      context.onTestFinished(() => parley.close());
      let run!: Run;
      for (const { start, startAt, complete, output, choice, error, message, ...step } of steps) {
        if (start) run = await parley.start(start, { startAt });
        if (complete) {
          const request = run.open.find(({ element }) => element === complete)!;
          await parley.complete(run.id, request.id, { output, choice, error });
        }
        if (message) {
          const sent = parley.send(run.id, { message });
          await (step.refused ? expect(sent).rejects.toMatchObject({ code: 'NOTHING_WAITS' }) : sent);
        }
        clock.advance(step.advanceMs ?? 0);
        if (step.tick) await parley.tick();
        if (reopen) {
          await parley.close();
          parley = await createParley(options);
        }
        run = await parley.get(run.id);
        expect({ status: run.status, open: openSteps(run) }).toEqual({
          status: step.status,
          open: step.open,
        });
      }
    });
  }
}
