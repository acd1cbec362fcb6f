import { expect, test } from 'vitest';
import { describerOf } from '../../engine/present/describer.ts';
import { engineWith } from '../support/engine.ts';

test.for([
  ['asked', true],
  ['default', false],
] as const)(
  "a sentence names a record's answerer only if they answered: %s",
  async ([determinedBy, isNamed]) => {
    const engine = await engineWith();
    const input = { question: 'Ship it?', askedOf: { kind: 'person' } };
    const { id } = await engine.parley.start('Process_HumanAgentDiscussion', { input });
    const journal = await engine.parley.journal(id);
    const describe = await describerOf(engine, journal);
    const earlier = { outcome: 'settled', determinedBy, answeredBy: { kind: 'person', id: 'ana' } };
    const sentence = describe({ ...journal[0]!, input: { earlier } } as never);
    expect(sentence).toContain(determinedBy);
    expect(sentence.includes('"ana"')).toBe(isNamed);
  },
);
