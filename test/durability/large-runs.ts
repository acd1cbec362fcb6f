import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Context, Entry } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

export const loop = () =>
  definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a b'), flows('s>a>b>a')));

export const largeAnswer = (n: number) => ({ output: { n, text: 'x'.repeat(990_000) }, key: `key-${n}` });

const b = { pure: true, handler: ({ data, notify }: Context) => notify(`after ${Number(data.n)}`) } as const;

/** What every kind of store does with a run whose answers are nearly a megabyte each. */
export function largeRunSuite(newStore: () => string | undefined) {
  /** Three pages of journal. With `spaced: false` it has no snapshot, like those of the first release. */
  async function grown({ spaced }: { spaced: boolean }) {
    const setup = { diagrams: [scratch({ 'p.bpmn': loop() })], handlers: { P: { b } }, store: newStore() };
    const engine = await engineWith(setup);
    const { parley, services } = engine;
    const commit = services.store.commit.bind(services.store);
    const spy = vi.spyOn(services.store, 'commit');
    if (!spaced) spy.mockImplementation(({ row, entries }) => commit({ row, entries }));
    const { id } = await parley.start('P', { key: 'large' });
    for (let n = 1; n <= 12; n++) await parley.complete(id, 'a', largeAnswer(n));
    spy.mockRestore();
    // Drops the copy in memory.
    await services.runs.take(id);
    return { ...engine, id };
  }

  test('a run of few but large entries is loaded from a snapshot and one page', async () => {
    const { services, id } = await grown({ spaced: true });
    const { snapshot, entries, last } = (await services.store.load(id))!;
    expect(snapshot!.seq + entries.length).toBe(last);
  });

  test('one without a snapshot is read in pages by all that needs it, and then gets one', async () => {
    const engine = await grown({ spaced: false });
    const { parley, services, id } = engine;
    const whole = vi.spyOn(services.runs, 'journal');
    expect((await parley.runs({ inbox: true })).runs).toMatchObject([{ id, open: [{ id: 'a:13' }] }]);
    expect(await parley.trace(id)).toMatchObject([{ process: 'P' }]);
    expect((await parley.start('P', { key: 'large' })).id).toBe(id);

    const notes: unknown[] = [];
    await engine.workOnce({ onNotice: (notice) => void notes.push('text' in notice && notice.text) });
    expect(notes).toEqual(Array.from({ length: 12 }, (_, n) => `after ${n + 1}`));

    expect((await services.store.load(id))!.snapshot).toBeUndefined();
    await expect(parley.complete(id, 'a:1')).rejects.toMatchObject({ code: 'ALREADY_ANSWERED' });
    expect((await services.store.load(id))!.snapshot).toBeDefined();

    const heard: Entry[] = [];
    parley.subscribe(id, (entry) => heard.push(entry));
    await parley.cancel(id);
    await expect.poll(() => heard.at(-1)?.type).toBe('finished');
    expect(whole).not.toHaveBeenCalled();
    expect(isDeepStrictEqual(heard, await parley.journal(id))).toBe(true);
  });

  test('one is copied page by page, as far as the other store lacks it', async () => {
    const engine = await grown({ spaced: true });
    const { parley, id } = engine;
    const store = join(scratch(), 'copy.db');
    expect(await engine.copyRuns({ to: store })).toEqual({ copied: 1, skipped: 0 });
    await parley.complete(id, 'a', largeAnswer(13));
    expect(await engine.copyRuns({ to: store })).toEqual({ copied: 1, skipped: 0 });
    expect(await engine.copyRuns({ to: store })).toEqual({ copied: 0, skipped: 1 });
    const copy = await engineWith({ store });
    expect((await copy.parley.runs({ inbox: true })).runs).toEqual([await parley.get(id)]);
    expect(isDeepStrictEqual(await copy.parley.journal(id), await parley.journal(id))).toBe(true);
  });
}
