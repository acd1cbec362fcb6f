// Records the bundled processes again: `npm run build && npx jiti test/recordings/record.ts`.
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createParley, type Parley } from 'parley-bpmn';
import { saveRecording } from 'parley-bpmn/testing';

const day = 86_400_000;
const askedOf = { kind: 'person', id: 'release-manager' };
const question = {
  id: 'release-day',
  question: 'Which day do we release on?',
  askedOf,
  options: [
    { id: 'tuesday', cost: 'the docs are not ready' },
    { id: 'thursday', cost: 'two days later' },
  ],
  recommend: { option: 'thursday', why: 'the docs ship with it' },
};
const withDefault = {
  ...question,
  default: { option: 'thursday', statedIn: 'RELEASING.md' },
  deadline: 'P30D',
};
const harness = {
  open: ['harness', 'repositories'],
  candidates: ['bootstrap', 'cat-harness'],
  knownRepositories: [{ url: 'https://example.org/site.git', role: 'written-to' }],
  askedOf,
};

/** The input, and the replies. `null` lets the deadline pass. */
const discussions = {
  answered: [question, 'thursday'],
  'answered-after-follow-up': [question, 'either is fine', '1'],
  'read-back': [question, 'thursdy', 'yes'],
  'unclear-twice': [withDefault, 'either is fine', 'you pick'],
  declined: [withDefault, { declined: true, text: 'Not mine to decide' }],
  defaulted: [withDefault, null],
  'silence-without-default': [{ ...question, deadline: 'P2D' }, null],
  'silence-after-follow-up': [withDefault, 'either is fine', null],
  'precondition-first': [{ ...question, undetermined: ['role'] }, 'You build, I approve', 'tuesday'],
  'harness-in-two-replies': [harness, 'cat-harness', 'confirm'],
} as const;

const line = (status: string, more = {}) => `${JSON.stringify({ task_id: 'build', status, ...more })}\n`;
const task = { task_id: 'build', ledger: 'ledger.jsonl' };
const fallback = { fallback_status: 'PENDING', fallback_callback_cron_id: 'cron-313' };

/** The input, the ledger, and a line that arrives while it is watched. */
const scans: Record<string, [object, string, string?]> = {
  'forbidden-trigger': [{ ...task, trigger: 'fixed_time_gate' }, ''],
  'no-record': [task, ''],
  'track-mismatch': [{ ...task, expect: { dispatch_id: 'd-2' } }, line('COMPLETED', { dispatch_id: 'd-1' })],
  blocked: [task, line('FAILED')],
  deferred: [task, line('RUNNING')],
  'ready-with-summary-and-fallback': [{ ...task, summary_inputs: ['build'] }, line('COMPLETED', fallback)],
  watched: [{ ...task, watch: true }, line('RUNNING'), line('COMPLETED')],
};

const example = (name: string) =>
  JSON.parse(
    readFileSync(new URL(`../../docs/examples/decision-entry/${name}.json`, import.meta.url), 'utf8'),
  );
const drafts = {
  'published-as-it-is': [example('entries/tower-hookups')],
  'published-after-answers': [example('draft'), ...example('replies')],
  'held-after-silence': [
    { ...example('entries/mill-rate'), instrument: 'none', date_end: '1900', deadline: 'P7D' },
    null,
  ],
  'held-after-two-answers': [
    { ...example('entries/tram-franchise'), who_paid: 'TBD' },
    'Whoever lived there',
    'Probably riders',
  ],
};

async function save(folder: string, name: string, parley: Parley, run: string) {
  // Fixed ids and file times, so that recording again changes only what the process has changed.
  const journal = (await parley.journal(run)).map((entry) =>
    entry.type === 'started'
      ? { ...entry, run: name }
      : entry.type === 'attempted'
        ? { ...entry, worker: 'recorder' }
        : entry,
  );
  const steady = JSON.parse(JSON.stringify(journal).replace(/"(inode|modified)":"\d+"/g, '"$1":"0"'));
  await saveRecording(fileURLToPath(new URL(`${folder}/${name}.jsonl`, import.meta.url)), steady);
  await parley.close();
}

const morning = Date.parse('2030-01-01T09:00:00Z');

for (const [folder, processId, runs] of [
  ['discussion', 'Process_HumanAgentDiscussion', discussions],
  ['decision-entry', 'Process_DecisionEntry', drafts],
] as const) {
  for (const [name, [input, ...replies]] of Object.entries(runs)) {
    let time = morning;
    const parley = await createParley({ clock: { now: () => time } });
    const { id } = await parley.start(processId, { input });
    for (const reply of replies) {
      time += reply === null ? 30 * day : 60_000;
      await (reply === null ? parley.next(id) : parley.answer(id, reply));
    }
    await save(folder, name, parley, id);
  }
}

// The ledger is named relative to a scratch folder, so that no recording holds a path of this machine.
const scratch = mkdtempSync(join(tmpdir(), 'parley-'));
process.chdir(scratch);
for (const [name, [input, ledger, arriving]] of Object.entries(scans)) {
  writeFileSync(task.ledger, ledger);
  const parley = await createParley({ clock: { now: () => morning } });
  const { id } = await parley.start('Process_NextAction', { input, wait: false });
  if (arriving) {
    while (!(await parley.journal(id)).some(({ type }) => type === 'notified')) await sleep(10);
    appendFileSync(task.ledger, arriving);
  }
  await parley.next(id);
  await save('next-action', name, parley, id);
}
process.chdir(tmpdir());
rmSync(scratch, { recursive: true });
