import { createParley, type DiscussionInput, type DiscussionRecord } from 'parley-bpmn';

const input: DiscussionInput = {
  question: 'Which region?',
  askedOf: { kind: 'person' },
  options: [{ id: 'eu' }, { id: 'us' }],
};
const parley = await createParley();
const { id } = await parley.start('Process_HumanAgentDiscussion', { input });
const record = (await parley.answer(id, 'eu')).output as DiscussionRecord;
// oxlint-disable-next-line typescript/unbound-method -- Programs pass it so, and have to go on compiling.
await Promise.all([id].map(parley.get));
await parley.close();
console.log(JSON.stringify(record));

// @ts-expect-error: the record's type comes from its schema.
export const outcome: typeof record.outcome = 'guessed';
