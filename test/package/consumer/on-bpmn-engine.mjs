import { Engine } from 'bpmn-engine';
import { engineOptions } from 'parley-bpmn/bpmn-engine';

const input = {
  question: 'Which region?',
  askedOf: { kind: 'person' },
  options: [{ id: 'eu' }, { id: 'us' }],
};
// The program has to end although the deadline is far off.
const engine = new Engine(await engineOptions({ input: { ...input, deadline: 'P1D' }, ask: () => 'us' }));
await Promise.all([engine.waitFor('end'), engine.execute()]);
console.log(JSON.stringify(engine.environment.output));
