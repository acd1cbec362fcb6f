import type { UpdateOptions } from '../../api/parley.ts';
import { currentId, type Request } from '../../machine/state.ts';
import { latestData, pick } from '../../machine/variables.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, merged, own, toJson } from '../../values/json.ts';
import { listOf, show } from '../../values/wording.ts';
import type { Command } from '../actor/command.ts';
import { checkSentPaths } from '../actor/confinement.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Services } from '../actor/services.ts';
import { reasonOf, signatureOf } from './call-options.ts';
import { newMisfits } from './data-fit.ts';
import { outlineOfRun } from './journal-excerpt.ts';
import { isSame } from './refusal.ts';
import { isSpokenIn } from './spoken-data.ts';

export function updating(services: Services, options: UpdateOptions): Command {
  const signature = signatureOf(options, ['data', 'request', 'reason', 'by', 'wait'], 'update');
  const { replySize } = services.settings.limits;
  const data =
    options.data === undefined ? undefined : toJson(options.data, 'the data', 'INVALID_INPUT', replySize);
  if (!isObject(data) || Object.keys(data).length === 0) {
    const message = `update: expected data to be an object with the names to set, but found ${show(data)}.`;
    throw new ParleyError('INVALID_INPUT', message);
  }
  const remark = reasonOf(options);

  return async (run) => {
    const { deployment, state } = run;
    const about = { run: state.id };
    if (state.outcome) {
      const message = `run ${state.id} cannot be updated: it is ${state.outcome.status} already.`;
      throw new ParleyError('RUN_FINISHED', message, about);
    }
    const target = options.request === undefined ? undefined : findTarget(run, options.request);
    const instance = target?.flowScope.instance ?? state.main!;
    const before = target ? latestData(target) : instance.variables.data;

    const isSpoken = isSpokenIn(deployment, instance, await outlineOfRun(services, run));
    const spoken = Object.keys(data).filter((name) => isSpoken(name, before, data));
    const changed = spoken.filter((name) => !isSame(own(before, name), data[name]));
    if (changed.length > 0) {
      const message = `run ${state.id}: expected data that is nobody's word, but ${listOf(changed, 'and')} of ${instance.process.id} holds, or leads to, what somebody said. Ask them again, or fork the run at their question.`;
      throw new ParleyError('WRONG_ANSWERER', message, about);
    }
    const problems = newMisfits(deployment.inputRules(instance.process).input, before, merged(before, data));
    if (problems.length > 0) {
      const message = `run ${state.id}: the data would no longer conform to the input's schema: ${problems.join(' ')}`;
      throw new ParleyError('INVALID_INPUT', message, about);
    }
    if (signature.remote)
      checkSentPaths(deployment.settings, deployment.dataSchemas(instance.process), data, 'INVALID_INPUT');
    const move = {
      type: 'updated',
      ...(target && { seenBy: target.id }),
      // A word that is only repeated is left out: another variable scope may have another one under that name.
      data: pick(data, (name) => !spoken.includes(name)) ?? {},
      ...signature,
      ...remark,
    } as const;
    run.append(move, deployment.settings.clock.now());
    // A call that waited for its question, or a decision for its facts, may now have them.
    for (const request of state.requests.values())
      if (resolverOf(deployment, request) === 'engine') run.fresh.push(request);
  };
}

/** Where an element has several requests open, such as a mapping and a timer, they all see the same data. */
function findTarget({ state }: LiveRun, name: string): Request {
  const exact = state.requests.get(currentId(state, name));
  const found = exact ? [exact] : [...state.requests.values()].filter(({ node }) => node.id === name);
  if (found.length > 0 && found.every(({ token }) => token === found[0]!.token)) return found[0]!;
  const ids = (found.length > 0 ? found : [...state.requests.values()]).map(({ id }) => id);
  const message = `run ${state.id}: expected request to name one that is open, such as ${listOf(ids)}, but found ${show(name)}.`;
  throw new ParleyError('UNKNOWN_REQUEST', message, { run: state.id });
}
