import { readdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Bundle } from '../../api/bundle.ts';
import type { UnreadableDiagram } from '../../api/engine.ts';
import { todaysRules } from '../../journal/formats.ts';
import { moveTables } from '../../machine/stepper/move-table.ts';
import { faultAt, mostHints, type Fault } from '../../model/faults.ts';
import type { Diagram, Node } from '../../model/model.ts';
import { readDiagram } from '../../model/read-diagram-on-use.ts';
import { canBeCalled } from '../../model/traits.ts';
import { isInside } from '../../values/folders.ts';
import { readText } from '../../values/read-file.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { bindingFaults } from './binding-rules.ts';
import { decisionFileOf, Definitions } from './definitions.ts';
import { prebuiltDiagrams } from './prebuilt-diagrams.ts';
import { GivenSchemas } from './schema-code.ts';
import { servingBundles, type ServingBundles } from './serving-bundles.ts';
import type { Settings } from './settings.ts';
import {
  bundledFolder,
  findFiles,
  isDecisionFile,
  sourceOf,
  stopLoading,
  type FoundFiles,
  type OnUnreadable,
  type Source,
} from './sources.ts';

/** The processes that ship with the product, and the folder that holds their diagrams. */
export interface Bundled {
  readonly folder: string;
  readonly bundles: readonly Bundle[];
}

/** Today's diagrams and bindings. It can be used only if it has no faults. */
export interface LoadedDefinitions extends ServingBundles {
  readonly settings: Settings;
  readonly definitions: Definitions;
  /** The ids of the processes in the user's own files. */
  readonly supplied: ReadonlySet<string>;
  /** Every bundle, since a stored run may need one that today's diagrams displace. */
  readonly shipped: readonly Bundle[];
  readonly givenSchemas: GivenSchemas;
  readonly faults: readonly Fault[];
  /** Files that were left out; see readable-definitions.ts. */
  readonly unreadable?: readonly UnreadableDiagram[];
}

interface Reading {
  /** Diagrams that come from no file. */
  readonly alreadyRead?: readonly ReadDiagram[];
  /** Gives nothing for a file that is to be left out. */
  readonly read?: (file: string) => Promise<ReadDiagram | undefined>;
}

export async function loadDefinitions(
  settings: Settings,
  { folder, bundles }: Bundled,
  onUnreadable: OnUnreadable = stopLoading,
  { alreadyRead = [], read = readDiagramFile }: Reading = {},
): Promise<LoadedDefinitions> {
  const files = await findFiles(settings.diagrams, onUnreadable);
  const definitions = new Definitions(todaysRules);
  for (const [source, diagram] of alreadyRead) definitions.addDiagram(source, diagram);
  for (const file of files.diagrams) {
    const found = await read(file).catch((error: unknown) => onUnreadable(error, file));
    if (found) definitions.addDiagram(...found);
  }
  const supplied = new Set(definitions.processes.keys());
  for (const { name, process } of bundles) {
    if (!supplied.has(process)) definitions.addDiagram(...(await bundledDiagram(folder, name)));
  }

  const faults = [
    ...definitions.faults,
    ...bindingFaults(definitions.processes, settings.bindings, settings.schemas),
  ];
  for (const process of definitions.processes.values()) {
    for (const node of process.nodes.values()) {
      const { handler, judge } = settings.bindings.get(process.id)?.get(node.id) ?? {};
      const fault =
        node.callee !== undefined && !handler
          ? callFault(node, definitions, settings, faults.length < mostHints)
          : node.decision &&
            !(node.type === 'task' ? handler : judge) &&
            (await decisionFault(node, definitions, files, settings).catch((error: unknown) =>
              onUnreadable(error, process.file),
            ));
      if (fault) faults.push(fault);
    }
  }
  return {
    settings,
    definitions,
    supplied,
    shipped: bundles,
    ...servingBundles(bundles, definitions),
    givenSchemas: new GivenSchemas(),
    faults,
  };
}

export type ReadDiagram = [Source, Diagram];

export async function readDiagramFile(file: string): Promise<ReadDiagram> {
  const text = await readText(file);
  return [sourceOf('diagram', file, text), await readDiagram(text, file, todaysRules)];
}

const bundledDiagrams = new Map<string, ReadDiagram>();

/** Named the same wherever Parley is installed, so that journals are too. */
export async function bundledDiagram(folder: string, name: string): Promise<ReadDiagram> {
  const path = join(folder, `${name}.bpmn`);
  if (!bundledDiagrams.has(path)) {
    const source = sourceOf('diagram', `${bundledFolder}${name}.bpmn`, await readText(path));
    const prebuilt = prebuiltDiagrams.get(source.hash)?.();
    for (const [process, table] of prebuilt?.moves ?? []) moveTables.set(process, table);
    const diagram = prebuilt?.diagram ?? (await readDiagram(source.text, source.file, todaysRules));
    bundledDiagrams.set(path, [source, diagram]);
  }
  return bundledDiagrams.get(path)!;
}

function callFault(
  node: Node,
  { processes, globalTasks }: Definitions,
  { missingCalls }: Settings,
  hints: boolean,
): Fault | undefined {
  const id = node.callee!;
  const callee = processes.get(id);
  if (callee) {
    if (canBeCalled(callee)) return undefined;
    const message = `expected the called process ${show(id)} to have one plain start event, but it has ${callee.scope.starts.length} starts.`;
    return faultAt(node, 'INVALID_DIAGRAM', message);
  }
  if (globalTasks.has(id) || missingCalls === 'wait') return undefined;
  const problem = id === '' ? 'it names no process to call' : `it calls ${show(id)}, which is not loaded`;
  const hint = hints ? didYouMean(id, [...processes.keys(), ...globalTasks.keys()]) : '';
  const advice = 'Load its diagram, bind a handler to stand in for it, or set missingCalls to "wait".';
  return faultAt(node, 'MISSING_CALLEE', `${problem}.${hint} ${advice}`);
}

async function decisionFault(
  node: Node,
  definitions: Definitions,
  files: FoundFiles,
  { missingCalls }: Settings,
): Promise<Fault | undefined> {
  const named = decisionFileOf(node);
  const beside = async (folder: string): Promise<string[]> =>
    (await readdir(folder)).filter(isDecisionFile).map((name) => join(folder, name));
  for (const file of named === undefined
    ? [...files.decisions, ...(await beside(dirname(node.process.file)))]
    : [named]) {
    if (definitions.sources.has(file)) continue;
    const real = await realpath(file).catch(() => undefined);
    if (real === undefined && missingCalls === 'wait') continue;
    if (real === undefined || !files.folders.some((folder) => isInside(folder, real))) {
      return faultAt(
        node,
        'INVALID_DIAGRAM',
        `expected ${show(file)} to be a file inside the folders of the diagrams, but there is none there.`,
      );
    }
    await definitions.add(sourceOf('decision', file, await readText(real)));
  }
  const found = definitions.findDecision(node);
  if ('refusal' in found) throw found.refusal;
  if ('decision' in found) return undefined;
  if (!found.isMissing) return found.fault;
  const advice = 'Add it, bind the step, or set missingCalls to "wait".';
  return missingCalls === 'wait'
    ? undefined
    : { ...found.fault, message: `${found.fault.message} ${advice}` };
}
