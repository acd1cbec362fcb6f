import type {
  AdHocState,
  CompensationHandler,
  Occurrence,
  Request,
  ScopeInstance,
  State,
  Token,
  VariableScope,
} from '../../machine/state.ts';
import { latestData } from '../../machine/variables.ts';
import { partsOf } from '../../model/event-parts.ts';
import type { Node, Process } from '../../model/model.ts';
import { timesLeft } from '../../model/schedule.ts';
import { isJoin } from '../../model/traits.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { memoized } from '../../values/collections.ts';
import { digest } from '../../values/digest.ts';
import { shapeOf } from '../../values/form-schema.ts';
import { noData, type JsonObject } from '../../values/json.ts';
import { valueAt, type BoundaryValues } from './boundary-values.ts';
import type { Ignored } from './reduction.ts';

/**
 * Gives states the same key if the same can happen in them from here on. Request ids and past times are left
 * out, and so is data that nothing reads, unless `withAllData`.
 */
export function stateKeys(
  deployment: Deployment,
  boundaryValues: BoundaryValues,
  withAllData: boolean,
): (state: State, now: number, ignored: Ignored) => string {
  const { processes, pinned } = deployment;
  const runsCode = new Set(
    processes.filter(({ nodes }) =>
      [...nodes.values()].some((node) =>
        (['handler', 'judge', 'input', 'items'] as const).some((slot) => deployment.isBound(node, slot)),
      ),
    ),
  );
  const schemas = processes.flatMap((process) => [
    deployment.inputRules(process).input,
    ...[...process.nodes.values()].map((node) => deployment.schemaOf(node, 'records')),
  ]);
  const paths = [
    ...boundaryValues.paths.flatMap((path) => [path, boundaryValues.origin(path)]),
    ...schemas.flatMap((schema = true) => shapeOf(schema, schema).members.map(({ key }) => [key])),
  ];
  const seesAll = withAllData || Object.keys(pinned.bound).length > 0;
  const seen = (process: Process, data: JsonObject = noData): unknown =>
    seesAll || runsCode.has(process) ? digestOfData(data) : paths.map((path) => valueAt(data, path));

  /** The scopes from `variables` outwards, short of `until`. */
  const variablesKey = (
    process: Process,
    variables: VariableScope | undefined,
    until: VariableScope | undefined,
  ): unknown[] => {
    if (variables === undefined || variables === until) return [];
    const givers = [...(variables.givers ?? [])]
      .filter(([name]) => paths.some((path) => path[0] === name))
      .map(([name, giver]) => `${name} ${giver === 'outdated' ? '' : giver.id}`);
    const values = variables.parent ? variables.values : variables.data;
    return [seen(process, values), ...givers.sort(), ...variablesKey(process, variables.parent, until)];
  };
  const handlerKey = ({ handler, data, flowScope }: CompensationHandler): unknown => [
    handler.id,
    handler.isEventSubProcess && compensationsKey(flowScope),
    data && seen(handler.process, data),
  ];
  const compensationsKey = ({ compensations }: ScopeInstance): unknown =>
    compensations.map(({ activity, handlers }) => [activity.id, handlers.map(handlerKey)]);
  const occurrenceKey = ({ part, payload }: Occurrence): string =>
    JSON.stringify([nodeKey(part), seen(part.process, payload)]);
  // Only a judge can go by how often a step has been chosen.
  const adHocKey = ({ chooser, stage, queued, timesChosen }: AdHocState): unknown => [
    stage,
    [...queued].map(({ node }) => node.id),
    deployment.isBound(chooser.node, 'judge') &&
      [...timesChosen].map(([id, times]) => `${id} ${times}`).sort(),
  ];

  return ({ roots, bufferedMessages, outcome, main, pools }, now, ignored) => {
    const requestKey = (request: Request): unknown => {
      const {
        purpose,
        node,
        due,
        retryAt,
        schedule,
        question,
        failures,
        incident,
        wasTrue,
        blocksCompletion,
        address,
        data,
      } = request;
      return [
        purpose,
        nodeKey(node),
        ignored.times ? (retryAt ?? due) !== undefined : (retryAt ?? due ?? now) - now,
        // How often a timer has fired matters only if it will stop.
        schedule && timesLeft(schedule) <= 1_000 && timesLeft(schedule),
        question && [question.prompt, question.options],
        failures,
        incident?.code,
        wasTrue,
        blocksCompletion,
        address,
        purpose === 'choice' && data !== latestData(request) && seen(node.process, data),
      ];
    };
    const tokenKey = ({
      node,
      via,
      parent,
      iteration,
      loop,
      compensating,
      requests,
      occurred,
      children,
      body,
      isOnSidePath,
      flowScope,
      variables,
      local,
    }: Token): string => {
      const counts =
        loop &&
        (node.loop!.type === 'multi' ||
          node.loop!.maximum !== undefined ||
          node.loop!.condition?.text.includes('loopCounter'));
      return (
        JSON.stringify([
          nodeKey(node),
          isJoin(node) && via?.id,
          node.isEventSubProcess && parent && compensationsKey(flowScope),
          iteration,
          isOnSidePath,
          counts && loop,
          variablesKey(node.process, local?.variables ?? variables, flowScope.variables),
          local?.output && seen(node.process, local.output),
          compensating?.map(handlerKey),
          requests.filter((request) => !ignored.requests.has(request)).map(requestKey),
          occurred?.map(occurrenceKey).sort(),
        ]) +
        tokensKey(children) +
        (body ? scopeKey(body) : '')
      );
    };
    const isKept = ({ requests: [first] }: Token): boolean =>
      first?.purpose !== 'task' || !ignored.requests.has(first);
    const tokensKey = (tokens: Iterable<Token> = []): string =>
      `(${[...tokens].filter(isKept).map(tokenKey).sort().join()})`;
    const scopeKey = (flowScope: ScopeInstance): string => {
      const { instance, variables, owner, tokens, requests, isInterrupted } = flowScope;
      return (
        JSON.stringify([
          instance.process.id,
          ignored.sideEnd && instance === main && !instance.hasMainEnd ? undefined : instance.end,
          instance.hasMainEnd,
          variablesKey(instance.process, variables, owner?.flowScope.variables),
          requests.map(requestKey),
          flowScope.adHoc && adHocKey(flowScope.adHoc),
          flowScope.occurred?.map(occurrenceKey).sort(),
          compensationsKey(flowScope),
          isInterrupted,
        ]) + tokensKey(tokens)
      );
    };
    const messages = bufferedMessages.map(({ from, payload, visible }) => [
      from.id,
      payload,
      visible && seen(from.process, visible),
    ]);
    const ending = outcome && [
      outcome.status,
      outcome.error?.code,
      outcome.error?.element,
      main!.end,
      withAllData && [main!.record, digestOfData(main!.variables.data)],
    ];
    return (
      JSON.stringify([ending, messages, [...pools.keys()].map(({ id }) => id).sort()]) +
      [...roots].map(scopeKey).sort().join()
    );
  };
}

function nodeKey(node: Node): string {
  return node.partOf ? `${node.id} ${partsOf(node.partOf).indexOf(node)}` : node.id;
}

/** Parallel steps write the same data in any order. States share most of their data, so that is gone through once. */
const digestOfData = memoized((data: JsonObject) =>
  digest(JSON.stringify(Object.entries(data).sort(([one], [other]) => (one < other ? -1 : 1)))),
);
