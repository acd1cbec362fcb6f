import type { ProcessSchemas } from '../../api/bindings.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Bound, Slot } from '../../api/entry.ts';
import { journalFormat } from '../../journal/formats.ts';
import type { Process } from '../../model/model.ts';
import type { Store } from '../../store/contract/store.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import type { Catalog } from './loaded-definitions.ts';
import { Library } from './definitions.ts';
import { Program, reachable, type Pinned } from './deployment.ts';
import { sourceOf, type Source } from './sources.ts';

const mostPrograms = 200;

/** Finds the program for a new run, from today's files, or for a stored one, from those it began on. */
export class Programs {
  readonly #catalog: Catalog;
  readonly #store: Pick<Store, 'source' | 'keepSources'>;
  readonly #todays = new Map<string, Promise<Program>>();
  readonly #byPin = new Map<string, Promise<Program>>();
  readonly #edited = new Map<string, ReturnType<Programs['forEdited']>>();

  constructor(catalog: Catalog, store: Pick<Store, 'source' | 'keepSources'>) {
    this.#catalog = catalog;
    this.#store = store;
  }

  /** Its sources are in the store by the time it is given. */
  forNewRun(process: string): Promise<Program> {
    return remembered(this.#todays, process, async () => {
      const { pinned, sources } = pin(this.#catalog, { process, format: journalFormat });
      await this.#store.keepSources(new Map(sources.map(({ hash, text }) => [hash, text])));
      return this.forRun(pinned);
    });
  }

  forRun({ format, process, sources, bound }: Pinned): Promise<Program> {
    const pinned = { format, process, sources, bound };
    return remembered(this.#byPin, JSON.stringify(pinned), () => this.#load(pinned));
  }

  /**
   * Today's diagrams for a run that began on others, with the bindings that `boundOf` gives each process.
   * `schemas` stand in if today there are none. The sources are not stored.
   */
  forEdited(
    run: Pick<Pinned, 'process' | 'format'>,
    boundOf: (process: Process, today: Bound[string]) => Bound[string],
    schemas?: Source,
  ): Promise<{ readonly program: Program; readonly sources: readonly Source[] }> {
    const { pinned, sources } = pin(this.#catalog, run, boundOf, schemas);
    return remembered(this.#edited, JSON.stringify(pinned), async () => {
      const program = await Program.load(
        this.#catalog,
        this.#catalog.library,
        pinned,
        schemasIn(sources.find(({ kind }) => kind === 'schemas')?.text),
      );
      return { program, sources };
    });
  }

  async #load(pinned: Pinned): Promise<Program> {
    const catalog = this.#catalog;
    const today = catalog.library.processes.has(pinned.process) ? pin(catalog, pinned) : undefined;
    const isCurrent = JSON.stringify(today?.pinned) === JSON.stringify(pinned);
    const library = isCurrent ? catalog.library : new Library();
    let schemas = new Map<string, ProcessSchemas>();
    for (const [index, ref] of pinned.sources.entries()) {
      const text = isCurrent ? today!.sources[index]!.text : await this.#store.source(ref.hash);
      if (text === undefined) {
        throw new ParleyError(
          'STORE_DAMAGED',
          `the store has lost its copy of ${ref.file}, on which a run began.`,
          { file: ref.file },
        );
      }
      if (ref.kind === 'schemas') schemas = schemasIn(text);
      else if (!isCurrent) await library.add({ ...ref, text });
    }
    return Program.load(catalog, library, pinned, schemas);
  }
}

function schemasIn(text = '[]'): Map<string, ProcessSchemas> {
  return new Map(JSON.parse(text) as [string, ProcessSchemas][]);
}

function remembered<T>(cache: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  let value = cache.get(key);
  if (value === undefined) {
    if (cache.size >= mostPrograms) cache.delete(cache.keys().next().value!);
    cache.set(key, (value = make()));
    value.catch(() => cache.delete(key));
  }
  return value;
}

function pin(
  { library, settings, supplied }: Catalog,
  { process: id, format }: Pick<Pinned, 'process' | 'format'>,
  boundOf = (_: Process, today: Bound[string]): Bound[string] => today,
  earlierSchemas?: Source,
): { pinned: Pinned; sources: Source[] } {
  if (!library.processes.has(id)) {
    const known = [...library.processes.keys()];
    const hint =
      didYouMean(String(id), known) || (supplied.size === 0 ? ' No diagram of yours is loaded.' : '');
    throw new ParleyError(
      'UNKNOWN_PROCESS',
      `expected the process ${listOf(known)}, but found ${show(id)}.${hint}`,
      { process: id },
    );
  }
  const slots = new Map<Process, Bound[string]>();
  const slotsOf = (process: Process): Bound[string] => {
    if (!slots.has(process))
      slots.set(process, boundOf(process, boundIn(process, settings.bindings.get(process.id))));
    return slots.get(process)!;
  };
  const processes = reachable(
    library,
    id,
    (call) => slotsOf(call.process).handler?.includes(call.id) === true,
  );
  const files = new Set(processes.map(({ file }) => file));
  for (const node of processes.flatMap(({ nodes }) => [...nodes.values()])) {
    const decision = node.decision && library.findDecision(node);
    if (decision && 'decision' in decision) files.add(decision.file);
    const task = node.callee === undefined ? undefined : library.globalTasks.get(node.callee);
    if (task) files.add(task.file);
  }
  const sources = [...files].map((file) => library.sources.get(file)!);
  const schemas = processes.flatMap((process) =>
    settings.schemas.has(process.id) ? [[process.id, settings.schemas.get(process.id)]] : [],
  );
  if (schemas.length > 0) sources.push(sourceOf('schemas', 'schemas', JSON.stringify(schemas)));
  else if (earlierSchemas) sources.push(earlierSchemas);

  const bound: Bound = Object.fromEntries(
    processes.flatMap((process) =>
      Object.keys(slotsOf(process)).length > 0 ? [[process.id, slotsOf(process)]] : [],
    ),
  );
  return {
    pinned: {
      format,
      process: id,
      sources: sources.map(({ kind, file, hash }) => ({ kind, file, hash })),
      bound,
    },
    sources,
  };
}

function boundIn(process: Process, elements: ReadonlyMap<string, object> | undefined): Bound[string] {
  const bySlot: Partial<Record<Slot, string[]>> = {};
  for (const id of elements ? process.nodes.keys() : []) {
    for (const slot of Object.keys(elements!.get(id) ?? {}) as Slot[]) (bySlot[slot] ??= []).push(id);
  }
  return bySlot;
}
