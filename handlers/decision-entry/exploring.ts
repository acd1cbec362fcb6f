import type { JsonObject } from '../../engine/index.ts';
import { draftIn } from './draft.ts';

const sound = {
  id: 'example',
  title: 'Invented: an example',
  status: 'invented example',
  date: '1974',
  body: 'Exampleshire Council',
  instrument: 'tariff',
  what_was_decided: 'A flat rate.',
  what_it_enabled: 'Street lights.',
  who_paid: 'Ratepayers',
  citation: 'Invented',
  eras: ['an example'],
  tier: 'secondary',
  sources: ['Invented'],
};

/** One gap each, as gaps that are open together multiply the states and show nothing more. */
export const examples = [
  {},
  { who_paid: 'The instrument does not allocate the cost' },
  { who_paid: 'TBD' },
  { body: 'the state' },
  { instrument: 'none' },
  { instrument: 'none', absence: 'No rule exists. Searched the dockets.' },
  { tier: 'verified' },
  { date_start: '1980', date_end: '1974' },
].map((change) => ({ ...sound, ...change }) as JsonObject);

/** The file that `common` names is not read. */
export const standIns = { A_TakeDraft: (data: JsonObject): object[] => [{ draft: draftIn(data) }] };
