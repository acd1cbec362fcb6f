import { isDeepStrictEqual } from 'node:util';
import { wait, type Context, type Entry, type Parley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { editedTexts, expectSame, noise, numbers } from '../store/sharing-contract.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { startInFirstFormat } from '../support/first-format.ts';

export interface MeasuredStore {
  readonly store: string;
  /** Of its commits and snapshots. */
  readonly bytes: () => Promise<number>;
  /** Deletes the commit with which a run's entry `seq` was stored, and the snapshots. */
  readonly lose: (seq: number) => Promise<void>;
}

const [turns, length] = [30, 4_000];
const next = numbers(1);
const messages = Array.from({ length: turns }, () => noise(next, length));

const shapes: Record<string, (said: string[]) => unknown> = {
  'a list': (said) => said.map((content) => ({ role: 'user', content })),
  'a list with the latest first': (said) => said.toReversed(),
  'a text': (said) => said.join('\n'),
  'an object': (said) => Object.fromEntries(said.map((text, n) => [`turn ${n}`, text])),
  'two values deep inside another': (said) => ({
    count: said.length,
    sides: [{ even: said.filter((_, n) => n % 2 === 0) }, { odd: said.filter((_, n) => n % 2).join() }],
  }),
};

const loop = (b: string) =>
  definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), b, flows('s>a>b>a')));
const grow =
  (shape: (said: string[]) => unknown) =>
  ({ data: { n = 0 } }: Context) => ({ n: Number(n) + 1, value: shape(messages.slice(0, Number(n) + 1)) });
const valuesIn = (journal: readonly Entry[]) =>
  journal.flatMap((entry) =>
    entry.type === 'resolved' && entry.request.startsWith('a:')
      ? [(entry.output as { value: unknown }).value]
      : [],
  );

/** What a store on disk does with a value that is a little longer at each step. All versions have 1.9 MB. */
export function growingValueSuite(newStore: () => MeasuredStore) {
  async function grown(shape: (said: string[]) => unknown, b: object, element = nodes('task', 'b')) {
    const measured = newStore();
    const options = { store: measured.store, handlers: { P: { a: grow(shape), b } } };
    const programs = [await parleyOn(loop(element), options), await parleyOn(loop(element), options)];
    const { id } = await programs[0]!.start('P');
    // Each program finds entries of the other's now and then.
    for (let n = 1; n < turns; n++) await programs[Math.floor(n / 4) % 2]!.answer(id, 'yes');
    return { ...measured, id, parley: await parleyOn(loop(element), options) };
  }
  const ask = () => wait({ prompt: 'Go on?' });

  test.for(Object.entries(shapes))('%s is stored about once, and read whole', async ([, shape]) => {
    const { parley, id, bytes } = await grown(shape, ask);
    const versions = messages.map((_, n) => shape(messages.slice(0, n + 1)));
    expect(isDeepStrictEqual(valuesIn(await parley.journal(id)), versions)).toBe(true);
    expect(await bytes()).toBeLessThan(2.5 * turns * length);
  });

  test("so is one that goes through a call's input into a question's prompt", async () => {
    const input = ({ data }: Context) => ({
      question: 'Go on?',
      context: `So far:\n${(data.value as string[]).join('\n')}`,
      askedOf: { kind: 'person' },
      options: [{ id: 'yes' }, { id: 'no' }],
    });
    const call = '<callActivity id="b" calledElement="Process_HumanAgentDiscussion"/>';
    const { parley, id, bytes } = await grown((said) => said, { input }, call);
    const asked = (await parley.journal(id)).findLast((entry) => entry.type === 'asked');
    expect(messages.every((message) => asked!.prompt.includes(message))).toBe(true);
    expect(await bytes()).toBeLessThan(5 * turns * length);
  });

  test.for([1, 2])(
    'edited texts stay whole in a run of format %i that is migrated, forked, copied and pruned',
    async (format) => {
      const random = numbers(format);
      const values = Array.from({ length: 24 }, editedTexts(random));
      const a = ({ data: { n = 0 } }: Context) => ({ n: Number(n) + 1, value: values[Number(n)] });
      const open = (store: string, name: string) =>
        parleyOn(loop(`<task id="b" name="${name}"/>`), { store, handlers: { P: { a, b: ask } } });
      const [from, to] = [newStore().store, newStore().store];
      const answer = async (id: string, times: number, programs: Parley[]) => {
        for (let n = 0; n < times; n++) await programs[random(programs.length)]!.answer(id, 'yes');
      };

      const first = await open(from, 'Ask');
      const { id } = await (format === 1 ? startInFirstFormat(first, 'b') : first.start('P'));
      await answer(id, 8, [first, await open(from, 'Ask')]);
      const edited = await open(from, 'Ask again');
      expect(await edited.migrate({ runs: [id] })).toMatchObject([{ outcome: 'migrated' }]);
      await answer(id, 6, [edited]);
      const fork = await edited.fork(id, { at: 'b:12', reply: 'yes' });

      const copier = await engineWith({ store: from });
      await copier.copyRuns({ to });
      await answer(id, 4, [edited]);
      await copier.copyRuns({ to });
      const copy = await open(to, 'Ask again');
      const journal = await copy.journal(id);
      expectSame(journal, await first.journal(id));
      expectSame(valuesIn(journal), values.slice(0, 19));

      for (const parley of [edited, copy]) {
        await parley.cancel(id);
        await parley.prune({ olderThan: 'PT0S' });
        await expect(parley.get(id)).rejects.toMatchObject({ code: 'UNKNOWN_RUN' });
        await answer(fork.id, 11, [parley]);
        const forked = await parley.journal(fork.id);
        expectSame(valuesIn(forked), values);
        const after = random(forked.length);
        expectSame(await parley.journal(fork.id, { after }), forked.slice(after));
      }
    },
  );

  test('a run that has lost the commit that later ones copy from is reported as damaged', async () => {
    const { parley, id, lose } = await grown(shapes['a text']!, ask);
    const outputs = (await parley.journal(id)).filter(
      (entry) => entry.type === 'resolved' && entry.resolver === 'handler',
    );
    await lose(outputs[3]!.seq);
    const damaged = { code: 'STORE_DAMAGED', details: { run: id } };
    await expect(parley.journal(id, { after: outputs.at(-1)!.seq - 1 })).rejects.toMatchObject(damaged);
    await expect(parley.get(id)).rejects.toMatchObject(damaged);
    expect(await parley.cancel(id)).toMatchObject({ status: 'cancelled' });
  });
}
