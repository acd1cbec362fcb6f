import { calleeOf } from '../../machine/elements/call-activity.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import { givenTo } from '../../machine/mappings.ts';
import type { Request, State } from '../../machine/state.ts';
import { innerVariables, pick, variablesSeenBy } from '../../machine/variables.ts';
import { placeOf } from '../../model/faults.ts';
import { successorsOf } from '../../model/graph.ts';
import { outputCollectionOf } from '../../model/mappings.ts';
import type { Node, Process } from '../../model/model.ts';
import { decideBranch, hasTurned } from '../../runtime/actor/computed.ts';
import { computesData } from '../../runtime/actor/mapped.ts';
import { compute, resolverOf } from '../../runtime/actor/resolver.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import type { LoadedDefinitions } from '../../runtime/deployment/loaded-definitions.ts';
import { dataReadAt } from '../../runtime/offline/engine-reads.ts';
import { memoized } from '../../values/collections.ts';
import { ParleyError } from '../../values/errors.ts';
import { flood } from '../../values/flood.ts';
import { isObject, merged, own, toJson, type JsonObject } from '../../values/json.ts';
import { listOf } from '../../values/wording.ts';
import { BoundaryValues, valueAt } from './boundary-values.ts';
import { dataOf, type PathStep } from './path-step.ts';
import { examplesOf, whyNoExample } from './schema-examples.ts';

/** Data that a step of the engine's reads, and that somebody outside could have brought. */
export interface DataNeed {
  readonly request: Request;
  readonly candidates: readonly JsonObject[];
  /** The earliest step of the path that may bring it. */
  readonly from: number;
  /** False if the data has values that will do, should no other be possible. */
  readonly isMissing: boolean;
}

/** With more candidates than this, one is kept for each result. */
const fewCandidates = 16;

/** Makes up the data that no real step supplies, and keeps account of it. */
export class InputGenerator {
  readonly boundaryValues: BoundaryValues;
  /** The names for which values were made up. */
  readonly names = new Set<string>();
  /** The processes that were given made-up input. */
  readonly fed = new Set<string>();
  /** The bundled steps that were given example results. */
  readonly stoodIn = new Set<string>();
  readonly gaps = new Set<string>();
  /** Whether one more step that can bring data might have led somewhere else. */
  lacksCarrier = false;
  readonly #deployment: Deployment;
  readonly #bundles: LoadedDefinitions['bundles'];

  constructor(deployment: Deployment, { bundles }: Pick<LoadedDefinitions, 'bundles'>) {
    this.boundaryValues = new BoundaryValues(deployment);
    this.#deployment = deployment;
    this.#bundles = bundles;
  }

  withOwnAccounts(): InputGenerator {
    return new InputGenerator(this.#deployment, { bundles: this.#bundles });
  }

  cannot({ node }: Request, sentence: string): void {
    this.gaps.add(`${placeOf(node)}: ${sentence}`);
  }

  /** No step could have come before the start, so what that lacks does not count. */
  noteLackOfCarrier(steps: readonly PathStep[]): void {
    this.lacksCarrier ||= steps.length > 1;
  }

  inputsFor(process: Process): readonly JsonObject[] {
    const { input } = this.#deployment.inputRules(process);
    if (input === undefined) return [{}];
    this.fed.add(process.id);
    return this.#bundles.get(process.id)?.examples ?? examplesOf(input).filter(isObject);
  }

  /** What a bundled handler that was left out may have returned. */
  standInsFor({ node, data }: Request): JsonObject[] | undefined {
    const standIn = own(this.#bundles.get(node.process.id)?.standIns ?? {}, node.id);
    if (standIn) this.stoodIn.add(node.id);
    return standIn?.(data).map((output) => toJson(output, 'the output', 'INVALID_OUTPUT') as JsonObject);
  }

  /** The data to make up before the engine resolves this request, if there is any. `steps` led to it. */
  needAt(request: Request, steps: readonly PathStep[], now: number): DataNeed | undefined {
    const resolver = resolverOf(this.#deployment, request);
    const { purpose, flowScope } = request;
    if (resolver !== 'engine' && resolver !== 'watch') return undefined;
    const hasCarrier = steps.some(({ carriesTo }) => carriesTo !== undefined);
    if (purpose === 'call' || purpose === 'record') {
      if (this.#fits(request, {}, now)) return undefined;
      if (hasCarrier) return this.#schemaNeed(request, now);
      this.noteLackOfCarrier(steps);
      return undefined;
    }
    const data = dataBrought(request);
    const names = new Set<string>();
    let [from, isMissing] = [0, false];
    for (const path of this.boundaryValues.readBy(request)) {
      const [name] = this.boundaryValues.origin(path);
      const value = valueAt(data, path);
      const source = steps.findLastIndex((step) => own(dataOf(step), name) !== undefined);
      const step = steps[source];
      const isChosen = step?.chosen?.includes(name) === true;
      // In a loop, any later step may have changed it.
      const isStale =
        step !== undefined &&
        resolver === 'engine' &&
        isInLoop(request) &&
        steps.slice(source + 1).some(({ carriesTo }) => carriesTo?.startsWith(flowScope.instance.path));
      const isFromStep =
        step !== undefined &&
        JSON.stringify(valueAt(dataOf(step), this.boundaryValues.origin(path))) === JSON.stringify(value);
      if (isFromStep && !isStale && isInLoop(request)) this.noteLackOfCarrier(steps);
      if (
        value === undefined &&
        !(isChosen && isFromStep) &&
        (own(data, path[0]) === undefined || name !== path[0])
      )
        isMissing = true;
      else if (isFromStep && isStale) from = Math.max(from, source + 1);
      else if (isFromStep && !isChosen && step.loose?.includes(name)) from = Math.max(from, source);
      else continue;
      names.add(name);
    }
    if (names.size > 0 && !hasCarrier) this.noteLackOfCarrier(steps);
    if (names.size === 0 || !hasCarrier) return undefined;
    if (computesData(request))
      return { request, from, isMissing, candidates: this.#operands(request, names, now) };
    const outcome = (candidate: JsonObject): unknown =>
      resolver === 'watch'
        ? candidate
        : compute(this.#deployment, { ...request, data: merged(request.data, candidate) }, now);
    return { request, from, isMissing, candidates: this.#combinations(request, names, outcome) };
  }

  /** For a gateway whose decision table asks somebody for its facts. */
  facts(request: Request): readonly JsonObject[] {
    const data = visibleTo(request);
    const names = new Set(
      this.#deployment.decision(request.node)!.facts.filter((name) => own(data, name) === undefined),
    );
    const outcome = (facts: JsonObject): unknown => decideBranch(this.#deployment, request, facts, 0).choice;
    const candidates = this.#combinations(request, names, outcome).filter(
      (facts) => attempt(() => outcome(facts)) !== undefined,
    );
    if (candidates.length === 0)
      this.cannot(request, `no values of ${listOf([...names], 'and')} were found that its table accepts.`);
    return candidates;
  }

  /** For each conditional event that is waiting, data that would fire it, or arm it again. */
  turning({ watching }: State, now: number): JsonObject[] {
    return [...watching]
      .filter((request) => resolverOf(this.#deployment, request) === 'watch')
      .flatMap((request) => {
        const names = new Set(this.boundaryValues.readBy(request).map(([name]) => name));
        const turns = (candidate: JsonObject): boolean | undefined =>
          attempt(() => hasTurned(this.#deployment, withLatest(request, candidate), now));
        return this.boundaryValues.combinations(names).all.filter(turns).slice(0, 1);
      });
  }

  /** Their types were guessed, so those on which the mapping fails are no finding, unless it fails on all. */
  #operands(request: Request, names: ReadonlySet<string>, now: number): JsonObject[] {
    const outcome = (candidate: JsonObject): unknown =>
      compute(this.#deployment, withLatest(request, candidate), now);
    const all = this.#combinations(request, names, outcome);
    const fitting = all.filter((candidate) => attempt(() => outcome(candidate)) !== undefined);
    return fitting.length > 0 ? fitting : all.slice(0, 1);
  }

  #combinations(
    request: Request,
    names: ReadonlySet<string>,
    outcome: (candidate: JsonObject) => unknown,
  ): JsonObject[] {
    const { all, isCut } = this.boundaryValues.combinations(names);
    for (const name of names) this.names.add(name);
    if (isCut)
      this.cannot(request, `only ${all.length} combinations of ${listOf([...names], 'and')} were tried.`);
    if (all.length <= fewCandidates) return all;
    const byOutcome = new Map(
      all.toReversed().map((candidate) => [JSON.stringify(attempt(() => outcome(candidate))), candidate]),
    );
    return byOutcome.size > 1 ? [...byOutcome.values()].reverse() : all.slice(0, fewCandidates);
  }

  #fits(request: Request, candidate: JsonObject, now: number): boolean {
    const data = merged(request.data, candidate);
    return attempt(() => compute(this.#deployment, { ...request, data }, now)) !== undefined;
  }

  /** The fields that a callee's input or a record lacks. */
  #schemaNeed(request: Request, now: number): DataNeed | undefined {
    const deployment = this.#deployment;
    const { node, purpose, data } = request;
    const examples =
      purpose === 'call'
        ? this.inputsFor(calleeOf(deployment, request))
        : examplesOf(deployment.schemaOf(node, 'records')!).filter(isObject).slice(0, 1);
    if (examples.length === 0) {
      const [what, schema] =
        purpose === 'call'
          ? [
              'input for the process that it calls',
              deployment.inputRules(calleeOf(deployment, request)).input,
            ]
          : ['record', deployment.schemaOf(node, 'records')];
      this.cannot(request, `no ${what} could be made up. ${whyNoExample(schema ?? true)}`);
    }
    const candidates = examples
      .map((example) => pick(example, (name) => own(data, name) === undefined) ?? {})
      .filter((candidate) => this.#fits(request, candidate, now));
    if (purpose === 'record') for (const name of candidates.flatMap(Object.keys)) this.names.add(name);
    // A field that is there and wrong is left to be a finding. So is a record that only the input could mend.
    return candidates.length > 0 || examples.length === 0
      ? { request, candidates, from: purpose === 'record' ? 1 : 0, isMissing: examples.length === 0 }
      : undefined;
  }
}

function isInLoop({ node, purpose, token }: Request): boolean {
  if (purpose === 'repeat' || purpose === 'enough' || token?.flowScope.adHoc) return true;
  for (let outer = token?.flowScope.owner; outer; outer = outer.flowScope.owner)
    if (outer.node.loop || outer.flowScope.adHoc || isOnCycle(outer.node)) return true;
  return isOnCycle(node);
}

const isOnCycle = memoized((node: Node) => flood(successorsOf(node), successorsOf).includes(node));

function dataBrought(request: Request): JsonObject {
  const data = dataReadAt(request);
  // The variable of an output element starts as null, which is not a value that a step has brought.
  const variable = request.purpose === 'collect' ? outputCollectionOf(request.node)!.variable : undefined;
  return variable === undefined ? data : merged(data, { [variable]: own(givenTo(request.token!), variable) });
}

/** A copy of the request, for which the data has changed to have these values. */
function withLatest(request: Request, values: JsonObject): Request {
  const { token, flowScope } = request;
  const variables = innerVariables(variablesSeenBy(request), 'local', values);
  if (token === undefined) return { ...request, flowScope: { ...flowScope, variables } };
  const local = { ...token.local, variables, output: merged(givenTo(token), values) };
  return { ...request, token: { ...token, local } };
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof ParleyError) return undefined;
    throw thrown;
  }
}
