// What the pages cost `parley serve`, on SQLite with one run of many questions.
import { createParley } from 'parley-bpmn';
import { withDiscussions } from './growth.js';
import { serve } from './server.js';

/** What each page asks for when it opens, and then every second. */
const pages = {
  inbox: () => ({ polled: '/api/inbox?mine=true&count=true' }),
  runs: () => ({ polled: '/api/runs?mostOpen=1' }),
  run: (id, seq) => ({
    loaded: [`/api/runs/${id}/story?latest=2000`, `/api/runs/${id}`],
    polled: `/api/runs/${id}/journal?after=${seq}`,
  }),
};
const polls = 200;

export async function polling(folder, page, questions) {
  const options = withDiscussions(folder, questions);
  // Started first, as a process inherits the peak of its parent's memory.
  const server = await serve(options.store);
  const parley = await createParley(options);
  const { id } = await parley.start('P');
  const { length } = await parley.journal(id);
  await parley.close();
  const { loaded = [], polled } = pages[page](id, length);
  try {
    const started = await server.usage();
    for (const path of loaded) await server.get(path);
    const { tag } = await server.get(polled);
    const opened = await server.usage();
    for (let count = 0; count < polls; count++) {
      const { status } = await server.get(polled, tag);
      if (status !== 304)
        throw new Error(`expected nothing new at ${polled}, but found the status ${status}`);
    }
    const { cpu, megabytes } = await server.usage();
    return { opening: opened.cpu - started.cpu, poll: (cpu - opened.cpu) / polls, megabytes };
  } finally {
    server.stop();
  }
}
