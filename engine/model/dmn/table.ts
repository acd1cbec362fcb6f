import { didYouMean, listOf, show } from '../../values/wording.ts';
import { tidy } from '../element.ts';
import { contains, type Feel } from '../feel/syntax.ts';
import type { Type } from '../feel/types.ts';
import type { Element } from './element.ts';
import type { DmnFile } from './file.ts';
import type { ItemDefinitions } from './item-definitions.ts';

const hitPolicies = ['UNIQUE', 'FIRST', 'PRIORITY', 'ANY', 'COLLECT', 'RULE ORDER', 'OUTPUT ORDER'] as const;
const aggregations = ['SUM', 'MIN', 'MAX', 'COUNT'] as const;

export interface Table {
  readonly element: Element;
  readonly hitPolicy: (typeof hitPolicies)[number];
  readonly aggregation: (typeof aggregations)[number] | undefined;
  readonly inputs: readonly Input[];
  readonly outputs: readonly Output[];
  readonly rules: readonly Rule[];
}

export interface Input {
  readonly element: Element;
  readonly expression: Feel | undefined;
  readonly type: Type;
  readonly allowed: Feel | undefined;
  /** A rule tests it for null, so the table has an answer when it is missing. */
  readonly isOptional: boolean;
  /** Camunda's other name for `?`. */
  readonly alias: string | undefined;
}

export interface Output {
  readonly name: string | undefined;
  readonly type: Type;
  /** In order of priority. */
  readonly allowed: Feel | undefined;
  readonly fallback: Feel | undefined;
}

export interface Rule {
  readonly element: Element;
  /** `#3` for a third rule that has no id. */
  readonly id: string;
  /** Nothing stands for `-`. */
  readonly tests: readonly (Feel | undefined)[];
  readonly results: readonly (Feel | undefined)[];
}

export function isSingleHit({ hitPolicy }: Table): boolean {
  return hitPolicy !== 'COLLECT' && !hitPolicy.endsWith('ORDER');
}

export function readTable(element: Element, dmn: DmnFile, types: ItemDefinitions): Table {
  dmn.checkIntact(element);
  const refuse = (at: Element, message: string): never => {
    throw dmn.error(at, 'INVALID_DIAGRAM', message);
  };
  const oneOf = <T extends string>(options: readonly T[], what: string, text: string): T =>
    options.find((option) => option === tidy(text.replace('_', ' '))?.toUpperCase()) ??
    refuse(
      element,
      `expected the ${what} to be ${listOf(options)}, but found ${show(text)}.${didYouMean(text, options)}`,
    );
  const { input = [], output = [], rule = [] } = element;

  const rules = rule.map((row, at): Rule => {
    const { inputEntry = [], outputEntry = [] } = row;
    const id = dmn.idOf(row) ?? `#${at + 1}`;
    if (inputEntry.length !== input.length || outputEntry.length !== output.length) {
      refuse(
        row,
        `expected rule ${show(id)} to have ${input.length} input and ${output.length} output entries, but it has ${inputEntry.length} and ${outputEntry.length}.`,
      );
    }
    const tests = inputEntry.map((entry) => dmn.feelIn(entry, 'tests'));
    return { element: row, id, tests, results: outputEntry.map((entry) => dmn.feelIn(entry, 'expression')) };
  });
  const inputs = input.map((column, at): Input => {
    const expression = dmn.feelIn(column.inputExpression, 'expression');
    const tests = rules.flatMap((row) => row.tests[at] ?? []);
    if (expression === undefined && tests.length > 0)
      refuse(
        column,
        `expected input ${at + 1} to have an expression for its rules to test, but it is blank.`,
      );
    return {
      element: column,
      expression,
      type: types.of(column.inputExpression),
      allowed: dmn.feelIn(column.inputValues, 'tests'),
      isOptional: tests.some(({ syntax }) => contains(syntax, ({ type }) => type === 'null')),
      alias: Object.entries(column.$attrs).find(([name]) => name.endsWith(':inputVariable'))?.[1],
    };
  });
  const outputs = output.map((column): Output => ({
    name: tidy(column.name),
    type: types.ofResult(column),
    allowed: dmn.feelIn(column.outputValues, 'tests'),
    fallback: dmn.feelIn(column.defaultOutputEntry, 'expression'),
  }));

  const hitPolicy = oneOf(hitPolicies, 'hit policy', element.hitPolicy || 'UNIQUE');
  const aggregation = element.aggregation
    ? oneOf(aggregations, 'aggregation', element.aggregation)
    : undefined;
  if (outputs.length === 0) refuse(element, 'expected the table to have an output, but it has none.');
  if (outputs.length > 1 && new Set(outputs.flatMap(({ name }) => name ?? [])).size < outputs.length) {
    refuse(element, 'expected each of several outputs to have a name of its own.');
  }
  if (aggregation !== undefined && (hitPolicy !== 'COLLECT' || outputs.length > 1)) {
    refuse(
      element,
      `expected ${aggregation} only in a COLLECT table with one output. Remove the aggregation.`,
    );
  }
  if ((hitPolicy === 'PRIORITY' || hitPolicy === 'OUTPUT ORDER') && !outputs.some(({ allowed }) => allowed)) {
    refuse(element, `expected an output to list its values, highest priority first, as ${hitPolicy} needs.`);
  }
  return { element, hitPolicy, aggregation, inputs, outputs, rules };
}
