import type { Request } from '../../machine/state.ts';
import { activitiesAt } from '../../model/activities.ts';
import { partsOf } from '../../model/event-parts.ts';
import { feelSyntaxProblem } from '../../model/feel/feel.ts';
import { parseFeel, type Syntax } from '../../model/feel/syntax.ts';
import { nodesIn } from '../../model/graph.ts';
import { assignmentExpressionsOf, dataExpressionsOf } from '../../model/mappings.ts';
import type { Expression, Node, Process } from '../../model/model.ts';
import { addressExpressionsOf } from '../../model/traits.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { evaluatedAt } from '../../runtime/offline/engine-reads.ts';
import { isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import { day } from '../../values/written-time.ts';
import { dataFlowsAt, likelyOperands, type DataFlow } from './data-flow.ts';
import { distinct } from './schema-candidates.ts';
import { all, listsIn, operands, pathOf, type Path } from './syntax-parts.ts';

/** Text that no condition names. */
export const otherText = 'something else';

const mostCombinations = 4_096;
const longestChain = 6;
const loopNames = new Set(['item', 'index', 'loopCounter', 'partial']);

/** What the conditions and decision tables of a deployment read, and values on each side of what they test for. */
export class BoundaryValues {
  /** Expressions that fail whatever the data is. */
  readonly unparsable = new Set<string>();
  readonly #deployment: Deployment;
  readonly #values = new Map<string, { readonly path: Path; readonly values: Map<string, Json> }>();
  readonly #read = new Map<object, Path[]>();
  /** The events that catch errors. */
  readonly #catchers: readonly Node[];

  constructor(deployment: Deployment) {
    this.#deployment = deployment;
    const everyNode = nodesIn(deployment.processes).flatMap((node) => [
      ...partsOf(node),
      ...(node.body?.chooser ? [node.body.chooser] : []),
    ]);
    this.#catchers = everyNode.filter(({ type, event }) => event?.type === 'error' && type !== 'end');
    for (const node of everyNode) {
      const { outgoing, loop, event } = node;
      const decision = deployment.decision(node);
      if (decision)
        this.#read.set(
          decision,
          decision.comparisons
            .flatMap((parts) => this.#note(parts, [true, false, 1]))
            .filter(([name]) => decision.facts.includes(name)),
        );
      for (const { condition } of outgoing) this.#noteExpression(condition, node);
      if (loop?.type === 'multi') this.#noteExpression(loop.items, node, [[], [1, 2], 2]);
      this.#noteExpression(loop?.type === 'multi' ? loop.completion : loop?.condition, node);
      if (node.adHoc) {
        const ids = activitiesAt(node).map(({ id }) => id);
        this.#noteExpression(node.adHoc.firstChoice, node, [[], ...ids.map((id) => [id]), ids]);
        this.#noteExpression(node.adHoc.completion, node);
      }
      for (const { text } of dataExpressionsOf(node))
        if (feelSyntaxProblem(text) !== undefined) this.unparsable.add(text);
      if (event?.type === 'conditional') this.#noteExpression(event.condition, node);
      for (const expression of addressExpressionsOf(node))
        this.#noteExpression(expression, node, [otherText]);
      if (event?.type === 'timer')
        this.#noteExpression(event.time, node, [
          { duration: 'PT1H', date: '2999-01-01T00:00:00Z', cycle: 'R2/PT1H' }[event.form],
          1,
        ]);
    }
    const codes = everyNode.flatMap(({ event }) =>
      event && 'code' in event && !event.codeExpression ? (event.code ?? otherText) : [],
    );
    const callees = deployment.callable.slice(1);
    this.#traceBack(
      everyNode.flatMap((node) => dataFlowsAt(node, callees, codes.length > 0 ? codes : [otherText])),
    );
  }

  /** Whether it is worth giving an error data. */
  get readsErrorData(): boolean {
    return this.#catchers.some(
      ({ id, mappings, parent }) =>
        mappings ?? parent?.mappings ?? this.paths.some(([name, field]) => name === id && field === 'data'),
    );
  }

  get paths(): Path[] {
    return [...this.#values.values()].map(({ path }) => path);
  }

  /** What the engine reads to resolve a request, or to assign a task that it leaves to others. */
  readBy(request: Request): readonly Path[] {
    const evaluated = evaluatedAt(this.#deployment, request);
    const isLeft = request.purpose === 'task' && evaluated.length === 0;
    return (isLeft ? assignmentExpressionsOf(request.node) : evaluated).flatMap(
      (each) => this.#read.get(each) ?? [],
    );
  }

  /** What a call returned is the callee's data, so that is where a value has to be put, unless code writes its record. */
  origin(path: Path): Path {
    const deployment = this.#deployment;
    if (path[1] === 'data' && path.length > 2 && this.#catchers.some(({ id }) => id === path[0]))
      return path.slice(2) as unknown as Path;
    const returnsData = ({ nodes }: Process): boolean => {
      const ends = [...nodes.values()].filter(({ type, parent }) => type === 'end' && !parent);
      return ends.length === 0 || ends.some((end) => !deployment.isBound(end, 'handler'));
    };
    const isData = deployment.processes.some(({ nodes }) => {
      const node = nodes.get(path[0]);
      const callee = node?.type === 'call' ? deployment.callee(node) : undefined;
      return callee === undefined ? node?.call?.callee !== undefined : returnsData(callee);
    });
    return isData && path[1] === 'output' && path.length > 2
      ? this.origin(path.slice(2) as unknown as Path)
      : path;
  }

  /** Data with these top-level names, in every combination of their values up to a limit. */
  combinations(names: ReadonlySet<string>): { readonly all: JsonObject[]; readonly isCut: boolean } {
    const wanted = [...this.#values.values()]
      .filter(({ values }) => values.size > 0)
      .map(({ path, values }) => ({ path: this.origin(path), values }))
      .filter(({ path }) => names.has(path[0]));
    let all: JsonObject[] = [{}];
    let isCut = false;
    // A field comes after the object that holds it.
    for (const { path, values } of wanted.sort((one, other) => one.path.length - other.path.length)) {
      all = [...values.values()].flatMap((value) => all.map((data) => withValue(data, path, value)));
      isCut ||= all.length > mostCombinations;
      all = all.slice(0, mostCombinations);
    }
    return { all: distinct(all), isCut };
  }

  /** Gives what each value is computed from the values that its target is tested for, along chains of mappings. */
  #traceBack(flows: readonly DataFlow[]): void {
    const count = (): number => [...this.#values.values()].reduce((sum, { values }) => sum + values.size, 0);
    // A mapping such as `node.next` to `node` gives a longer path in every round.
    for (let [round, before] = [0, -1]; round < longestChain && count() > before; round++) {
      before = count();
      for (const flow of flows.toReversed()) this.#noteFlow(flow);
    }
  }

  #noteFlow({ key, syntax, target, isItem, wanted }: DataFlow): void {
    const tests = [...this.#values.values()]
      .filter(({ path }) => target?.every((name, at) => path[at] === name))
      .map(({ path, values }) => ({
        rest: path.slice(target!.length),
        values: isItem ? [...values.values()].flat() : [...values.values()],
      }));
    if (wanted) tests.push({ rest: [], values: [...wanted] });
    const copied = pathOf(syntax.type === 'Expression' ? syntax.parts[0]! : syntax);
    const read = copied ? tests.map(({ rest }): Path => [...copied, ...rest]) : this.#note([syntax], []);
    for (const [at, path] of read.entries()) {
      const known = this.#valuesAt(path);
      const likely = known.size > 0 ? [...known.values()] : likelyOperands(syntax, otherText);
      // An operand keeps its type. Which of the target's values it takes to give another is only a guess.
      const near = tests.flatMap(({ values }) => values).filter((value) => typeof value === typeof likely[0]);
      for (const value of copied ? tests[at]!.values : [...likely, ...near])
        known.set(JSON.stringify(value), value);
    }
    this.#read.set(
      key,
      read.filter(([name]) => !loopNames.has(name)),
    );
  }

  #valuesAt(path: Path): Map<string, Json> {
    const key = JSON.stringify(path);
    if (!this.#values.has(key)) this.#values.set(key, { path, values: new Map() });
    return this.#values.get(key)!.values;
  }

  #noteExpression(
    expression: Expression | undefined,
    { loop }: Node,
    plain: readonly Json[] = [true, false],
  ): void {
    if (!expression?.isFeel) return;
    if (feelSyntaxProblem(expression.text) !== undefined) return void this.unparsable.add(expression.text);
    const paths = this.#note(
      [parseFeel(expression.text.trim().replace(/^=/, ''), 'expression').syntax],
      plain,
    );
    const isLoops = (name: string): boolean =>
      loopNames.has(name) ||
      /^(numberOf|nrOf)\w*Instances$/.test(name) ||
      (loop?.type === 'multi' && loop.itemName === name);
    this.#read.set(
      expression,
      paths.filter(([name]) => !isLoops(name)),
    );
  }

  /** Several `parts` are a column of a table with its tests. `plain` are the values for a name that stands alone. */
  #note(parts: readonly Syntax[], plain: readonly Json[], bound: readonly string[] = []): Path[] {
    const [first] = parts as [Syntax];
    const declared = all(parts, ({ type }) => type === 'InExpression').map((clause) =>
      String(clause.parts[0]!.value),
    );
    const isTest =
      parts.length > 1 ||
      ['Comparison', 'QuantifiedExpression', 'FilterExpression'].includes(first.type) ||
      pathOf(first) ||
      (first.type === 'FunctionInvocation' && first.parts[0]!.value !== 'not');
    if (!isTest) return operands(first).flatMap((part) => this.#note([part], plain, [...bound, ...declared]));
    const literals = all(parts, ({ type }) => /^(Numeric|String|Boolean)Literal$|^null$/.test(type)).flatMap(
      around,
    );
    if (all(parts, ({ type }) => type === 'DateTimeLiteral').length > 0 && literals.length === 0)
      literals.push('2000-01-01', '2999-01-01');
    const values = literals.length > 0 ? literals : first.type === 'Comparison' ? [0, 1] : plain;
    const lists = new Set(all(parts, () => true, true).flatMap(listsIn));
    return all(parts, (part) => pathOf(part) !== undefined).flatMap((part) => {
      const path = pathOf(part)!;
      if (bound.includes(path[0]) || declared.includes(path[0]) || path[0] === '?') return [];
      const known = this.#valuesAt(path);
      const asList = (value: Json): Json[] => [
        [value],
        ...(typeof value === 'number' && value > 0 && value <= 100
          ? [Array.from({ length: value }, () => 1)]
          : []),
      ];
      for (const value of lists.has(part) ? [[], ...values.flatMap(asList)] : values)
        known.set(JSON.stringify(value), value);
      return [path];
    });
  }
}

function around({ type, value }: Syntax): Json[] {
  if (typeof value === 'number') return [value - 1, value, value + 1];
  if (typeof value === 'boolean') return [true, false];
  if (type === 'null') return [null, true];
  if (!/^\d{4}-\d\d-\d\d/.test(value!) || Number.isNaN(Date.parse(value!.slice(0, 10))))
    return [value, otherText];
  return [-day, 0, day].map(
    (shift) =>
      new Date(Date.parse(value!.slice(0, 10)) + shift).toISOString().slice(0, 10) + value!.slice(10),
  );
}

function withValue(data: Json | undefined, [name, ...rest]: Path, value: Json): JsonObject {
  const fields = isObject(data) ? data : {};
  return {
    ...fields,
    [name]: rest.length === 0 ? value : withValue(own(fields, name), rest as unknown as Path, value),
  };
}

export function valueAt(data: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce(
    (value, name) => (isObject(value) ? own(value, name) : Array.isArray(value) ? value : undefined),
    data,
  );
}
