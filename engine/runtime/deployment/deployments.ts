import type { ProcessSchemas } from '../../api/bindings.ts';
import type { Bound, Slot } from '../../api/entry.ts';
import { journalFormat, rulesOf } from '../../journal/formats.ts';
import { throwIfAny } from '../../model/faults.ts';
import type { Process } from '../../model/model.ts';
import type { SourceStore } from '../../store/contract/journals.ts';
import { BoundedMap } from '../../values/collections.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import { Definitions } from './definitions.ts';
import { Deployment, type Pinned } from './deployment.ts';
import type { LoadedDefinitions } from './loaded-definitions.ts';
import { reachable } from './reachable.ts';
import { sourceOf, textsByHash, type Source } from './sources.ts';

const mostDeployments = 200;

/** Finds the deployment for a new run, from today's files, or for a stored one, from those it began on. */
export class Deployments {
  readonly #loaded: LoadedDefinitions;
  readonly #store: SourceStore;
  readonly #todays = new BoundedMap<string, Promise<Deployment>>(mostDeployments);
  readonly #byPin = new BoundedMap<string, Promise<Deployment>>(mostDeployments);
  readonly #edited = new BoundedMap<string, ReturnType<Deployments['forEdited']>>(mostDeployments);

  constructor(loaded: LoadedDefinitions, store: SourceStore) {
    this.#loaded = loaded;
    this.#store = store;
  }

  /** Today's files. */
  get todays(): Definitions {
    return this.#loaded.definitions;
  }

  /** Whether today's files have this process, with this start event. */
  canStart({ process, startAt }: { readonly process: string; readonly startAt: string }): boolean {
    return this.todays.processes.get(process)?.scope.starts.some(({ id }) => id === startAt) === true;
  }

  /** For runs whose files are kept elsewhere. */
  over(store: SourceStore): Deployments {
    return new Deployments(this.#loaded, store);
  }

  /** Its sources are in the store by the time it is given. */
  forNewRun(process: string): Promise<Deployment> {
    return remembered(this.#todays, process, async () => {
      const { pinned, sources } = pin(this.#loaded, { process, format: journalFormat });
      await this.#store.keepSources(textsByHash(sources));
      return this.forRun(pinned);
    });
  }

  forRun({ format, process, sources, bound }: Pinned): Promise<Deployment> {
    const pinned = { format, process, sources, bound };
    return remembered(this.#byPin, JSON.stringify(pinned), () => this.#load(pinned));
  }

  /**
   * Today's diagrams for a run that began on others, with the bindings that `boundOf` gives each process.
   * `schemas` stand in if today there are none. The sources are not stored.
   */
  async forEdited(
    run: Pick<Pinned, 'process' | 'format'>,
    boundOf: (process: Process, today: Bound[string]) => Bound[string],
    schemas?: Source,
  ): Promise<{ readonly deployment: Deployment; readonly sources: readonly Source[] }> {
    const definitions = await this.#loaded.definitions.readBy(rulesOf(run.format));
    const { pinned, sources } = pin({ ...this.#loaded, definitions }, run, boundOf, schemas);
    // An edited diagram may have gained an element that the run's format cannot read.
    if (run.format !== journalFormat)
      throwIfAny(definitions.faults.filter(({ file }) => sources.some((source) => source.file === file)));
    return remembered(this.#edited, JSON.stringify(pinned), async () => {
      const deployment = await Deployment.load(
        this.#loaded,
        definitions,
        pinned,
        schemasIn(sources.find(({ kind }) => kind === 'schemas')?.text),
      );
      return { deployment, sources };
    });
  }

  async #load(pinned: Pinned): Promise<Deployment> {
    const loaded = this.#loaded;
    const canBeCurrent = pinned.format === journalFormat && loaded.definitions.processes.has(pinned.process);
    const today = canBeCurrent ? pin(loaded, pinned) : undefined;
    const isCurrent = JSON.stringify(today?.pinned) === JSON.stringify(pinned);
    const definitions = isCurrent ? loaded.definitions : new Definitions(rulesOf(pinned.format));
    let schemas = new Map<string, ProcessSchemas>();
    for (const [index, ref] of pinned.sources.entries()) {
      const text = isCurrent ? today!.sources[index]!.text : await this.#store.source(ref.hash);
      if (text === undefined || (!isCurrent && sourceOf(ref.kind, ref.file, text).hash !== ref.hash)) {
        throw new ParleyError(
          'STORE_DAMAGED',
          `the store has lost its copy of ${ref.file}, on which a run began, or that copy is damaged.`,
          { file: ref.file },
        );
      }
      if (ref.kind === 'schemas') schemas = schemasIn(text);
      else if (!isCurrent) await definitions.add({ ...ref, text });
    }
    return Deployment.load(loaded, definitions, pinned, schemas);
  }
}

function schemasIn(text = '[]'): Map<string, ProcessSchemas> {
  return new Map(JSON.parse(text) as [string, ProcessSchemas][]);
}

function remembered<T>(cache: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  let value = cache.get(key);
  if (value === undefined) {
    cache.set(key, (value = make()));
    value.catch(() => cache.delete(key));
  }
  return value;
}

function pin(
  { definitions, settings, supplied }: LoadedDefinitions,
  { process: id, format }: Pick<Pinned, 'process' | 'format'>,
  boundOf = (_: Process, today: Bound[string]): Bound[string] => today,
  earlierSchemas?: Source,
): { pinned: Pinned; sources: Source[] } {
  if (!definitions.processes.has(id)) {
    const known = [...definitions.processes.keys()];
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
    definitions,
    id,
    (call) => slotsOf(call.process).handler?.includes(call.id) === true,
  );
  const files = new Set(processes.map(({ file }) => file));
  for (const node of processes.flatMap(({ nodes }) => [...nodes.values()])) {
    const decision = node.decision && definitions.findDecision(node);
    if (decision && 'decision' in decision) files.add(decision.file);
    const task = node.callee === undefined ? undefined : definitions.globalTasks.get(node.callee);
    if (task) files.add(task.file);
  }
  const sources = [...files].map((file) => definitions.sources.get(file)!);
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
