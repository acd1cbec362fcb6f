import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Started } from '../../api/entry.ts';
import type { StartOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import { outlineOf } from '../../journal/outline.ts';
import { emptyState } from '../../machine/state.ts';
import type { Node, Process, Scope } from '../../model/model.ts';
import { usualStart } from '../../model/traits.ts';
import { ParleyError } from '../../values/errors.ts';
import { noData, toJson, type Json } from '../../values/json.ts';
import { didYouMean, foldName, listOf, show } from '../../values/wording.ts';
import { acceptInput } from '../actor/acceptance.ts';
import { checkSentPaths } from '../actor/confinement.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import { signatureOf } from './call-options.ts';

const optionNames = ['input', 'startAt', 'key', 'by', 'wait'];

export async function start(runner: Runner, id: string, options: StartOptions): Promise<Run> {
  const { deployments, store, settings, telemetry } = runner.services;
  runner.checkOpen();
  const signature = signatureOf(options, optionNames, 'start');
  const given = options.input === undefined ? undefined : toJson(options.input, 'the input', 'INVALID_INPUT');
  const deployment = await deployments.forNewRun(id);
  const { key } = signature;
  const untilRest = options.wait !== false;
  let existing = key === undefined ? undefined : await store.findByKey(id, key);
  // The diagram or the schema may have changed since, so that today's would refuse what was sent then.
  if (existing !== undefined && (await wasStartedWith(runner.services, existing, given, options.startAt)))
    return (await runner.ask(existing, undefined, untilRest)).run;

  const process = deployment.process(id);
  const startAt = startEventOf(process, options.startAt);
  const input = acceptInput(deployment, process, given);
  if (signature.remote) checkSentPaths(settings, deployment.dataSchemas(process), input, 'INVALID_INPUT');
  const now = settings.clock.now();
  const run = newRunId(now);
  const { format, sources, bound } = deployment.pinned;
  const header: Started = {
    type: 'started',
    format,
    run,
    process: id,
    ...(startAt !== undefined && { startAt }),
    input,
    ...signature,
    sources,
    bound,
    ...telemetry?.traceContext(),
  };

  if (existing === undefined) {
    const live = new LiveRun(deployment, emptyState(run, key, now));
    live.append(header, now);
    try {
      return (await runner.begin(live, untilRest)).run;
    } catch (error) {
      // The run was never stored if another start with this key came first.
      const isBeaten = key !== undefined && error instanceof ParleyError && error.code === 'UNKNOWN_RUN';
      existing = isBeaten ? await store.findByKey(id, key) : undefined;
      if (existing === undefined) throw error;
    }
  }
  const first = headerOf(await outlineOf(runner.services.runs.pages(existing)));
  if (first.startAt !== startAt || !isDeepStrictEqual(first.input, input)) {
    const message = `the key ${show(key)} started run ${existing} of ${id} with other input. Use the same input, or another key.`;
    throw new ParleyError('KEY_REUSED', message, { run: existing, process: id });
  }
  return (await runner.ask(existing, undefined, untilRest)).run;
}

/** Reads `startAt` by the diagram that the run began on. */
async function wasStartedWith(
  { runs, deployments }: Services,
  run: string,
  input: Json | undefined,
  startAt: string | undefined,
): Promise<boolean> {
  const header = headerOf([(await runs.entry(run, 1))!]);
  if (!isDeepStrictEqual(header.input, input ?? noData)) return false;
  if (startAt === undefined) return header.startAt === undefined;
  const { scope } = (await deployments.forRun(header)).process(header.process);
  const found = findStart(scope, startAt);
  return found !== undefined && found.id === (header.startAt ?? usualStart(scope)?.id);
}

/** Ids sort by time, which keeps a store's index compact. */
export function newRunId(now: number): string {
  // In halves, since V8 writes a large number in base 36 slowly.
  const half = (value: number): string => Math.floor(value).toString(36).padStart(4, '0');
  const time = Math.abs(now);
  return `${half(time / 36 ** 4)}${half(time % 36 ** 4)}-${randomUUID().slice(-12)}`;
}

/** The id of the start event that `wanted` names. None for the usual one, which the header does not record. */
export function startEventOf(
  { id, file, line, scope }: Process,
  wanted: string | undefined,
): string | undefined {
  const { starts } = scope;
  if (wanted === undefined && (starts.length === 0 || usualStart(scope))) return undefined;
  const found = findStart(scope, wanted);
  if (found) return found === usualStart(scope) ? undefined : found.id;
  const ids = starts.map((each) => each.id);
  const message = `${file}:${line} ${id}: expected startAt to be ${listOf(ids)}, but found ${show(wanted)}.${didYouMean(String(wanted), ids)}`;
  throw new ParleyError('INVALID_START', message, { process: id, file, line });
}

function findStart({ starts }: Scope, wanted: string | undefined): Node | undefined {
  const byName = starts.filter(
    ({ name }) => typeof wanted === 'string' && foldName(name) === foldName(wanted),
  );
  return starts.find((each) => each.id === wanted) ?? (byName.length === 1 ? byName[0] : undefined);
}
