// The work that every contender does.

export const process = 'Process_HumanAgentDiscussion';

export const input = {
  open: ['harness'],
  askedOf: { kind: 'person' },
  candidates: ['bootstrap', 'cat-harness'],
};

/** A pick; unclear, then a pick; declined; silence. */
export const discussions = [
  { replies: [{ text: 'cat-harness' }], outcome: 'settled' },
  { replies: [{ text: 'either' }, { text: 'cat-harness' }], outcome: 'settled' },
  { replies: [{ declined: true }], outcome: 'unsettled' },
  { replies: [{ silent: true }], outcome: 'unsettled' },
];

/** A contender that gets a record wrong has not done the work. */
export function check(record, { replies, outcome }) {
  const harness = outcome === 'settled' ? 'cat-harness' : undefined;
  if (
    record?.outcome !== outcome ||
    record.harness !== harness ||
    record.exchange.length !== replies.length
  ) {
    throw new Error(`expected the outcome ${outcome}, but found ${JSON.stringify(record)}`);
  }
}
