import { own, type Json, type JsonObject } from '../../values/json.ts';
import { maxFeelDepth } from '../../values/limits.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { Evaluation, withinLimits } from '../feel/limits.ts';
import { within, type Scope } from '../feel/scope.ts';
import { jsonOf, type Value } from '../feel/values.ts';
import { DmnFile, tidy, type Element } from './file.ts';
import { asDeclared, placing, type Outcome } from './hits.ts';
import { readLogic, type Logic } from './logic.ts';

export interface Decision {
  readonly id: string;
  readonly name: string;
  /** The top-level data keys that it, or a decision that it requires, cannot do without. */
  readonly facts: readonly string[];
  /** With those of the decisions that it requires. */
  readonly comparisons: Logic['comparisons'];
  evaluate(data: JsonObject, now: number): { result: Json; outputs: JsonObject; rules: readonly string[] };
}

/** A decision with all that it requires. */
interface Linked extends Logic {
  readonly names: readonly string[];
  readonly depth: number;
  readonly decisions: readonly Linked[];
  readonly inputs: readonly Element[];
}

/** The file's decisions, by id. */
export async function readDecisions(xml: string, file: string): Promise<ReadonlyMap<string, Decision>> {
  const dmn = await DmnFile.parse(xml, file);
  const link = linker(dmn);
  const decisions = new Map<string, Decision>();
  for (const element of dmn.root.drgElement ?? []) {
    if (element.$type !== 'dmn:Decision') continue;
    const id = dmn.idOf(element) ?? tidy(element.name);
    if (id === undefined || decisions.has(id))
      throw dmn.error(element, 'INVALID_DIAGRAM', 'expected each decision to have an id of its own.');
    const linked = link(element);
    const evaluate: Decision['evaluate'] = (data, now) =>
      placing(
        dmn,
        element,
        () => 'a result',
        () =>
          withinLimits(linked.isCostly, () => {
            const { result, outputs, rules } = outcomeOf(
              linked,
              { names: data, evaluation: new Evaluation(now) },
              dmn,
              new Map(),
            );
            return { result: jsonOf(result), outputs: jsonOf(outputs) as JsonObject, rules };
          }),
      );
    decisions.set(id, {
      id,
      name: tidy(element.name) ?? id,
      facts: linked.needs,
      comparisons: linked.comparisons,
      evaluate,
    });
  }
  return decisions;
}

function outcomeOf(decision: Linked, data: Scope, dmn: DmnFile, made: Map<Linked, Outcome>): Outcome {
  const known = made.get(decision);
  if (known !== undefined) return known;
  const given: (readonly [string, Value | undefined])[] = [];
  for (const input of decision.inputs) {
    const [name = ''] = dmn.namesOf(input);
    const value = own(data.names, name);
    if (value !== undefined) given.push([name, asDeclared(value, input.variable?.typeRef)]);
  }
  for (const required of decision.decisions) {
    const { result, outputs } = outcomeOf(required, data, dmn, made);
    given.push(...required.outputNames.map((name) => [name, own(outputs, name) ?? null] as const));
    given.push(...required.names.map((name) => [name, result] as const));
  }
  const outcome = decision.run(within(data, Object.fromEntries(given)));
  made.set(decision, outcome);
  return outcome;
}

function linker(dmn: DmnFile): (decision: Element) => Linked {
  const byId = new Map((dmn.root.drgElement ?? []).map((element) => [dmn.idOf(element) ?? '', element]));
  const linked = new Map<Element, Linked>();
  const begun = new Set<Element>();

  function follow(reference: Element, type: string): Element {
    const href = reference.href?.trim() ?? '';
    const [namespace, id = ''] = href.includes('#') ? href.split('#') : ['', href];
    if (namespace && namespace !== dmn.root.namespace) {
      throw dmn.error(
        reference,
        'UNSUPPORTED_ELEMENT',
        `${show(href)} is in another file, which is not supported. Move it into this one.`,
      );
    }
    const found = byId.get(id);
    if (found?.$type === type) return found;
    throw dmn.error(
      reference,
      'INVALID_DIAGRAM',
      `expected ${show(href)} to name a requirement in this file, but it does not.${didYouMean(
        id,
        [...byId.keys()].filter((other) => other !== id),
      )}`,
    );
  }

  return function link(element: Element): Linked {
    const known = linked.get(element);
    if (known !== undefined) return known;
    if (begun.has(element))
      throw dmn.error(
        element,
        'INVALID_DIAGRAM',
        'it requires itself, by way of other decisions or directly.',
      );
    const tooDeep = `decisions require one another deeper than the limit of ${maxFeelDepth} levels.`;
    if (begun.add(element).size > maxFeelDepth) throw dmn.error(element, 'LIMIT_EXCEEDED', tooDeep);
    const required = (role: 'requiredDecision' | 'requiredInput', type: string): Element[] =>
      (element.informationRequirement ?? []).flatMap(({ [role]: reference }) =>
        reference ? [follow(reference, type)] : [],
      );
    const decisions = required('requiredDecision', 'dmn:Decision').map(link);
    const depth = decisions.reduce((deepest, other) => Math.max(deepest, other.depth), 0) + 1;
    if (depth > maxFeelDepth) throw dmn.error(element, 'LIMIT_EXCEEDED', tooDeep);
    const logic = readLogic(element, dmn);
    const supplied = new Set(decisions.flatMap(({ names, outputNames }) => [...names, ...outputNames]));
    const needs = [
      ...decisions.flatMap((other) => other.needs),
      ...logic.needs.filter((name) => !supplied.has(name)),
    ];
    const decision: Linked = {
      ...logic,
      needs: [...new Set(needs)],
      comparisons: [...new Set([...decisions, logic].flatMap(({ comparisons }) => comparisons))],
      isCostly: logic.isCostly || decisions.some(({ isCostly }) => isCostly),
      names: dmn.namesOf(element),
      depth,
      decisions,
      inputs: required('requiredInput', 'dmn:InputData'),
    };
    begun.delete(element);
    linked.set(element, decision);
    return decision;
  };
}
