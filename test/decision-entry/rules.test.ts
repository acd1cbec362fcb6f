import { createParley } from 'parley-bpmn';
import { afterAll, expect, test } from 'vitest';
import { edit, entry, id } from './drafts.ts';

const parley = await createParley();
afterAll(() => parley.close());

/** The fields that the open items are about. */
async function gapsWith(changes: object) {
  const run = await parley.start(id, { input: { ...entry, ...changes } });
  if (run.end === 'End_Published') return [];
  const { output } = await parley.answer(run.id, null);
  return (output as any).open_items.map((item: string) => item.split(':')[0]);
}

const texts = {
  who_paid: {
    passes: [
      'Ratepayers',
      'I-93 toll payers',
      'Whole-sale buyers who took the power',
      'the instrument does not allocate the cost',
      'The order doesn’t allocate it.',
      'Unknown: the instrument does not allocate the cost.',
      'None of the mill’s owners; the town did, through a bond',
    ],
    fails: [
      undefined,
      null,
      7,
      '',
      ' \u200b\n',
      'TBD',
      't.b.d.',
      'N/A',
      '?',
      '—',
      'Unknown.',
      '[who paid]',
      'ＴＢＤ',
      'Riders (TODO: check)',
      'To be determined',
      'I don’t know',
      'Probably ratepayers',
      'Unclear from the file',
      'probably unallocated',
      'Ratepayers?',
      'I would rather not say',
      'Ask the archivist',
      'Can’t say',
      'What do you mean',
      'hmm',
      'Nobody knows',
      'No one really knows who paid.',
      'It is not known',
      'They paid',
      'Out of office until Monday',
    ],
  },
  citation: {
    passes: ['St. 1974, c. 12', 'The Clean Air Act', 'Order 17'],
    fails: ['the act', 'See the order.', 'that one', 'I cannot remember'],
  },
  title: { passes: ['Who pays?', 'Ask the voters'], fails: ['No idea'] },
  body: {
    passes: [
      'Boston City Council',
      'DPU',
      'Department of Public Utilities',
      'the General Court',
      'Eversource',
      'MBTA board',
    ],
    fails: [
      undefined,
      '',
      'the state',
      'THE  STATE.',
      'The State Legislature',
      'the government',
      'Regulators',
      'Energy regulators',
      'Commonwealth of Massachusetts',
      'some people in an office',
      'Probably the DPU',
      'I would rather not say',
      'Ask the Archivist',
    ],
  },
  absence: {
    passes: [
      'No rule exists. Searched the dockets for 1960–90',
      'No formula was adopted; we reviewed the annual reports.',
      'The tariff books were examined, and hold no such rule.',
      'No allowance formula found after searching the D.P.U. dockets',
      'No rule. Searched: dockets, session laws.',
      'A search of the state archives found no order',
      'No rule found, searched the dockets',
    ],
    fails: [
      undefined,
      '',
      'n/a',
      'No rule exists',
      'The dockets were not searched',
      'We searched and found nothing',
      'The dockets still need to be searched',
      'No search of the dockets was made',
      'We haven’t checked the dockets',
    ],
  },
};

for (const [field, { passes, fails }] of Object.entries(texts)) {
  const base = field === 'absence' ? { instrument: 'none' } : {};
  test.for(passes)(`${field} %j passes`, async (value) => {
    expect(await gapsWith({ ...base, [field]: value })).toEqual([]);
  });
  test.for(fails)(`${field} %j is a gap`, async (value) => {
    expect(await gapsWith({ ...base, [field]: value })).toEqual([field]);
  });
}

test.for([
  [{ absence: 'There was no obligation to serve' }, ['absence']],
  [{ instrument: undefined, primary_text_read: undefined, date_start: undefined }, []],
  [{ tier: 'Verified' }, []],
  [{ tier: 'Verified', primary_text_read: false }, ['tier']],
  [{ status: 'primary_verified', primary_text_read: undefined }, ['status']],
  [{ status: 'verified', primary_text_read: 'yes' }, ['status']],
  [{ status: 'unverified', tier: 'not-verified', primary_text_read: false }, []],
  [{ date_start: '1921-06-01', date_end: '1921' }, []],
  [{ date_start: '2000-02-29', date_end: '2000-02' }, []],
  [{ date_start: '1922', date_end: '1921-12-31' }, ['date_start']],
  [{ date_start: '1900-02-29', date_end: '03/04/1921' }, ['date_start', 'date_end']],
  [{ date_start: 'c. 1896', date_end: '1921-13' }, ['date_start', 'date_end']],
  [{ title: 'TODO', eras: 'war', sources: [], geography: 4 }, ['title', 'eras', 'geography', 'sources']],
  [{ sources: [' '], instrument: 'memo' }, ['instrument', 'sources']],
  [{ open_items: ['Who drafted it'] }, []],
] as const)('with %j the gaps are %j', async ([changes, gaps]) => {
  expect(await gapsWith(changes)).toEqual(gaps);
});

test('only spelling is changed unasked', async () => {
  const { output } = await edit({
    type: ' Decision',
    instrument: 'Executive Order',
    date_end: 1921,
    absence: '',
    reading: null,
  });
  expect(output).toEqual({ ...entry, instrument: 'executive-order' });
});

test.for([
  [{ who_payed: 'Riders' }, 'Did you mean "who_paid"?'],
  [{ type: 'dataset' }, 'type: expected "decision"'],
  [{ draft: {} }, "expected all of the draft's fields inside it"],
  [{ deadline: 'a week' }, 'deadline: expected an ISO 8601 duration'],
] as const)('%j is bad input', async ([changes, message]) => {
  await expect(edit(changes)).rejects.toThrow(message);
});

test('no judge can pass a placeholder or "the state", or write into the draft', async () => {
  const lenient = () => ({ choice: 'yes', output: { draft: entry } });
  const judges = { [id]: { GW_WhoPaid: lenient, GW_BodyNamed: lenient, GW_SearchStated: lenient } };
  const changes = { who_paid: 'TBD', body: 'the state', instrument: 'none', absence: 'No rule exists' };
  const { output } = await edit(changes, [null], { judges });
  expect(output.draft).toMatchObject(changes);
  expect(output.open_items).toEqual([expect.stringMatching(/^who_paid/), expect.stringMatching(/^body/)]);
});

test('a judge rules on each text once, and the author is told why', async () => {
  const seen: string[] = [];
  const GW_BodyNamed = async ({ data }: any) => {
    seen.push(data.text);
    return data.text.includes('Moody') ? 'yes' : { choice: 'no', reason: 'Name its chair too.' };
  };
  const named = 'Moody Street Commission';
  const run = await edit({ title: undefined }, ['A title', named], { judges: { [id]: { GW_BodyNamed } } });
  expect([run.end, seen]).toEqual(['End_Published', [entry.body, named]]);
  expect(run.asked[1].prompt).toContain('Name its chair too.');
});
