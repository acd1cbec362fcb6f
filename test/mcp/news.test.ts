import { expect, test, vi } from 'vitest';
import { NewsReader } from '../../engine/channels/mcp/news.ts';
import { wait, type Context } from 'parley-bpmn';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const by = { kind: 'agent' } as const;

test("each entry is read once, and a note is news until the agent's next step after hearing it", async () => {
  const xml = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', 'a b c d'), flows('s>a>b>c>d')),
  );
  const b = ({ notify }: Context) => (notify('Halfway'), wait({ prompt: 'Go on?' }));
  const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': xml })], handlers: { P: { b } } });
  const { parley } = engine;
  const journal = vi.spyOn(parley, 'journal');
  const reader = new NewsReader(engine);
  const run = await parley.start('P');
  const notes = async () => (await reader.read(run)).notes;

  expect(await reader.read(run)).toEqual({ hasMoved: false, returned: [], notes: [], sequels: [] });
  await parley.complete(run.id, 'a', { by });
  await parley.answer(run.id, 'yes', { by });
  expect(await notes()).toEqual(['Halfway']);
  await parley.complete(run.id, 'c', { by });
  expect(await notes()).toEqual([]);

  const read = await Promise.all(journal.mock.results.map(({ value }) => value));
  expect(read.flat()).toEqual(await parley.journal(run.id));
});
