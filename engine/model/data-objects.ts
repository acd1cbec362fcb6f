import { memoized } from '../values/collections.ts';
import { nameOf, type Element } from './element.ts';
import type { ParsedFile } from './parsed-file.ts';

export const isStore = ({ $type }: Element): boolean => $type.startsWith('bpmn:DataStore');

/** The variable that stands for a data object, a reference to one, a property, or a data input or output. */
export function variableOf(item: Element, parsed: ParsedFile): string {
  const object = item.dataObjectRef ?? item;
  // SpiffWorkflow's names are only labels.
  if (parsed.engine === 'spiff' && object.id !== undefined && object.$type !== 'bpmn:Property')
    return parsed.idOf(object);
  return nameOf(object) ?? indexOf(parsed).labels.get(object) ?? parsed.idOf(object);
}

/** Whether a data object or a process's property has this name. */
export function isVariable(name: string, parsed: ParsedFile): boolean {
  return indexOf(parsed).names.has(name);
}

interface Index {
  /** All references to a data object are one variable. One that has no name goes by the first label among them. */
  readonly labels: ReadonlyMap<Element, string>;
  readonly names: ReadonlySet<string>;
}

const indexOf = memoized((parsed: ParsedFile): Index => {
  const labels = new Map<Element, string>();
  const elements = [...(parsed.root.rootElements ?? [])];
  for (const element of elements) {
    for (const inner of element.flowElements ?? []) elements.push(inner);
    const [object, label] = [element.dataObjectRef, nameOf(element)];
    if (object && label && !labels.has(object)) labels.set(object, label);
  }
  const objects = elements.filter(({ $type }) => $type === 'bpmn:DataObject');
  const properties = (parsed.root.rootElements ?? []).flatMap((root) => root.properties ?? []);
  const names = new Set(
    [...objects, ...properties].flatMap((item) => nameOf(item) ?? labels.get(item) ?? []),
  );
  return { labels, names };
});
