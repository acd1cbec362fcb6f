import type { ParleyOptions, ProcessInfo } from '../../api/parley.ts';
import type { Invariants } from '../../api/testing.ts';
import { throwIfAny } from '../../model/faults.ts';
import { nodesIn } from '../../model/graph.ts';
import type { Node } from '../../model/model.ts';
import { usualStart } from '../../model/traits.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import type { Deployment, FunctionSlot } from '../../runtime/deployment/deployment.ts';
import { Deployments } from '../../runtime/deployment/deployments.ts';
import {
  loadDefinitions,
  type Bundled,
  type LoadedDefinitions,
} from '../../runtime/deployment/loaded-definitions.ts';
import { describeProcesses } from '../../runtime/deployment/process-info.ts';
import { pureBundles, pureOnly } from '../../runtime/deployment/pure-only.ts';
import { inputAsJson } from '../../runtime/deployment/schema-code.ts';
import { settingsOf } from '../../runtime/deployment/settings.ts';
import { virtualClock } from '../../runtime/offline/virtual-clock.ts';
import { startEventOf } from '../../runtime/operations/start.ts';
import { MemoryStore } from '../../store/memory/memory-store.ts';
import { ParleyError } from '../../values/errors.ts';
import { own } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { assumptionsOf } from './assumptions.ts';
import { ClockWatch } from './clock-watch.ts';
import type { Exploration } from './exploration.ts';
import { Reduction } from './reduction.ts';
import { InputGenerator } from './input-generator.ts';
import { InvariantCheck } from './invariant-check.ts';
import { PathRunner } from './path-runner.ts';
import type { PathStep } from './path-step.ts';
import { whyNoExample } from './schema-examples.ts';
import { Search } from './search.ts';
import { unreachedIn } from './unreached.ts';

export interface ExploreOptions extends Omit<ParleyOptions, 'store' | 'clock'> {
  /** Left out, it is made up as far as the diagram needs any. */
  readonly input?: object;
  /** Left out, every start event is tried. */
  readonly startAt?: string;
  readonly invariants?: Invariants;
  /** Also runs the handlers and judges that are not marked `pure`, once for every path that reaches them. */
  readonly live?: boolean;
  /** How often one path may come back to a step in a new state; 10 by default. */
  readonly maxLoops?: number;
  /** 20,000 by default. */
  readonly maxStates?: number;
  readonly onProgress?: (states: number) => void;
}

/**
 * `chosen` is a process's id, or picks one of those that are loaded, and the input for it. Tests turn
 * `reduces` off, to compare with the full search.
 */
export async function explore(
  chosen: string | ((loaded: readonly ProcessInfo[]) => { process: string; input?: object }),
  options: ExploreOptions,
  bundled: Bundled,
  reduces = true,
): Promise<Exploration> {
  const {
    input: given,
    startAt,
    invariants,
    live = false,
    maxLoops = 10,
    maxStates = 20_000,
    onProgress,
    ...loading
  } = options;
  for (const [name, bound] of Object.entries({ maxLoops, maxStates })) {
    if (!(bound >= 1)) refuseOption(name, 'a number from 1', bound);
  }
  const clock = virtualClock();
  const whole = await loadDefinitions(settingsOf({ ...loading, clock }), bundled);
  throwIfAny(whole.faults);
  const pure = live ? loading : pureOnly(loading);
  const clockWatch = new ClockWatch();
  const loaded = live
    ? whole
    : await loadDefinitions(clockWatch.watching(settingsOf({ ...pure, clock })), pureBundles(bundled));
  throwIfAny(loaded.faults);
  const { process: id, input = given } =
    typeof chosen === 'function' ? chosen(describeProcesses(loaded)) : { process: chosen };
  const deployment = await new Deployments(loaded, new MemoryStore(1)).forNewRun(id);

  const leftOut = leftOutOf(deployment, whole);
  const leavesOut = leftOut.size > 0;
  const generator = new InputGenerator(deployment, loaded);
  const pathRunner = new PathRunner(deployment, generator, clock);
  const check = new InvariantCheck(deployment, loaded.bundles.get(id)?.invariants, invariants);
  pathRunner.keepsPast = !check.isEmpty;
  const starts = startsOf(deployment, generator, { input, startAt });
  // Live code must not run on the impossible paths by which ignoring the times is checked.
  const needsTimes = (): boolean => live || clockWatch.isRead;
  const reduction = new Reduction(deployment, pathRunner, check, { reduces, needsTimes });
  let search: Search;
  const bounds = { maxLoops, maxStates, leftOut };
  do search = new Search(deployment, pathRunner, check, reduction, bounds);
  while (!(await search.run(starts, onProgress)));
  if (search.states === 0 && generator.gaps.size + search.failures.size === 0) {
    throw new ParleyError(
      'INVALID_INPUT',
      `no input could be made up that ${id} accepts, so give one. ${whyNoExample(deployment.inputRules(deployment.processes[0]!).input ?? true)}`,
    );
  }

  const { coverageTracker } = pathRunner;
  const isLeft = (node: Node): boolean =>
    node.outgoing.length > 0 && node.outgoing.every((flow) => coverageTracker.hasReached(flow));
  const failures = [...search.failures]
    .filter(([node]) => !isLeft(node))
    .map(([, message]) => `${message.split('\n')[0]} It needs real data: give that in the input.`);
  const gaps = [...search.cuts, ...generator.gaps, ...failures];
  // With given input or real code, a step may be out of reach for that alone.
  const isGeneral =
    gaps.length === 0 &&
    input === undefined &&
    startAt === undefined &&
    Object.keys(deployment.pinned.bound).length === 0;
  const unreached =
    isGeneral && search.findings.size === 0 ? unreachedIn(deployment, loaded, pathRunner) : [];
  return {
    process: id,
    states: search.states,
    isComplete: gaps.length === 0,
    ends: [...search.ends.values()],
    findings: [...search.findings.values(), ...unreached],
    gaps,
    leavesOut,
    notes: assumptionsOf(deployment, pathRunner, leavesOut),
    coverage: coverageTracker.coverage(deployment.processes),
  };
}

/** The elements whose functions are not run. */
function leftOutOf(deployment: Deployment, { settings, bundledBindings }: LoadedDefinitions): Set<string> {
  const nodes = nodesIn(deployment.processes);
  const slots = (node: Node): string[] =>
    [settings.bindings, bundledBindings].flatMap((table) =>
      Object.keys(table.get(node.process.id)?.get(node.id) ?? {}),
    );
  const isImpure = (node: Node): boolean =>
    Object.values(settings.bindings.get(node.process.id)?.get(node.id) ?? {}).some(
      (bound) => 'call' in bound && !bound.pure,
    );
  const isReplaced = (node: Node): boolean =>
    isImpure(node) &&
    !Object.values(own(deployment.pinned.bound, node.process.id) ?? {})
      .flat()
      .includes(node.id);
  const isUnbound = (node: Node): boolean =>
    slots(node).some((slot) => slot !== 'guard' && !deployment.isBound(node, slot as FunctionSlot));
  return new Set(nodes.filter((node) => isUnbound(node) || isReplaced(node)).map(({ id }) => id));
}

function startsOf(
  deployment: Deployment,
  generator: InputGenerator,
  { input, startAt }: ExploreOptions,
): PathStep[] {
  const process = deployment.processes[0]!;
  const { scope } = process;
  const events =
    startAt !== undefined || scope.starts.length === 0
      ? [startEventOf(process, startAt)]
      : scope.starts.map((start) => (start === usualStart(scope) ? undefined : start.id));
  const inputs =
    input === undefined
      ? generator.inputsFor(process)
      : [acceptInput(deployment, process, inputAsJson(input, 'the input', 'INVALID_INPUT'))];
  return events.flatMap((event) =>
    inputs.map((each) => ({
      move: {
        start: process.id,
        ...(event !== undefined && { startAt: event }),
        ...(Object.keys(each).length > 0 && { input: each }),
      },
      ...(input === undefined && { carriesTo: '', loose: Object.keys(each) }),
    })),
  );
}
