import { askingBundle } from '../../api/bundle.ts';
import { todaysRules } from '../../journal/formats.ts';
import type { Element } from '../../model/element.ts';
import { throwIfAny } from '../../model/faults.ts';
import type { Diagram } from '../../model/model.ts';
import { ParsedFile } from '../../model/parsed-file.ts';
import { readDiagram } from '../../model/read-diagram.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { Deployments } from '../../runtime/deployment/deployments.ts';
import { loadDefinitions, type Bundled } from '../../runtime/deployment/loaded-definitions.ts';
import type { Settings } from '../../runtime/deployment/settings.ts';
import { sourceOf, stopLoading, type Source } from '../../runtime/deployment/sources.ts';
import { MemoryStore } from '../../store/memory/memory-store.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { checkOwnProcesses, elementsIn } from './own-processes.ts';
import { unsupportedIn } from './refusals.ts';

/** What messages call the user's text, which has no file. */
const file = 'source';

interface LoadedSource {
  /** The discussion: the source's own, one from `diagrams`, or else the bundled one. */
  readonly deployment: Deployment;
  /** The source has processes that bpmn-engine runs in its own way. */
  readonly hasOwnProcesses: boolean;
  /** The one of those to start, if none is marked as executable. */
  readonly unmarked: string | undefined;
}

export async function loadSource(
  source: string | undefined,
  settings: Settings,
  bundled: Bundled,
): Promise<LoadedSource> {
  const { process: id } = askingBundle(bundled.bundles);
  checkBoundOnlyTo(id, settings);
  const parsed = source === undefined ? undefined : await ParsedFile.parse(source, file, todaysRules);
  const processes = parsed?.root.rootElements?.filter(({ $type }) => $type === 'bpmn:Process') ?? [];
  const copy = processes.find((process) => process.id === id);
  const others = processes.filter((process) => process !== copy && process.flowElements?.length);
  const unmarked =
    parsed && (others.length > 0 || !copy)
      ? checkOwnProcesses(parsed, others, settings, bundled.bundles)
      : undefined;

  const alreadyRead = copy ? [await readCopy(source!, copy)] : [];
  const loaded = await loadDefinitions(settings, bundled, stopLoading, { alreadyRead });
  throwIfAny(loaded.faults);
  const deployment = await new Deployments(loaded, new MemoryStore(1)).forNewRun(id);
  throwIfAny(unsupportedIn(deployment.process(id), deployment));
  return { deployment, hasOwnProcesses: others.length > 0, unmarked };
}

function checkBoundOnlyTo(discussion: string, { bindings, schemas }: Settings): void {
  const other = [...bindings.keys(), ...schemas.keys()].find((id) => id !== discussion);
  if (other === undefined) return;
  const advice =
    didYouMean(other, [discussion]) ||
    " Your own process uses bpmn-engine's services, and a call gets its question from the option input.";
  const message = `engineOptions: expected bindings only for ${show(discussion)}, but found some for ${show(other)}.${advice}`;
  throw new ParleyError('INVALID_BINDING', message, { process: other });
}

/** Only the discussion is held to Parley's rules, since the file's other processes are bpmn-engine's. */
async function readCopy(xml: string, process: Element): Promise<[Source, Diagram]> {
  const diagram = await readDiagram(xml, file, todaysRules);
  const ids = new Set([process, ...elementsIn(process)].map(({ id }) => id));
  const processes = diagram.processes.filter(({ id }) => id === process.id);
  const faults = diagram.faults.filter(({ element }) => element === undefined || ids.has(element));
  return [sourceOf('diagram', file, xml), { ...diagram, processes, faults }];
}
