import { show } from '../../values/wording.ts';
import { valueOf } from '../feel/interpreter.ts';
import { namesNeeded } from '../feel/names.ts';
import type { Scope } from '../feel/scope.ts';
import type { Feel, Syntax } from '../feel/syntax.ts';
import { anyType, type Type } from '../feel/types.ts';
import type { Element } from './element.ts';
import { unsupportedLogic, type DmnFile } from './file.ts';
import { decide, placing, type Outcome } from './hits.ts';
import type { ItemDefinitions } from './item-definitions.ts';
import { isSingleHit, readTable } from './table.ts';

/** A decision's own table or expression. */
export interface Logic {
  readonly needs: readonly string[];
  /** Each column's expression with the tests under it, and each expression that gives a result. */
  readonly comparisons: readonly (readonly Syntax[])[];
  readonly outputNames: readonly string[];
  readonly isCostly: boolean;
  /** What the table or expression itself says of its result. */
  readonly type: Type;
  run(scope: Scope): Outcome;
}

export function readLogic(decision: Element, dmn: DmnFile, types: ItemDefinitions): Logic {
  const logic = decision.decisionLogic;
  if (decision.knowledgeRequirement?.length) {
    throw dmn.error(
      decision,
      'UNSUPPORTED_ELEMENT',
      'a business knowledge model is not supported. Make it a required decision.',
    );
  }
  if (logic?.$type === 'dmn:DecisionTable') return tableLogic(logic, dmn, types);
  if (logic !== undefined && logic.$type !== 'dmn:LiteralExpression') {
    const tag = logic.$type.replace(/^dmn:(.)/, (_, first: string) => first.toLowerCase());
    throw dmn.error(logic, 'UNSUPPORTED_ELEMENT', unsupportedLogic(tag));
  }
  const feel = dmn.feelIn(logic, 'expression');
  if (logic === undefined || feel === undefined) {
    throw dmn.error(
      decision,
      'INVALID_DIAGRAM',
      'expected a decision table or a literal expression, but the decision is empty.',
    );
  }
  const { syntax, isCostly } = feel;
  const run = (scope: Scope): Outcome =>
    placing(
      dmn,
      logic,
      () => `${show(syntax.text)} to give a value`,
      () => ({ result: valueOf(syntax, scope), outputs: {}, rules: [] }),
    );
  return {
    needs: namesNeeded(syntax),
    comparisons: [[syntax]],
    outputNames: [],
    isCostly,
    type: types.ofResult(logic),
    run,
  };
}

/** With more cells than this, even plain ones can take long over large data. */
const fewCells = 200;

function tableLogic(element: Element, dmn: DmnFile, types: ItemDefinitions): Logic {
  const table = readTable(element, dmn, types);
  const { inputs, outputs, rules } = table;
  const cells = [
    ...inputs.flatMap(({ expression, allowed }) => [expression, allowed]),
    ...outputs.flatMap(({ allowed, fallback }) => [allowed, fallback]),
    ...rules.flatMap(({ tests, results }) => [...tests, ...results]),
  ].filter((cell) => cell !== undefined);
  const namesIn = (feel: Feel | undefined): string[] => (feel ? namesNeeded(feel.syntax) : []);
  const spared = new Set(
    inputs.flatMap(({ alias, isOptional, expression }) => [
      alias,
      ...(isOptional ? namesIn(expression) : []),
    ]),
  );
  const insisted = new Set(
    inputs.flatMap(({ isOptional, expression }) => (isOptional ? [] : namesIn(expression))),
  );
  return {
    needs: [...new Set(cells)].flatMap(namesIn).filter((name) => insisted.has(name) || !spared.has(name)),
    comparisons: [
      ...inputs.map(({ expression, allowed }, at) => [
        expression,
        allowed,
        ...rules.map(({ tests }) => tests[at]),
      ]),
      ...rules.flatMap(({ results }) => results.map((result) => [result])),
    ]
      .map((group) => group.flatMap((cell) => cell?.syntax ?? []))
      .filter((group) => group.length > 0),
    outputNames: isSingleHit(table) ? outputs.flatMap(({ name }) => name ?? []) : [],
    isCostly: cells.length > fewCells || cells.some(({ isCostly }) => isCostly),
    // Where there are several hits, editors differ on whether it is the type of each or of their list.
    type: isSingleHit(table) ? types.ofResult(element) : anyType,
    run: (scope) => decide(table, scope, dmn),
  };
}
