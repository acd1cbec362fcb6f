import { createParley } from 'parley-bpmn';
import { expect, onTestFinished, test } from 'vitest';

test('two of three decide a release', async () => {
  const parley = await createParley();
  onTestFinished(() => parley.close());

  const person = (id: string) => ({ kind: 'person', id }) as const;
  let run = await parley.start('Process_GroupDecision', {
    input: {
      question: 'Ship 2.4 today?',
      options: [{ id: 'ship' }, { id: 'hold' }],
      askedOf: ['release-manager', 'security-lead', 'support-lead'].map(person),
      needs: 2,
      deadline: 'PT4H',
      escalateTo: [person('head-of-engineering')],
    },
  });
  run = await parley.answer(run.id, 'ship', { by: person('support-lead') });
  run = await parley.answer(run.id, 'ship', { by: person('release-manager') });
  expect(run.output).toMatchObject({ outcome: 'settled', answer: 'ship', decidedBy: 'agreement' });
});
