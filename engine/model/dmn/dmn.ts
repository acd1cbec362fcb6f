import type { Rules } from '../../api/rules.ts';
import { own, type Json, type JsonObject } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { tidy } from '../element.ts';
import { Evaluation, withinLimits } from '../feel/limits.ts';
import { within, type Scope } from '../feel/scope.ts';
import { withTemporals } from '../feel/types.ts';
import { jsonOf, type Value } from '../feel/values.ts';
import { DmnFile } from './file.ts';
import { asDeclared, placing, type Outcome } from './hits.ts';
import { ItemDefinitions } from './item-definitions.ts';
import { linker, type Linked } from './linker.ts';
import type { Logic } from './logic.ts';

export interface Decision {
  readonly id: string;
  readonly name: string;
  /** The top-level data keys that it, or a decision that it requires, cannot do without. */
  readonly facts: readonly string[];
  /** With those of the decisions that it requires. */
  readonly comparisons: Logic['comparisons'];
  evaluate(data: JsonObject, now: number): { result: Json; outputs: JsonObject; rules: readonly string[] };
}

/** A file's decisions, by id. Each is read when it is asked for, and throws if it cannot be run. */
export type Decisions = ReadonlyMap<string, () => Decision>;

export async function readDecisions(
  xml: string,
  file: string,
  { checksDecisionTypes }: Pick<Rules, 'checksDecisionTypes'>,
): Promise<Decisions> {
  const dmn = await DmnFile.parse(xml, file);
  const types = new ItemDefinitions(dmn, checksDecisionTypes);
  const link = linker(dmn, types);
  const decisions = new Map<string, () => Decision>();
  for (const element of dmn.root.drgElement ?? []) {
    const id = dmn.idOf(element) ?? tidy(element.name);
    if (element.$type !== 'dmn:Decision' || id === undefined) continue;
    const isTwin = decisions.has(id);
    let decision: Decision | undefined;
    decisions.set(id, () => {
      if (isTwin)
        throw dmn.error(element, 'INVALID_DIAGRAM', 'expected each decision to have an id of its own.');
      return (decision ??= decisionOf(id, link(element), dmn, types));
    });
  }
  return decisions;
}

function decisionOf(id: string, linked: Linked, dmn: DmnFile, types: ItemDefinitions): Decision {
  const { element, needs, comparisons } = linked;
  const isCostly = linked.isCostly || types.isCostly;
  const evaluate: Decision['evaluate'] = (data, now) => {
    const scope = { names: data, evaluation: new Evaluation(now), typeNamed: types.named };
    const { result, outputs, rules } = outcomeOf(linked, scope, dmn, new Map());
    return { result: jsonOf(result), outputs: jsonOf(outputs) as JsonObject, rules };
  };
  return {
    id,
    name: tidy(element.name) ?? id,
    facts: needs,
    comparisons,
    evaluate: (data, now) =>
      placing(
        dmn,
        element,
        () => 'a result',
        () => withinLimits(isCostly, () => evaluate(data, now)),
      ),
  };
}

function outcomeOf(decision: Linked, data: Scope, dmn: DmnFile, made: Map<Linked, Outcome>): Outcome {
  const known = made.get(decision);
  if (known !== undefined) return known;
  const given: (readonly [string, Value | undefined])[] = [];
  for (const { name, type } of decision.inputs) {
    const value = own(data.names, name);
    if (value !== undefined) given.push([name, withTemporals(value, type)]);
  }
  for (const required of decision.decisions) {
    const { result, outputs } = outcomeOf(required, data, dmn, made);
    given.push(...required.outputNames.map((name) => [name, own(outputs, name) ?? null] as const));
    given.push(...required.names.map((name) => [name, result] as const));
  }
  const scope = within(data, Object.fromEntries(given));
  const found = decision.run(scope);
  const outcome = { ...found, result: typed(found.result, decision, scope, dmn) };
  made.set(decision, outcome);
  return outcome;
}

function typed(result: Value, { element, type, variableType }: Linked, scope: Scope, dmn: DmnFile): Value {
  const expected = (): string =>
    `a result of the type ${show(element.variable?.typeRef ?? element.decisionLogic?.typeRef)}`;
  return placing(dmn, element, expected, () =>
    asDeclared(asDeclared(result, type, scope), variableType, scope),
  );
}
