import { createParley, type Context } from 'parley-bpmn';
import { assertReplays } from 'parley-bpmn/testing';

const build = async (ref: string, signal: AbortSignal) => (signal.aborted ? null : `${ref}.tgz`);

const parley = await createParley({
  diagrams: ['deploy.bpmn'],
  handlers: {
    Process_Deploy: {
      A_Build: async ({ data, signal }: Context<{ ref: string }>) => ({
        artifact: await build(data.ref, signal),
      }),
    },
  },
  judges: { Process_Deploy: { GW_Risky: ({ data }) => (data.ref === 'main' ? 'yes' : 'no') } },
  store: 'deploy.db',
  clock: { now: Date.now },
});
let run = await parley.start('Process_Deploy', { input: { ref: 'main' }, key: 'first', startAt: 'Start' });
run = await parley.complete(run.id, run.open[0].id, { output: { approved: true } });
run = await parley.send(run.id, { message: 'Withdrawn', payload: { why: 'too late' } });
run = await parley.get(run.id);
await parley.tick();
await assertReplays(await parley.journal(run.id), { diagrams: ['deploy.bpmn'] });
await parley.close();
console.log(JSON.stringify(run.output));

// @ts-expect-error: this line fails to compile only while the types are found.
export const status: typeof run.status = 'finished';
