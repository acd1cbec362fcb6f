// One measurement, in a process of its own so that no contender warms or litters another's heap.
// Usage: node --expose-gc measure.js '{"work": …}'. It prints the figures as JSON.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explored, shapes } from './diagrams.js';
import { check, discussions, input, process as discussion } from './discussions.js';

const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'));
const load = (contender) => import(contender === 'parley' ? './parley.js' : `./peers/${contender}.js`);
const [pick] = discussions;

/** User and system time of all threads, the garbage collector's too. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function timed(work) {
  const [cpu, wall] = [cpuSeconds(), performance.now()];
  await work();
  return { cpu: cpuSeconds() - cpu, wall: (performance.now() - wall) / 1000 };
}

/** Repeats a batch, which gives its count, for a warm-up and then for as long again. */
async function rateOf(batch, seconds = 2.5) {
  let count;
  const repeat = async () => {
    count = 0;
    for (const until = performance.now() + seconds * 1000; performance.now() < until;) count += await batch();
  };
  await repeat();
  const { cpu, wall } = await timed(repeat);
  return { perCpuSecond: count / cpu, perSecond: count / wall };
}

async function allFour(discuss) {
  for (const each of discussions) check(await discuss(each.replies), each);
  return discussions.length;
}

async function inTurns(count, concurrency, work) {
  const turns = Array.from({ length: count }).keys();
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      for (const turn of turns) await work(turn);
    }),
  );
}

/** A Parley on SQLite whose process `P` repeats the step `a` until `n` has reached `turns`. */
async function looping(a, turns, limits) {
  const { createParley } = await import('parley-bpmn');
  const { xml, judges } = shapes.loop(turns);
  const [file, store] = [join(folder, 'loop.bpmn'), join(folder, 'runs.db')];
  writeFileSync(file, xml);
  const bindings = { handlers: { P: { a } }, judges: { P: { x: { pure: true, judge: judges.x } } } };
  return { parley: await createParley({ diagrams: [file], store, limits, ...bindings }), store };
}

const works = {
  async memory({ contender, rememberMoves }) {
    const discuss = await (await load(contender)).inMemory({ rememberMoves });
    return rateOf(() => allFour(discuss));
  },

  async heap() {
    const discuss = await (await load('parley')).inMemory({});
    const megabytes = [];
    for (let done = 0; done < 100_000;) {
      done += await allFour(discuss);
      if (done !== 10_000 && done !== 100_000) continue;
      globalThis.gc();
      megabytes.push(process.memoryUsage().heapUsed / 2 ** 20);
    }
    return { after10k: megabytes[0], after100k: megabytes[1] };
  },

  async resume({ contender, store = join(folder, 'runs.db'), concurrency = 1 }) {
    const { suspend, resume, close } = await (await load(contender)).onStore(store);
    const rate = await rateOf(async () => {
      const ids = [];
      await inTurns(50, concurrency, async () => ids.push(await suspend()));
      await inTurns(50, concurrency, async (turn) => check(await resume(ids[turn], pick.replies[0]), pick));
      return ids.length;
    });
    await close();
    return rate;
  },

  async bytes({ contender }) {
    const file = join(folder, 'runs.db');
    const { suspend, close } = await (await load(contender)).onStore(file);
    await inTurns(1000, 1, suspend);
    await close();
    const { DatabaseSync } = await import('@photostructure/sqlite');
    new DatabaseSync(file).exec('PRAGMA wal_checkpoint(TRUNCATE)');
    return {
      bytes:
        [file, `${file}-wal`].filter(existsSync).reduce((sum, each) => sum + statSync(each).size, 0) / 1000,
    };
  },

  async endless({ pure }) {
    const { parley, store } = await looping({ pure, handler: ({ data }) => ({ n: data.n + 1 }) }, Infinity);
    let run;
    const figures = await timed(async () => (run = await parley.start('P', { input: { n: 0 } })));
    await parley.close();
    if (run.status !== 'incident') throw new Error(`expected an incident, but found ${run.status}`);
    const { DatabaseSync } = await import('@photostructure/sqlite');
    return {
      ...figures,
      ...new DatabaseSync(store).prepare('SELECT count(*) AS commits FROM commits').get(),
    };
  },

  /** What the disk alone takes for so many commits. */
  async synced({ commits }) {
    const { DatabaseSync } = await import('@photostructure/sqlite');
    const database = new DatabaseSync(join(folder, 'bare.db'));
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE steps (n)');
    const insert = database.prepare('INSERT INTO steps VALUES (?)');
    return timed(() => inTurns(commits, 1, (turn) => insert.run(turn)));
  },

  async transcript({ turns }) {
    const say = ({ data: { n, messages = [] } }) => ({
      n: n + 1,
      messages: [...messages, randomBytes(200_000 / turns).toString('hex')],
    });
    const { parley, store } = await looping(say, turns, { steps: 1e7 });
    let run;
    const write = await timed(async () => (run = await parley.start('P', { input: { n: 0 } })));
    if (run.output?.messages.length !== turns) throw new Error(`expected ${turns} messages`);
    const read = await timed(() => parley.journal(run.id));
    await parley.close();
    return { bytes: statSync(store).size, write: write.cpu, read: read.cpu };
  },

  async replay() {
    const { createParley } = await import('parley-bpmn');
    const { replay, saveRecording } = await import('parley-bpmn/testing');
    const parley = await createParley();
    await inTurns(1000, 1, async (turn) => {
      const { id } = await parley.start(discussion, { input });
      for (const reply of discussions[turn % 4].replies) await parley.answer(id, reply);
      await saveRecording(join(folder, `${turn}.jsonl`), await parley.journal(id));
    });
    return timed(async () => {
      const { results } = await replay(folder);
      const same = results.filter(({ outcome }) => outcome === 'same');
      if (same.length !== 1000) throw new Error(`expected 1,000 to replay, but found ${same.length}`);
    });
  },

  async hundred({ contender }) {
    const discuss = await (await load(contender)).inMemory({});
    await inTurns(25, 1, () => allFour(discuss));
    return timed(() => inTurns(25, 1, () => allFour(discuss)));
  },

  async diagram({ shape, steps }) {
    const { createParley } = await import('parley-bpmn');
    const run = async (size) => {
      const { xml, handlers, judges } = shapes[shape](size);
      const file = join(folder, 'shape.bpmn');
      writeFileSync(file, xml);
      let parley;
      const start = async () => {
        const { output } = await parley.start('P', { input: { n: 0 } });
        if (output?.n !== size)
          throw new Error(`expected ${size} steps, but found ${JSON.stringify(output)}`);
      };
      const first = await timed(async () => {
        parley = await createParley({ diagrams: [file], handlers: { P: handlers }, judges: { P: judges } });
        await start();
      });
      return { first: first.cpu * 1000, again: (await timed(start)).cpu * 1000 };
    };
    for (let round = 0; round < 3; round++) await run(1000);
    return run(steps);
  },

  async explore({ shape, hasReminder }) {
    const { explore } = await import('parley-bpmn/testing');
    const file = join(folder, 'explored.bpmn');
    writeFileSync(file, explored[shape](hasReminder));
    let found;
    const { cpu } = await timed(async () => (found = await explore('P', { diagrams: [file] })));
    if (!found.isComplete || found.findings.length > 0 || found.coverage.percent < 100)
      throw new Error(`expected a clean search to the bottom, but found ${JSON.stringify(found)}`);
    return { states: found.states, cpu };
  },

  async growth({ job }) {
    const { size, prepare } = (await import('./growth.js')).jobs[job];
    const cost = async (count) => {
      const { parley, work } = await prepare(folder, count);
      const { cpu } = await timed(work);
      await parley.close();
      return cpu * 1000;
    };
    await cost(size);
    return { small: await cost(size), large: await cost(size * 10) };
  },

  polling: async ({ page }) => (await import('./polling.js')).polling(folder, page, 9_000),

  async store({ runs }) {
    const { createParley } = await import('parley-bpmn');
    const store = join(folder, 'runs.db');
    const filling = await createParley({ store });
    const sample = [];
    await inTurns(runs, 1, async (turn) => {
      const { id } = await filling.start(discussion, { input });
      if (turn % (runs / 500) === 0) sample.push(id);
    });
    await filling.close();
    const each = async (count, work) => ((await timed(() => inTurns(count, 1, work))).cpu * 1000) / count;
    const list = async () => {
      const parley = await createParley({ store });
      let after;
      // Round and round the first 1,000, which is more than a Parley keeps in memory.
      const cost = await each(
        200,
        async (turn) =>
          ({ next: after } = await parley.runs({ inbox: true, after: turn % 19 ? after : undefined })),
      );
      await parley.close();
      return cost;
    };
    await list();
    const page = await list();
    const parley = await createParley({ store });
    const answer = async () => check((await parley.answer(sample.pop(), pick.replies[0])).output, pick);
    await each(250, answer);
    const figures = {
      page,
      answer: await each(250, answer),
      megabytes: process.resourceUsage().maxRSS / 1024,
    };
    await parley.close();
    return figures;
  },
};

try {
  const { work, ...options } = JSON.parse(process.argv[2]);
  console.log(JSON.stringify(await works[work](options)));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
