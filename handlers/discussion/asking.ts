// What the channels need to know of the discussion's input and record.

import type { Bundle } from '../../engine/api/bundle.ts';
import { isList } from '../../engine/values/json.ts';
import type { Party } from '../../engine/values/party.ts';

const relayed =
  "This question is put through an agent. The reply is recorded as that agent's word, not as yours.";

export const asking: Bundle['asking'] = {
  inputFor: (question) => ({ askedOf: { kind: 'person' }, ...question }),
  after: (input, records) => ({ ...input, decided: records }),
  through: (input, agent) => ({
    ...input,
    askedOf: agent,
    known: [{ fact: relayed }, ...(isList(input.known) ? input.known : [])],
  }),
  askedOf: (input) => input.askedOf as Party,
  hasQuestion: ({ question, open }) => (question ?? open ?? null) !== null,
  inputHint:
    'For the discussion those are the fields of the tool "ask": { "question": "…", "options": [{ "id": "…" }], "askedOf": { "kind": "person" } }, or for the harness question { "open": ["harness", "repositories"], "candidates": ["…"], "askedOf": { "kind": "person" } }.',
  answererField: 'answeredBy',
  // A record has to name somebody even where no answer came.
  isUnanswered: (record) => 'outcome' in record && record.determinedBy !== 'asked',
};
