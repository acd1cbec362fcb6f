// `npm run bench [-- SECTION…]`: Parley beside its peers, in one run. It prints Markdown tables.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import { explored } from './diagrams.js';
import { check, discussions, input } from './discussions.js';

const here = (file) => join(import.meta.dirname, file);
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const rounded = (value) =>
  typeof value === 'number' ? Number(value.toPrecision(3)).toLocaleString('en') : value;

function table(heading, rows) {
  const lines = [heading, heading.map(() => '---'), ...rows].map(
    (row) => `| ${row.map(rounded).join(' | ')} |`,
  );
  console.log(`${lines.join('\n')}\n`);
}

function measure(options) {
  const args = ['--expose-gc', here('measure.js'), JSON.stringify(options)];
  return JSON.parse(
    execFileSync(process.execPath, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}

/** Takes the entrants in turn, several times over, and gives the median of each figure. */
function medians(entrants, take = measure, rounds = 3) {
  const taken = Array.from({ length: rounds }, () => entrants.map(take));
  return entrants.map((_, index) =>
    Object.fromEntries(
      Object.keys(taken[0][index]).map((key) => [key, median(taken.map((round) => round[index][key]))]),
    ),
  );
}

const names = { parley: 'Parley', xstate: 'XState', langgraph: 'LangGraph' };
const contenders = Object.keys(names);

const sections = {
  memory() {
    const entrants = [
      ...contenders.map((contender) => ({ contender })),
      { contender: 'parley', rememberMoves: false },
    ];
    const rates = medians(
      entrants.map((each) => ({ work: 'memory', ...each })),
      measure,
      7,
    ).map(({ perCpuSecond }) => perCpuSecond);
    const labels = [...Object.values(names), 'Parley, remembered moves off'];
    table(
      ['in memory, warm', 'discussions per CPU-second', 'Parley ÷ this'],
      rates.map((rate, index) => [labels[index], rate, rates[0] / rate]),
    );
  },

  heap() {
    const { after10k, after100k } = measure({ work: 'heap' });
    table(
      ['discussions', 'heap in use, MB'],
      [
        [10_000, after10k],
        [100_000, after100k],
      ],
    );
  },

  sqlite() {
    const rates = medians(contenders.map((contender) => ({ work: 'resume', contender })));
    table(
      [
        'suspend and resume on SQLite',
        'cycles per CPU-second',
        'Parley ÷ this',
        'cycles per second',
        'bytes per waiting run',
      ],
      rates.map(({ perCpuSecond, perSecond }, index) => {
        const contender = contenders[index];
        return [
          names[contender],
          perCpuSecond,
          rates[0].perCpuSecond / perCpuSecond,
          perSecond,
          measure({ work: 'bytes', contender }).bytes,
        ];
      }),
    );
  },

  endless() {
    const [pure, claimed] = [true, false].map((each) => measure({ work: 'endless', pure: each }));
    const { commits } = claimed;
    const rows = [
      ['a pure handler', pure],
      ['any other handler', claimed],
      ['as many synced inserts, without Parley', { commits, ...measure({ work: 'synced', commits }) }],
    ];
    table(
      ['an endless loop on SQLite', 'seconds until it is stopped', 'CPU-seconds', 'commits'],
      rows.map(([name, taken]) => [name, taken.wall, taken.cpu, taken.commits]),
    );
  },

  transcript() {
    table(
      ['turns of a transcript of 400 KB', 'bytes in SQLite', 'CPU-seconds to run', 'to read its journal'],
      [100, 500].map((turns) => {
        const { bytes, write, read } = measure({ work: 'transcript', turns });
        return [turns, bytes, write, read];
      }),
    );
  },

  async postgres() {
    const { startPostgres } = await createJiti(import.meta.url).import('../support/postgres.ts');
    const server = await startPostgres();
    try {
      const entrants = ['parley', 'langgraph'].map((contender) => ({
        work: 'resume',
        contender,
        store: server.url,
        concurrency: 8,
      }));
      const rates = medians(entrants);
      table(
        [
          'suspend and resume on PostgreSQL, 8 at once',
          'cycles per second',
          'Parley ÷ this',
          "cycles per client's CPU-second",
        ],
        rates.map(({ perSecond, perCpuSecond }, index) => [
          names[entrants[index].contender],
          perSecond,
          rates[0].perSecond / perSecond,
          perCpuSecond,
        ]),
      );
    } finally {
      await server.remove();
    }
  },

  cold() {
    const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'));
    const [, discussion] = discussions;
    const replies = JSON.stringify(discussion.replies);
    writeFileSync(join(folder, 'question.json'), JSON.stringify(input));
    writeFileSync(join(folder, 'replies.json'), replies);
    const commands = [
      [
        here('../../dist/cli.js'),
        'run',
        'discussion',
        '--input',
        'question.json',
        '--replies',
        'replies.json',
      ],
      [here('peers/langgraph-cold.js'), replies],
    ];
    const take = (args) => {
      const began = performance.now();
      const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
      const milliseconds = performance.now() - began;
      if (stdout === '') throw new Error(stderr);
      check(JSON.parse(stdout), discussion);
      return { milliseconds };
    };
    const [ours, theirs] = medians(commands, take, 15).map(({ milliseconds }) => milliseconds);
    rmSync(folder, { recursive: true });
    table(
      ['one discussion, cold process', 'milliseconds', 'Parley ÷ this'],
      [
        ['parley run', ours, 1],
        ['LangGraph', theirs, ours / theirs],
      ],
    );
  },

  commands() {
    const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'));
    const [pick] = discussions;
    writeFileSync(join(folder, 'empty.js'), '');
    writeFileSync(join(folder, 'question.json'), JSON.stringify(input));
    writeFileSync(join(folder, 'replies.json'), JSON.stringify(pick.replies));
    const parley = (line) => [here('../../dist/cli.js'), ...line.split(' ')];
    const node = (args) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
      if (status !== 0 && status !== 3) throw new Error(stderr);
      return stdout;
    };
    const ask = 'ask question.json --replies replies.json';
    check(JSON.parse(node(parley(ask))), pick);
    const { id } = JSON.parse(node(parley('start discussion --input question.json --json')));
    const lines = [
      ask,
      '--version',
      '--help',
      'runs',
      'status RUN',
      'journal RUN',
      'link RUN --by person:owner',
    ];
    const take = (args) => {
      const began = performance.now();
      node(args);
      return { milliseconds: performance.now() - began };
    };
    const entrants = [['empty.js'], ...lines.map((line) => parley(line.replace('RUN', id)))];
    const times = medians(entrants, take, 15).map(({ milliseconds }) => milliseconds);
    rmSync(folder, { recursive: true });
    const labels = ['node empty.js', ...lines.map((line) => `parley ${line}`)];
    table(
      ['a cold command', 'milliseconds', 'this ÷ bare Node'],
      times.map((time, index) => [labels[index], time, time / times[0]]),
    );
  },

  replay() {
    const [ours, theirs] = medians([{ work: 'replay' }, { work: 'hundred', contender: 'langgraph' }]);
    table(
      ['work', 'seconds', 'CPU-seconds'],
      [
        ['Parley replays a folder of 1,000 recordings', ours.wall, ours.cpu],
        ['LangGraph runs 100 discussions', theirs.wall, theirs.cpu],
      ],
    );
  },

  diagrams() {
    table(
      ['CPU ms', 'load and run 1,000 steps', '10,000', 'ratio', 'run 1,000 again', '10,000', 'ratio'],
      ['chain', 'loop', 'diamonds', 'fork', 'nested'].map((shape) => {
        const [small, large] = medians([1000, 10_000].map((steps) => ({ work: 'diagram', shape, steps })));
        return [
          shape,
          ...['first', 'again'].flatMap((key) => [small[key], large[key], large[key] / small[key]]),
        ];
      }),
    );
  },

  explore() {
    table(
      ['explore', 'states', 'CPU-seconds', 'states with a reminder', 'CPU-seconds'],
      Object.keys(explored).map((shape) => [
        shape,
        ...[false, true].flatMap((hasReminder) =>
          Object.values(measure({ work: 'explore', shape, hasReminder })),
        ),
      ]),
    );
  },

  async growth() {
    const { jobs } = await import('./growth.js');
    table(
      ['work', 'size', 'CPU ms', 'at ten times the size', 'ratio'],
      Object.entries(jobs).map(([job, { size }]) => {
        const { small, large } = measure({ work: 'growth', job });
        return [job, size, small, large, large / small];
      }),
    );
  },

  polling() {
    table(
      ['a page, with one run of 9,000 questions', 'opening it, CPU ms', 'a poll, CPU ms', 'peak memory, MB'],
      ['inbox', 'runs', 'run'].map((page) => {
        const { opening, poll, megabytes } = measure({ work: 'polling', page });
        return [page, opening, poll, megabytes];
      }),
    );
  },

  store() {
    table(
      ['waiting runs in SQLite', 'answer one, CPU ms', 'list a page of 50, CPU ms', 'peak memory, MB'],
      [1000, 100_000].map((runs) => {
        const { answer, page, megabytes } = measure({ work: 'store', runs });
        return [runs, answer, page, megabytes];
      }),
    );
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const unknown = wanted.find((name) => !Object.hasOwn(sections, name));
if (unknown) throw new Error(`expected one of ${Object.keys(sections).join(', ')}, but found ${unknown}`);
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
for (const name of wanted) await sections[name]();
