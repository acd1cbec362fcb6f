// What the channels need to know of a group decision's input and record.

import type { Polling } from '../../engine/api/bundle.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { receipt } from './receipt.ts';

export const polling: Polling = {
  calls: ['A_AskMember', 'A_AskNext'],
  takes: ({ askedOf, needs, veto, escalateTo }) =>
    isList(askedOf) || (needs ?? veto ?? escalateTo) !== undefined,
  inputHint:
    'For a group those are the fields of the tool "ask": { "question": "…", "options": [{ "id": "…" }], "askedOf": [{ "kind": "person", "id": "…" }], "needs": 1 }.',
  isRecord: ({ outcome, votes }) =>
    outcome !== undefined && isList(votes) && votes.some((vote) => isObject(vote) && 'answeredBy' in vote),
  receipt,
};
