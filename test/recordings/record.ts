// Records the discussions in `discussion/` again: `npm run build && npx jiti test/recordings/record.ts`.
import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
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
  'unclear-twice': [withDefault, 'either is fine', 'you pick'],
  declined: [withDefault, { declined: true, text: 'Not mine to decide' }],
  defaulted: [withDefault, null],
  'silence-without-default': [{ ...question, deadline: 'P2D' }, null],
  'silence-after-follow-up': [withDefault, 'either is fine', null],
  'precondition-first': [{ ...question, undetermined: ['role'] }, 'You build, I approve', 'tuesday'],
  'harness-in-two-replies': [harness, 'cat-harness', 'confirm'],
} as const;

for (const [name, [input, ...replies]] of Object.entries(discussions)) {
  let time = Date.parse('2030-01-01T09:00:00Z');
  const parley = await createParley({ clock: { now: () => time } });
  const { id } = await parley.start('Process_HumanAgentDiscussion', { input });
  for (const reply of replies) {
    time += reply === null ? 30 * day : 60_000;
    await (reply === null ? parley.next(id) : parley.answer(id, reply));
  }
  // A fixed id, so that recording again changes only what the discussion has changed.
  const journal = (await parley.journal(id)).map((entry) =>
    entry.type === 'started' ? { ...entry, run: name } : entry,
  );
  await saveRecording(fileURLToPath(new URL(`discussion/${name}.jsonl`, import.meta.url)), journal);
  await parley.close();
}
