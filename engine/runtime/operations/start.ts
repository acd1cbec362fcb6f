import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Started } from '../../api/entry.ts';
import type { StartOptions } from '../../api/parley.ts';
import type { Run } from '../../api/run.ts';
import { outlineOf } from '../../journal/outline.ts';
import { emptyState } from '../../machine/state.ts';
import type { Node, Process, Scope } from '../../model/model.ts';
import { usualStart } from '../../model/traits.ts';
import { foldRole } from '../../values/audience.ts';
import { ParleyError } from '../../values/errors.ts';
import { noData, type Json } from '../../values/json.ts';
import { didYouMean, foldName, listOf, show } from '../../values/wording.ts';
import { acceptInput } from '../actor/acceptance.ts';
import type { CommandResult } from '../actor/command.ts';
import { checkSentPaths } from '../actor/confinement.ts';
import { isUnknownRun } from '../actor/journal-reader.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { answerSchemaIn, inputAsJson } from '../deployment/schema-code.ts';
import { metadataOf, signatureOf, type Signature } from './call-options.ts';

const optionNames = ['input', 'startAt', 'metadata', 'key', 'by', 'wait'];

type Accepted = Pick<Started, 'startAt' | 'input'>;

export async function start(runner: Runner, id: string, options: StartOptions): Promise<Run> {
  const { services } = runner;
  const { access, deployments, store, settings } = services;
  runner.checkOpen();
  const signature = signatureOf(options, optionNames, 'start');
  const given =
    options.input === undefined ? undefined : inputAsJson(options.input, 'the input', 'INVALID_INPUT');
  const metadata = metadataOf(settings, options);
  const deployment = await deployments.forNewRun(id);
  const { key } = signature;
  const untilRest = options.wait !== false;
  if (!access.isOpen)
    await access.check(options.by, 'start', {
      process: id,
      startRoles: startRoles(deployment, options.startAt),
    });
  const findExisting = async (): Promise<string | undefined> => {
    const found = key === undefined ? undefined : await store.findByKey(id, key);
    if (found !== undefined) await access.checkRun(options.by, 'read', found);
    return found;
  };
  const accepted = (): Accepted =>
    acceptStart(deployment, { input: given, startAt: options.startAt, signature });

  let existing = key === undefined ? undefined : await findExisting();
  if (existing === undefined) {
    const run = newRun(services, deployment, { ...accepted(), ...metadata, ...signature });
    try {
      return (await runner.begin(run, untilRest)).run;
    } catch (error) {
      existing = isBeaten(error) ? await findExisting() : undefined;
      if (existing === undefined) throw error;
    }
  }
  // The diagram or the schema may have changed since, so that today's would refuse what was sent then.
  if (!(await wasStartedWith(services, existing, given, options.startAt))) {
    const { startAt, input } = accepted();
    const first = headerOf(await outlineOf(services.runs.pages(existing)));
    if (first.startAt !== startAt || !isDeepStrictEqual(first.input, input)) {
      const message = `the key ${show(key)} started run ${existing} of ${id} with other input. Use the same input, or another key.`;
      throw new ParleyError('KEY_REUSED', message, { run: existing, process: id });
    }
  }
  deployment.givenSchemas.remember(existing, '', answerSchemaIn(given));
  return (await runner.ask(existing, undefined, untilRest)).run;
}

/** The start event's lane and role, as far as the option `roles` names them. */
function startRoles(deployment: Deployment, startAt: string | undefined): string[] {
  const { scope } = deployment.process(deployment.pinned.process);
  const { lane, role } = (startAt === undefined ? usualStart(scope) : findStart(scope, startAt)) ?? {};
  const drawn = [lane ?? [], role ?? []].flat().map(foldRole);
  return deployment.settings.team.roleNames?.filter((name) => drawn.includes(foldRole(name))) ?? [];
}

/** What a run of the deployment's process would begin with. It throws if the process refuses that. */
export function acceptStart(
  deployment: Deployment,
  { input: given, startAt: wanted, signature }: { input?: Json; startAt?: string; signature?: Signature },
): Accepted {
  const process = deployment.process(deployment.pinned.process);
  const startAt = startEventOf(process, wanted);
  const input = acceptInput(deployment, process, given);
  if (signature?.remote)
    checkSentPaths(deployment.settings, deployment.dataSchemas(process), input, 'INVALID_INPUT');
  return startAt === undefined ? { input } : { startAt, input };
}

/** A run that has its header, and is not stored yet. */
export function newRun(
  { settings, telemetry }: Services,
  deployment: Deployment,
  fields: Pick<Started, 'startAt' | 'input' | 'metadata' | 'correlationKey' | 'due'> & Signature,
): LiveRun {
  const now = settings.clock.now();
  const run = newRunId(now);
  const { format, process, sources, bound } = deployment.pinned;
  deployment.givenSchemas.remember(run, '', answerSchemaIn(fields.input));
  const live = new LiveRun(deployment, emptyState(run, fields.key, now));
  live.append(
    { type: 'started', format, run, process, ...fields, sources, bound, ...telemetry?.traceContext() },
    now,
  );
  return live;
}

/** Stores a new run. None if another came first: with its key, its message, or its time in a schedule. */
export async function beginUnlessBeaten(
  runner: Runner,
  run: LiveRun,
  beginsSteps: boolean,
): Promise<CommandResult | undefined> {
  try {
    return await (beginsSteps
      ? runner.begin(run, false)
      : runner.askWithoutSteps(run.state.id, undefined, run));
  } catch (error) {
    if (isBeaten(error)) return undefined;
    throw error;
  }
}

/** After a commit that failed, the actor reads the run, which was never stored. */
const isBeaten = isUnknownRun;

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
