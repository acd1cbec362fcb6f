import type { Entry } from '../../api/entry.ts';
import { ParleyError } from '../../values/errors.ts';
import { headerOf } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { carriedOver } from '../deployment/carried-over.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { Renames } from '../deployment/locate.ts';
import type { Source } from '../deployment/sources.ts';

/**
 * Today's deployment for a journal. Where this Parley binds nothing in a process, the run keeps its bindings and
 * schemas, so that leaving out the handlers module does not let outsiders answer its steps.
 */
export async function todaysDeployment(
  { deployments, store }: Services,
  journal: readonly Entry[],
  format: number,
  renames: Renames = {},
): Promise<{ deployment: Deployment; sources: readonly Source[] }> {
  const { process, bound, sources } = headerOf(journal);
  const ref = sources.find(({ kind }) => kind === 'schemas');
  const text = ref && (await store.source(ref.hash));
  const schemas = ref && text !== undefined ? { ...ref, text } : undefined;
  const edited = await deployments.forEdited(
    { process, format },
    (each, today) => (Object.keys(today).length > 0 ? today : carriedOver(bound, each, renames)),
    schemas,
  );
  const isStale =
    edited.deployment.settings.schemas.size === 0 &&
    Object.keys(renames).some((id) => text?.includes(`"${id}":`));
  if (isStale)
    throw new ParleyError(
      'DOES_NOT_REPLAY',
      "its schemas name a renamed element. Load today's, with the handlers.",
    );
  return edited;
}
