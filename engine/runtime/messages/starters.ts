// Message and signal start events: which processes a publication begins, and their runs.

import type { Started } from '../../api/entry.ts';
import { triggersOf } from '../../model/event-parts.ts';
import type { Node } from '../../model/model.ts';
import { addressOf, namesOfEvent } from '../../model/traits.ts';
import { noData } from '../../values/json.ts';
import { foldName } from '../../values/wording.ts';
import type { Incoming } from '../actor/address.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Publication, Starter } from '../actor/published-messages.ts';
import type { Services } from '../actor/services.ts';
import type { Definitions } from '../deployment/definitions.ts';
import { acceptStart, newRun } from '../operations/start.ts';

/** Each process that begins with this message or signal, once. */
export async function startersOf(
  { processes }: Definitions,
  { type, name }: Incoming,
  now: number,
): Promise<Starter[]> {
  const starters: Starter[] = [];
  for (const { id, scope } of processes.values()) {
    for (const start of scope.starts.flatMap(triggersOf)) {
      if (start.event?.type !== type || foldName(await nameAt(start, now)) !== foldName(name)) continue;
      starters.push({ process: id, startAt: start.id });
      break;
    }
  }
  return starters;
}

/** There is no data before a run begins, so a name in FEEL that needs some matches nothing. */
async function nameAt(start: Node, now: number): Promise<string> {
  const computed = addressOf(start)?.message;
  const written = namesOfEvent(start)[0]!;
  if (computed === undefined) return written;
  const { evaluateFeel } = await import('../../model/feel/feel.ts');
  try {
    const name = evaluateFeel(computed.text, noData, now);
    return typeof name === 'string' ? name : written;
  } catch {
    return written;
  }
}

/** The run that a publication starts, not yet stored. It throws if the payload is no input for the process. */
export async function runStartedBy(
  services: Services,
  { payload, correlationKey, signature }: Publication,
  { process, startAt }: Starter,
  key: Started['key'],
): Promise<LiveRun> {
  const deployment = await services.deployments.forNewRun(process);
  const { key: _, ...sender } = signature;
  return newRun(services, deployment, {
    ...acceptStart(deployment, { input: payload, startAt, signature }),
    ...sender,
    ...(key !== undefined && { key }),
    ...(correlationKey !== undefined && { correlationKey }),
  });
}
