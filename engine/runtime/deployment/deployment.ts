import type { Guard, ProcessSchemas, StepOptions } from '../../api/bindings.ts';
import type { Bundle, Memory } from '../../api/bundle.ts';
import type { Bound, Slot, SourceRef } from '../../api/entry.ts';
import type { Rules } from '../../api/rules.ts';
import { rulesOf } from '../../journal/formats.ts';
import type { Plan } from '../../machine/execution-context.ts';
import { ModelIndex } from '../../machine/snapshot.ts';
import type { Token } from '../../machine/state.ts';
import type { Stepper } from '../../machine/stepper/stepper.ts';
import { dataOf, variablesOf } from '../../machine/variables.ts';
import type { Decision } from '../../model/dmn/dmn.ts';
import { drawnNode, partsOf } from '../../model/event-parts.ts';
import { assignmentExpressionsOf, dataExpressionsOf } from '../../model/mappings.ts';
import type { GlobalTask, Node, Process } from '../../model/model.ts';
import { addressExpressionsOf, canBeCalled } from '../../model/traits.ts';
import { own, type JsonSchema } from '../../values/json.ts';
import { lacksCode } from '../../values/standard-schema.ts';
import { fitsSlot } from './binding-rules.ts';
import type { BoundFunction } from './binding-table.ts';
import type { Definitions } from './definitions.ts';
import type { LoadedDefinitions } from './loaded-definitions.ts';
import { reachable } from './reachable.ts';
import { attachTodaysCode, schemasOf, type GivenSchemas } from './schema-code.ts';
import { servingBundles, type ServingBundles } from './serving-bundles.ts';
import type { Settings } from './settings.ts';

/** A function ready to be called, with the guards around it (outermost first) and its whole policy. */
export interface Binding extends StepOptions {
  readonly slot: FunctionSlot;
  /** None if the run was started with this binding, and this worker lacks it. */
  readonly call: BoundFunction['call'] | undefined;
  readonly guards: readonly Guard[];
  /** No code of the user's takes part, so the data need not be frozen for it. */
  readonly isBundled: boolean;
}

export type FunctionSlot = Exclude<Slot, 'guard'>;

/** What a journal's header fixes for the life of a run. */
export interface Pinned {
  readonly format: number;
  readonly process: string;
  readonly sources: readonly SourceRef[];
  readonly bound: Bound;
}

type Feel = typeof import('../../model/feel/feel.ts');

/** One process and all that it can reach, with the bindings that this Parley can offer it. */
export class Deployment implements Plan {
  readonly pinned: Pinned;
  readonly rules: Rules;
  readonly definitions: Definitions;
  readonly settings: Settings;
  /** The process that is started comes first. */
  readonly processes: readonly Process[];
  readonly givenSchemas: GivenSchemas;
  /** Whether the run has a Standard Schema that this program was not given. */
  readonly lacksSchemaCode: boolean;
  readonly #serving: ServingBundles;
  readonly #schemas: ReadonlyMap<string, ProcessSchemas>;
  readonly #bindings = new Map<Node, Partial<Record<FunctionSlot, Binding>>>();
  readonly #decisions = new Map<Node, Decision>();
  readonly #steppers = new Map<Process, Stepper>();
  readonly #called = new Set<Process | undefined>();
  #feel: Feel | undefined;
  #modelIndex: ModelIndex | undefined;

  /** `schemas` are the user's, as they were when the run began. */
  static async load(
    loaded: LoadedDefinitions,
    definitions: Definitions,
    pinned: Pinned,
    schemas: ReadonlyMap<string, ProcessSchemas>,
  ): Promise<Deployment> {
    const deployment = new Deployment(loaded, definitions, pinned, schemas);
    for (const process of deployment.processes) {
      deployment.#steppers.set(process, await definitions.stepper(process, loaded.settings.rememberMoves));
      if (
        [...process.nodes.values()]
          .flatMap(partsOf)
          .some((node) => hasFeel(node, deployment.globalTask(node)))
      )
        deployment.#feel = await import('../../model/feel/feel.ts');
    }
    return deployment;
  }

  private constructor(
    loaded: LoadedDefinitions,
    definitions: Definitions,
    pinned: Pinned,
    schemas: ReadonlyMap<string, ProcessSchemas>,
  ) {
    this.#serving = servingBundles(loaded.shipped, definitions);
    this.#schemas = schemas;
    for (const [id, stored] of schemas) attachTodaysCode(stored, loaded.settings.schemas.get(id));
    this.lacksSchemaCode = [...schemas.values()].flatMap(schemasOf).some(lacksCode);
    this.givenSchemas = loaded.givenSchemas;
    this.settings = loaded.settings;
    this.definitions = definitions;
    this.pinned = pinned;
    this.rules = rulesOf(pinned.format);
    this.processes = reachable(
      definitions,
      pinned.process,
      ({ process, id }) => own(pinned.bound, process.id)?.handler?.includes(id) === true,
    );
    for (const process of this.processes) {
      const bound = new Map(
        Object.entries(own(pinned.bound, process.id) ?? {}).map(([slot, ids]) => [slot, new Set(ids)]),
      );
      for (const node of process.nodes.values()) {
        this.#bind(node, (slot) => bound.get(slot)?.has(node.id) === true);
        if (node.type === 'call') this.#called.add(this.callee(node));
        const found = node.decision && definitions.findDecision(node);
        if (found && 'decision' in found) this.#decisions.set(node, found.decision);
      }
    }
  }

  /**
   * The header says which steps the user had bound. If this worker lacks one of those, the step waits for a
   * worker that has it: the bundled handler does not take its place.
   */
  #bind(node: Node, wasBound: (slot: Slot) => boolean): void {
    const { settings } = this;
    const [users, bundled] = [settings.bindings, this.#serving.bundledBindings].map((table) =>
      table.get(node.process.id)?.get(node.id),
    );
    const bindings: Partial<Record<FunctionSlot, Binding>> = {};
    for (const slot of ['handler', 'judge', 'input', 'items'] as const) {
      const chosen = wasBound(slot) ? users?.[slot] : bundled?.[slot];
      if (!wasBound(slot) && !(chosen && fitsSlot(node, slot))) continue;
      const isGuarded = slot === 'handler' || slot === 'judge';
      const usersGuard = isGuarded && wasBound('guard') ? users?.guard : undefined;
      const guards = [isGuarded ? bundled?.guard : undefined, usersGuard].filter(
        (guard) => guard !== undefined,
      );
      const lacksGuard = isGuarded && wasBound('guard') && usersGuard === undefined;
      const policy = chosen?.pure ? undefined : settings.policy;
      bindings[slot] = {
        slot,
        call: lacksGuard ? undefined : chosen?.call,
        guards,
        isBundled: !wasBound(slot) && usersGuard === undefined,
        pure: chosen?.pure,
        attempts: chosen?.attempts ?? policy?.attempts,
        backoff: chosen?.backoff ?? policy?.backoff,
        timeout: chosen?.timeout ?? policy?.timeout,
      };
    }
    if (Object.keys(bindings).length > 0) this.#bindings.set(node, bindings);
  }

  /** Loaded if, and only if, one of the diagrams has FEEL in it. */
  get feel(): Feel {
    return this.#feel!;
  }

  get modelIndex(): ModelIndex {
    return (this.#modelIndex ??= new ModelIndex(this.processes));
  }

  process(id: string): Process {
    return this.definitions.processes.get(id)!;
  }

  get bundles(): readonly Bundle[] {
    return [...this.#serving.bundles.values()];
  }

  /** The bundle whose handlers serve this process, whoever drew its diagram. */
  bundleOf({ id }: Process): Bundle | undefined {
    return this.#serving.bundles.get(id);
  }

  memoryOf(process: Process): Memory | undefined {
    return this.rules.remembers ? this.bundleOf(process)?.memory : undefined;
  }

  recallsAt(token: Token): boolean {
    const memory = this.memoryOf(token.node.process);
    return memory?.recallsAt === token.node.id && memory.subjectOf(dataOf(variablesOf(token))) !== undefined;
  }

  stepper(process: Process): Stepper {
    return this.#steppers.get(process)!;
  }

  binding(node: Node, slot: FunctionSlot): Binding | undefined {
    return this.#bindings.get(drawnNode(node))?.[slot];
  }

  isBound(node: Node, slot: FunctionSlot): boolean {
    return this.binding(node, slot) !== undefined;
  }

  callee(call: Node): Process | undefined {
    return this.isBound(call, 'handler') ? undefined : this.definitions.processes.get(call.callee!);
  }

  /** The ids of the processes that a call's expression may name. */
  get callable(): string[] {
    return this.processes.filter(canBeCalled).map(({ id }) => id);
  }

  globalTask({ callee }: Node): GlobalTask | undefined {
    return callee === undefined ? undefined : this.definitions.globalTasks.get(callee);
  }

  standsIn(call: Node): boolean {
    return this.isBound(call, 'handler') && this.globalTask(call) === undefined;
  }

  isCalled(process: Process): boolean {
    return this.#called.has(process);
  }

  decision(node: Node): Decision | undefined {
    return this.#decisions.get(node);
  }

  inputRules({ id }: Process): ProcessSchemas {
    const [users, bundled] = this.#schemasOf(id);
    return {
      input: users?.input ?? bundled?.input,
      checkInput: (input) => [
        ...(bundled?.checkInput?.(input) ?? []),
        ...(this.settings.schemas.get(id)?.checkInput?.(input) ?? []),
      ],
    };
  }

  schemaOf(node: Node, group: 'outputs' | 'records'): JsonSchema | undefined {
    const [users, bundled] = this.#schemasOf(node.process.id);
    return own(users?.[group], node.id) ?? own(bundled?.[group], node.id);
  }

  /** Every schema, the user's or the bundle's, that describes some of a process's data. */
  dataSchemas({ id }: Process): (JsonSchema | undefined)[] {
    return this.#schemasOf(id).flatMap((schemas) => [
      schemas?.input,
      ...Object.values(schemas?.outputs ?? {}),
    ]);
  }

  #schemasOf(process: string): [ProcessSchemas | undefined, ProcessSchemas | undefined] {
    return [this.#schemas.get(process), own(this.#serving.bundles.get(process)?.schemas, process)];
  }
}

function hasFeel(node: Node, called: GlobalTask | undefined): boolean {
  const { outgoing, loop, event } = node;
  return [
    ...dataExpressionsOf(node),
    ...addressExpressionsOf(node),
    ...(called ? assignmentExpressionsOf(called) : []),
    ...outgoing.map(({ condition }) => condition),
    ...(loop?.type === 'multi' ? [loop.items, loop.completion] : [loop?.condition]),
    event?.type === 'timer' ? event.time : event?.type === 'conditional' ? event.condition : undefined,
  ].some((expression) => expression?.isFeel);
}
