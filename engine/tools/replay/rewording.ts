import type { Bindings, Context } from '../../api/bindings.ts';
import { pick } from '../../machine/variables.ts';
import type { Node } from '../../model/model.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { isSameJson } from '../../runtime/offline/difference.ts';
import { mapValues } from '../../values/collections.ts';
import { isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import { questionIn } from '../../values/question.ts';

/** The fields of an entry that hold nothing but words for people. */
const worded = ['prompt', 'card', 'text', 'reason'];

/**
 * Whether a step of a bundled process differs from its recording only in its wording, or in a field that has
 * been added since. `returned` is what the user's own function gave at this step: that is never let off.
 */
export function isOnlyReworded(
  deployment: Deployment,
  { process }: Node,
  [recorded, today]: readonly [JsonObject, JsonObject],
  returned: unknown,
): boolean {
  const mayDiffer = deployment.bundleOf(process)?.mayDiffer;
  if (mayDiffer === undefined) return false;
  const usersOwn = isObject(returned) ? (questionIn(returned) ?? returned) : {};
  const apartFrom = (value: JsonObject, keys: readonly string[]): JsonObject =>
    pick(value, (key) => !keys.includes(key) || key in usersOwn) ?? {};
  const gist = (entry: JsonObject): JsonObject => ({
    ...apartFrom(entry, worded),
    ...(isObject(entry.output) && {
      output: apartFrom(entry.output, [...mayDiffer.wording, ...mayDiffer.gained]),
    }),
  });
  return isSameJson(gist(recorded), gist(today));
}

/** A user's judge that is not pure may be a model, which seldom gives the same ruling in the same words. */
export function hasImpureJudge(deployment: Deployment, node: Node): boolean {
  const judge = deployment.binding(node, 'judge');
  return judge !== undefined && !judge.pure && !judge.isBundled;
}

/** For the list of what was not checked. */
export function judgesWordsAt({ id }: Node): string {
  return `the words in which the judge of ${id} explains its ruling`;
}

/** A ruling without its reason and its quote. The same goes for the ruling inside it that a guard overruled. */
export function withoutJudgesWords(deployment: Deployment, node: Node, ruling: JsonObject): JsonObject {
  const { reason: _, output, overruled, ...rest } = ruling;
  return {
    ...rest,
    output: withoutQuotes(deployment, node, output),
    overruled: isObject(overruled) ? withoutJudgesWords(deployment, node, overruled) : undefined,
  };
}

export function withoutQuotes(
  deployment: Deployment,
  { process }: Node,
  value: Json | undefined,
): Json | undefined {
  return (deployment.bundleOf(process)?.quotePaths ?? []).reduce(withoutPath, value);
}

function withoutPath(value: Json | undefined, [key, ...rest]: readonly string[]): Json | undefined {
  if (key === undefined) return undefined;
  return isObject(value) ? { ...value, [key]: withoutPath(own(value, key), rest) } : value;
}

/** Has each of the user's functions leave what it returns in `results`, by its request. */
export function keepingResults<Options extends Bindings>(
  options: Options,
  results: Map<string, unknown>,
): Options {
  const keeping =
    (call: (context: Context) => unknown) =>
    (context: Context): unknown => {
      const keep = (result: unknown): unknown => (results.set(context.request.id, result), result);
      const result = call(context);
      return result instanceof Promise ? result.then(keep) : keep(result);
    };
  const within = (value: unknown): unknown => {
    if (typeof value === 'function') return keeping(value as (context: Context) => unknown);
    return isObject(value) ? mapValues(value, within) : value;
  };
  return { ...options, handlers: within(options.handlers), judges: within(options.judges) };
}
