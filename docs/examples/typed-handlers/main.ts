import { createParley } from 'parley-bpmn';
import type { Processes } from './flows.ts';
import { handlers, judges, schemas } from './handlers.ts';

const parley = await createParley<Processes>({ diagrams: ['flows/'], handlers, judges, schemas });
const run = await parley.start('Process_Deploy', { input: { ref: 'main' } });
console.log(run.output?.artifact.toUpperCase());
await parley.close();
