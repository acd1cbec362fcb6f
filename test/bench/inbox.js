// What a page of the inbox costs `parley serve` on SQLite, by the number of waiting runs.
// Usage: npm run build && node test/bench/inbox.js [SIZE…]
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParley } from 'parley-bpmn';
import { serve } from './server.js';

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1_000, 100_000];
const rounds = 5;
const pagesPerRound = 120;
const question = JSON.parse(
  readFileSync(new URL('../../docs/examples/first-question/question.json', import.meta.url), 'utf8'),
);
const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'));
const children = [];

async function fill(store, size) {
  const parley = await createParley({ store });
  const turns = Array.from({ length: size }).keys();
  const startRuns = async () => {
    for (const turn of turns) {
      const deadline = turn % 2 === 0 ? { deadline: `P${1 + (turn % 30)}D` } : {};
      await parley.start('Process_HumanAgentDiscussion', { input: { ...question, ...deadline } });
    }
  };
  await Promise.all(Array.from({ length: 200 }, startRuns));
  await parley.close();
}

async function serveInbox(store) {
  const server = await serve(store);
  children.push(server);
  const page = async (after) => {
    const { items, next } = (await server.get(`/api/inbox${after ? `?after=${after}` : ''}`)).body;
    if (next && items.length !== 25) throw new Error(`expected a full page, but found ${items.length}`);
    return next;
  };
  return { cpu: async () => (await server.usage()).cpu, page };
}

/** Each does its work and says how many units that was. */
const works = {
  async 'the first page, as an open inbox polls it'(server) {
    for (let count = 0; count < pagesPerRound; count++) await server.page();
    return pagesPerRound;
  },
  async 'each next page, its runs read from the store'(server) {
    for (let count = 0; count < pagesPerRound; count++) server.after = await server.page(server.after);
    return pagesPerRound;
  },
  async 'a second of idling'() {
    await sleep(2_000);
    return 2;
  },
};

try {
  const servers = [];
  for (const size of sizes) await fill(join(folder, `${size}.db`), size);
  for (const size of sizes) servers.push(await serveInbox(join(folder, `${size}.db`)));
  const table = {};
  for (const [name, work] of Object.entries(works)) {
    const samples = sizes.map(() => []);
    // The first round warms up. Sizes take turns, so that a busy machine weighs on all alike.
    for (let round = 0; round <= rounds; round++) {
      for (const [index, server] of servers.entries()) {
        const before = await server.cpu();
        const units = await work(server);
        if (round > 0) samples[index].push(((await server.cpu()) - before) / units);
      }
    }
    const medians = samples.map((each) => each.toSorted((one, other) => one - other)[rounds >> 1]);
    const cells = [
      ...sizes.map((size, index) => [`${size} runs`, medians[index]]),
      ['ratio', medians.at(-1) / medians[0]],
    ];
    table[name] = Object.fromEntries(cells.map(([heading, value]) => [heading, Number(value.toFixed(2))]));
  }
  console.log(`Milliseconds of the server's CPU time; the median of ${rounds} rounds.`);
  console.table(table);
} finally {
  for (const child of children) child.stop();
  rmSync(folder, { recursive: true, force: true });
}
