// Writes test/fixtures/format-1/ with the compiled package: npm run build && node test/store/write-fixtures.mjs
// Once a format has been released, its fixtures stand for users' files and are never written again.
import { rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createParley, wait } from '../../dist/index.js';
import { saveRecording } from '../../dist/testing.js';

process.chdir(fileURLToPath(new URL('../fixtures/format-1/', import.meta.url)));
rmSync('runs.db', { force: true });

let time = Date.parse('2030-01-01T00:00:00Z');
const by = { kind: 'person', id: 'release-manager' };

function build({ data, attempt, notify }) {
  if (data.build === 'hangs') return new Promise(() => {});
  if (data.build === 'fails' || (data.build === 'flaky' && attempt === 1)) throw new Error('the build broke');
  notify('Built.');
  return { artifact: 'app-1.tgz' };
}

const parley = await createParley({
  diagrams: ['publish.bpmn'],
  store: 'runs.db',
  clock: { now: () => time },
  handlers: {
    Publish: { A_Approve: () => wait({ prompt: 'Publish?', askedOf: by, deadline: 'P7D' }) },
    Prepare: {
      A_Build: build,
      A_Check: {
        pure: true,
        items: ({ data }) => Array(data.checks ?? 1).fill('check'),
        handler: () => ({}),
      },
    },
  },
});

function start(key, input, options) {
  time += 60_000;
  return parley.start('Publish', { key, input, ...options });
}

const { id } = await start('ended', { build: 'flaky', note: 'naïve \0 \ud800' });
await parley.retry(id, { by });
await parley.answer(id, 'no', { by: { kind: 'agent' } }).catch(() => {});
await parley.answer(id, 'yes', { by, key: 'reply-1' });
await parley.complete(id, 'GW_Approved', { choice: 'yes', by });
await saveRecording('journal.jsonl', await parley.journal(id));

await start('waiting');
await start('long', { checks: 110 });
await start('incident', { build: 'fails' });
await parley.cancel((await start('cancelled')).id, { by, reason: 'superseded' });
await start('running', { build: 'hangs' }, { wait: false });

writeFileSync('runs.json', `${JSON.stringify((await parley.runs()).runs, null, 2)}\n`);
await parley.close();
