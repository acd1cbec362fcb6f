import { createParley } from 'parley-bpmn';
import { input, process } from './discussions.js';

export async function inMemory({ rememberMoves }) {
  const parley = await createParley({ rememberMoves });
  return async (replies) => {
    let run = await parley.start(process, { input });
    for (const output of replies) run = await parley.complete(run.id, run.open[0].id, { output });
    return run.output;
  };
}

export async function onStore(store) {
  // Two Parleys, so that no run is resumed from the memory of the one that suspended it.
  const starting = await createParley({ store });
  const answering = await createParley({ store });
  return {
    suspend: async () => (await starting.start(process, { input })).id,
    resume: async (id, reply) => (await answering.answer(id, reply)).output,
    close: () => Promise.all([starting.close(), answering.close()]),
  };
}
