import type { Program } from '../../runtime/deployment/deployment.ts';
import type { Region, Request, State, Token } from '../../machine/state.ts';
import type { Process } from '../../model/model.ts';
import { dueOf } from '../../model/schedule.ts';
import { isJoin } from '../../model/traits.ts';
import { isObject, type Json, type JsonObject } from '../../values/json.ts';
import { valueAt, type Clues } from './boundary-values.ts';

/**
 * Gives states the same key if the same can happen in them from here on. Request ids and past times are left
 * out, and so is data that nothing reads, unless `withAllData`.
 */
export function stateKeys(
  program: Program,
  clues: Clues,
  withAllData: boolean,
): (state: State, now: number) => string {
  const { processes, pinned } = program;
  const runsCode = new Set(
    processes.filter(({ nodes }) =>
      [...nodes.values()].some((node) =>
        (['handler', 'judge', 'input', 'items'] as const).some((slot) => program.isBound(node, slot)),
      ),
    ),
  );
  const schemas = processes.flatMap((process) => [
    program.inputRules(process).input,
    ...[...process.nodes.values()].map((node) => program.schemaOf(node, 'records')),
  ]);
  const paths = [
    ...clues.paths.flatMap((path) => [path, clues.origin(path)]),
    ...schemas
      .flatMap((schema) =>
        isObject(schema)
          ? [...Object.keys(schema.properties ?? {}), ...((schema.required ?? []) as string[])]
          : [],
      )
      .map((name) => [name]),
  ];
  const seesAll = withAllData || Object.keys(pinned.bound).length > 0;
  const seen = (process: Process, data: Json | undefined): unknown =>
    seesAll || runsCode.has(process) ? sorted(data) : paths.map((path) => valueAt(data, path));

  return ({ roots, mail, outcome, main, pools }, now) => {
    const requestKey = ({
      purpose,
      node,
      due,
      retryAt,
      schedule,
      question,
      failures,
      incident,
      wasTrue,
      data,
      region,
    }: Request): unknown => [
      purpose,
      node.id,
      (retryAt ?? due ?? now) - now,
      // How often a timer has fired matters only if it will stop.
      schedule && dueOf({ ...schedule, count: schedule.count + 1_000 }) === undefined && schedule.count,
      question && [question.prompt, question.options],
      failures,
      incident?.code,
      wasTrue,
      data !== region.frame.data && purpose === 'choice' && seen(node.process, data),
    ];
    const tokenKey = ({ node, via, iteration, loop, undoing, requests, children, body }: Token): string => {
      const counts =
        loop &&
        (node.loop!.type === 'multi' ||
          node.loop!.maximum !== undefined ||
          node.loop!.condition?.text.includes('loopCounter'));
      return (
        JSON.stringify([
          node.id,
          isJoin(node) && via?.id,
          iteration,
          counts && loop,
          undoing?.map(({ handler }) => handler.id),
          requests.map(requestKey),
        ]) +
        tokensKey(children) +
        (body ? regionKey(body) : '')
      );
    };
    const tokensKey = (tokens: Iterable<Token> = []): string =>
      `(${[...tokens].map(tokenKey).sort().join()})`;
    const regionKey = ({
      instance,
      frame,
      owner,
      tokens,
      requests,
      undoable,
      isInterrupted,
    }: Region): string =>
      JSON.stringify([
        instance.process.id,
        instance.end,
        frame !== owner?.region.frame && seen(instance.process, frame.data),
        requests.map(requestKey),
        undoable.map(({ activity }) => activity.id),
        isInterrupted,
      ]) + tokensKey(tokens);
    const letters = mail.map(({ from, payload }) => [from.id, payload]);
    const ending = outcome && [
      outcome.status,
      outcome.error?.code,
      outcome.error?.element,
      main!.end,
      withAllData && [main!.record, sorted(main!.frame.data)],
    ];
    return (
      JSON.stringify([ending, letters, [...pools.keys()].map(({ id }) => id).sort()]) +
      [...roots].map(regionKey).sort().join()
    );
  };
}

/** Parallel steps write the same data in any order. */
function sorted(data: Json | undefined): unknown {
  return Object.entries((data ?? {}) as JsonObject).sort(([one], [other]) => (one < other ? -1 : 1));
}
