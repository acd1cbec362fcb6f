// Run it with `node agent.mjs`. Stop it at any time, and run it again.
import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { modelJudge } from 'parley-bpmn/agents';
import { handlers } from './handlers.mjs';
import { model } from './model.mjs';

const diagram = fileURLToPath(new URL('tidy.bpmn', import.meta.url));
const judges = { Process_Tidy: { Tools: modelJudge(model) } };
const parley = await createParley({ diagrams: [diagram], handlers, judges, store: 'runs.db' });
const run = await parley.start('Process_Tidy', { key: 'tidy-1' });

for (const { prompt, id } of run.open) {
  console.log(`${prompt}\n\nparley answer ${run.id} yes --request ${id} --store runs.db`);
}

// The reply comes from another program, which has no handlers. As a worker, this one does the steps after it.
const done = new AbortController();
parley.subscribe(run.id, ({ type }) => type === 'finished' && done.abort());
await parley.work({ signal: done.signal });

console.log(JSON.stringify((await parley.get(run.id)).output));
await parley.close();
