import type { Rules } from '../api/rules.ts';
import { connect } from './connect.ts';
import { documentationOf, nameOf } from './element.ts';
import { remarkOnExtensions } from './extension-remarks.ts';
import type { Diagram, GlobalTask } from './model.ts';
import { ParsedFile } from './parsed-file.ts';
import { outcomesOf, skillsOf } from './read-extensions.ts';
import { readPerformers } from './read-performers.ts';
import { ProcessReader } from './read-process.ts';
import { ignoredSettings } from './read-settings.ts';
import { shownExtensions } from './shown-extensions.ts';
import { checkStructure } from './structure-rules.ts';

/** Throws only if the text is not BPMN at all; other faults are listed in the diagram. */
export async function readDiagram(xml: string, file: string, rules: Rules): Promise<Diagram> {
  const parsed = await ParsedFile.parse(xml, file, rules);
  const roots = parsed.root.rootElements ?? [];
  const reader = new ProcessReader(parsed);
  const processes = roots
    .filter(({ $type }) => $type === 'bpmn:Process')
    .map((element) => reader.read(element))
    // An empty pool stands for somebody outside.
    .filter(({ nodes }) => nodes.size > 0);
  connect(reader.nodes, parsed);
  for (const [element, node] of reader.nodes) checkStructure(element, node, parsed);

  const globalTasks = new Map<string, GlobalTask>();
  for (const element of roots) {
    const id = parsed.idOf(element);
    if (element.$instanceOf('bpmn:GlobalTask')) {
      globalTasks.set(id, {
        name: nameOf(element) ?? id,
        documentation: documentationOf(element),
        skills: skillsOf(element),
        extensions: shownExtensions(element),
        outcomes: outcomesOf(element, parsed),
        performers: readPerformers(element, parsed),
      });
      remarkOnExtensions(element, parsed);
    }
  }
  const ignored = ignoredSettings(reader.nodes, parsed);
  await Promise.all(parsed.pending);
  const faults = parsed.faults.toSorted((one, other) => one.line - other.line);
  return { file, xml, processes, globalTasks, faults, remarks: parsed.remarks, ignored };
}
