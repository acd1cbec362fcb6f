// A migration moves a run's data too, which today's steps have to be able to work with.

import type { Entry, Updated } from '../../api/entry.ts';
import type { MigrateOptions } from '../../api/parley.ts';
import { pathIn, pathOfCall, sidePurposeIn } from '../../journal/request-id.ts';
import type { Instance } from '../../machine/state.ts';
import { scopesOf } from '../../machine/walk.ts';
import type { Node } from '../../model/model.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import {
  deepFreeze,
  isObject,
  noData,
  own,
  toJson,
  type JsonObject,
  type JsonSchema,
} from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import { schemaProblems } from '../../values/schema.ts';
import { listOf, show } from '../../values/wording.ts';
import { headerOf, type LiveRun } from '../actor/live-run.ts';
import { locate, type Renames } from '../deployment/locate.ts';
import { misfits, newMisfits } from './data-fit.ts';
import { isSame } from './refusal.ts';
import { isSpokenIn } from './spoken-data.ts';

/** The move that makes a run's data what `transform` gives, unless that changes nothing. Somebody's word stays. */
export async function transformed(
  { deployment, state, origin }: LiveRun,
  journal: readonly Entry[],
  transform: NonNullable<MigrateOptions['transform']>,
): Promise<Updated | undefined> {
  const main = state.main!;
  const before = deepFreeze(plainData(main.variables.data));
  let given: unknown;
  try {
    given = await transform(before, { run: state.id, process: main.process.id });
  } catch (thrown) {
    throw new ParleyError('HANDLER_FAILED', `transform threw: ${messageOf(thrown)}`);
  }
  if (!isObject(given))
    throw new ParleyError(
      'INVALID_OUTPUT',
      `expected transform to give an object, but found ${show(given)}.`,
    );
  const after = toJson(given, "transform's result", 'INVALID_OUTPUT') as JsonObject;

  const isSpoken = isSpokenIn(deployment, main, journal);
  const changed = Object.keys(after).filter((name) => !isSame(own(before, name), after[name]));
  const spoken = changed.filter((name) => isSpoken(name, before, after));
  if (spoken.length > 0)
    throw new ParleyError(
      'WRONG_ANSWERER',
      `transform changed ${listOf(spoken, 'and')}, which is somebody's word.`,
    );
  refuseIfAny(
    newMisfits(deployment.inputRules(main.process).input, before, after),
    'what transform gave',
    '',
  );
  const removed = Object.keys(before).filter(
    (name) => !Object.hasOwn(after, name) && !isSpoken(name, before),
  );
  if (changed.length + removed.length === 0) return undefined;
  const data = Object.fromEntries(changed.map((name) => [name, after[name]!]));
  return {
    type: 'updated',
    data,
    ...(removed.length > 0 && { removed }),
    // It may be made from a remote caller's words, so a path in it must not pass for a local caller's.
    ...(origin.isConfined && { remote: true }),
    reason: 'It was migrated.',
  };
}

/**
 * Throws if today's schema refuses an input or an output that the run was given, and the data has not been mended
 * since. Where a `transform` has written the data anew, the outputs that first made it no longer matter.
 */
export function checkData(
  run: LiveRun,
  journal: readonly Entry[],
  renames: Renames,
  isTransformed: boolean,
): void {
  const { deployment, state } = run;
  const instances = new Map(scopesOf(state).map(({ instance }) => [instance.path, instance]));
  const inputs = new Map<Instance, JsonObject>([[state.main!, headerOf(journal).input]]);
  const outputs = new Map<Instance, Map<Node, JsonObject>>();
  for (const entry of journal) {
    if (entry.type !== 'resolved' || entry.error || entry.choice || sidePurposeIn(entry.request)) continue;
    const { id, node } = locate(deployment, entry.request, renames);
    const [owner, callee] = [instances.get(pathIn(id)), instances.get(pathOfCall(id))];
    const output = entry.output ?? noData;
    if (callee) inputs.set(callee, isObject(entry.output) ? entry.output : callee.variables.data);
    else if (owner && node?.type === 'task' && entry.resolver !== 'clock' && isObject(output))
      outputs.set(owner, (outputs.get(owner) ?? new Map<Node, JsonObject>()).set(node, output));
  }

  for (const instance of instances.values()) {
    const { process, variables } = instance;
    if (deployment.bundleOf(process)) continue;
    const isMain = instance === state.main;
    const advice = isMain
      ? ' Mend it with transform, or with update.'
      : ' Mend it with update, naming one of its requests.';
    const check = (schema: JsonSchema | undefined, given: JsonObject, what: string): void => {
      if (schema !== undefined && schemaProblems(schema, given).length > 0)
        refuseIfAny(misfits(schema, variables.data, given), `${what} of ${process.id}`, advice);
    };
    check(deployment.inputRules(process).input, inputs.get(instance) ?? variables.data, 'the input');
    if (isMain && isTransformed) continue;
    for (const [node, output] of outputs.get(instance) ?? [])
      check(deployment.schemaOf(node, 'outputs'), output, `the output of ${node.id}`);
  }
}

function refuseIfAny(problems: readonly string[], what: string, advice: string): void {
  if (problems.length > 0)
    throw new ParleyError('INVALID_INPUT', `today's schema refuses ${what}: ${problems.join(' ')}${advice}`);
}
