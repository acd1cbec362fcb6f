import { addTo } from '../values/collections.ts';
import { listOf, show } from '../values/wording.ts';
import { engineOfNamespace, namespaceAt, type EngineName } from './drawn-for.ts';
import { isChoreography, tagOf, type Element } from './element.ts';
import { languageToName } from './foreign-language.ts';
import type { IgnoredSetting, Node } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { languageOf } from './read-expression.ts';
import { attributesOf } from './read-extensions.ts';
import { settingTable, unknownSetting, type FoundSetting, type SettingRow } from './setting-table.ts';
import { withoutPrefix } from './xml-tags.ts';

interface Setting extends FoundSetting {
  readonly engine: EngineName | 'standard';
  /** Its names in the table, the most exact first. */
  readonly names: readonly string[];
  /** How a message begins. */
  readonly label: () => string;
  readonly isEmpty: boolean;
  /** Whether it is worth a warning that the table lacks it. */
  readonly mustBeKnown: boolean;
}

const rowsByName = new Map<string, SettingRow[]>();
for (const row of settingTable) {
  for (const key of row.engines.flatMap((engine) => row.names.split(' ').map((name) => `${engine} ${name}`)))
    addTo(rowsByName, key, row);
}

/** Goes through the whole file, and holds every setting in it against the table. What that refuses becomes a fault. */
export function ignoredSettings(nodes: ReadonlyMap<Element, Node>, parsed: ParsedFile): IgnoredSetting[] {
  const ignored: IgnoredSetting[] = [];
  const visit = (element: Element, around: Node | undefined, property: string): void => {
    // A flow's settings are for the step that it leaves, to which a judge is bound.
    const step = element.$type === 'bpmn:SequenceFlow' ? element.sourceRef : element;
    const node = (step && nodes.get(step)) ?? around;
    const properties = propertiesOf(element);
    const settings = [
      ...standardSettings(element, property, properties, parsed),
      ...vendorAttributes(element),
      ...(element.extensionElements?.values ?? []).flatMap(vendorElement),
    ];
    for (const setting of settings) {
      const row = rowFor(setting);
      if (row?.fate === 'refused') parsed.unsupported(element, setting.label(), row.note);
      if (row?.fate !== 'named') continue;
      // An ad-hoc sub-process takes no handler: what a worker does for it, a judge does here.
      const note = node?.body?.chooser ? row.note.replace('Bind a handler', 'Bind a judge') : row.note;
      const remark = { ...parsed.placeOf(element), message: `${setting.label()}: ${note}` };
      ignored.push({ remark, node, standIns: row.standIns ?? [] });
    }
    if (isChoreography(element)) return;
    for (const { name, value, isReference } of properties) {
      if (isReference || typeof value !== 'object' || name === 'extensionElements') continue;
      for (const child of [value].flat() as Element[]) visit(child, node, name);
    }
  };
  visit(parsed.root, undefined, 'definitions');
  return ignored;
}

function rowFor(setting: Setting): Pick<SettingRow, 'fate' | 'note' | 'standIns'> | undefined {
  const rows = setting.names.flatMap((name) => rowsByName.get(`${setting.engine} ${name}`) ?? []);
  if (rows.length === 0) return setting.mustBeKnown ? unknownSetting : undefined;
  return rows.find(({ only }) => (only ? only.holds(setting) : !setting.isEmpty));
}

interface Property {
  readonly name: string;
  readonly value: unknown;
  readonly isReference: boolean | undefined;
}

/** Those that the file gives. A default is on the prototype. */
function propertiesOf(element: Element): Property[] {
  return (element.$descriptor.properties ?? [])
    .filter(({ name }) => Object.hasOwn(element, name))
    .map(({ name, isReference }) => ({ name, isReference, value: element[name as keyof Element] }))
    .filter(({ value }) => value !== undefined && value !== null);
}

/** `property` is the name under which its parent holds it, which for an expression is its tag. */
function standardSettings(
  element: Element,
  property: string,
  properties: readonly Property[],
  parsed: ParsedFile,
): Setting[] {
  const isExpression = element.$instanceOf('bpmn:Expression');
  const tag = isExpression ? property : tagOf(element);
  // A default flow's condition means nothing in any engine.
  const isIdle = isExpression && element.$parent?.sourceRef?.default === element.$parent;
  const language =
    isExpression && !isIdle ? languageToName(element, languageOf(element, parsed), parsed) : undefined;
  const text = element.body?.trim() ?? '';
  const itself: Setting = {
    engine: 'standard',
    names: [tag],
    label: () => (language ? `${tag} ${show(text)}, in ${language.name}` : tag),
    text,
    attributes: {},
    keys: [],
    language,
    drawnFor: parsed.engine,
    isEmpty: element.$instanceOf('bpmn:ResourceRole') && properties.every(({ name }) => name === 'id'),
    mustBeKnown: false,
  };
  const attributes = properties.flatMap(({ name, value, isReference }) => {
    if (!isReference && typeof value === 'object') return [];
    // Most are ids and references, which the table lacks, and a large diagram has tens of thousands.
    if (!rowsByName.has(`standard ${tag}@${name}`) && !rowsByName.has(`standard @${name}`)) return [];
    const written = isReference ? (parsed.idOf(value as Element) ?? '') : String(value);
    return [{ ...attribute('standard', tag, name, written), mustBeKnown: false }];
  });
  return [itself, ...attributes];
}

function vendorAttributes(element: Element): Setting[] {
  return Object.entries(element.$attrs ?? {}).flatMap(([name, value]) => {
    const engine = engineOfNamespace(namespaceAt(element, name.slice(0, Math.max(0, name.indexOf(':')))));
    return engine === undefined ? [] : [attribute(engine, tagOf(element), name, value)];
  });
}

function attribute(engine: Setting['engine'], tag: string, name: string, value: string): Setting {
  const localName = withoutPrefix(name);
  const text = value.trim();
  const isEmpty = text === '' || text === 'false';
  return {
    engine,
    names: [`${tag}@${localName}`, `@${localName}`],
    label: () => `${name} ${show(text)}`,
    text,
    attributes: {},
    keys: [],
    isEmpty,
    mustBeKnown: !isEmpty,
  };
}

/** An extension element, followed by its attributes. If it is honoured, so must each of them be. */
function vendorElement(extension: Element): Setting[] {
  const { uri = '', localName } = extension.$descriptor.ns;
  const engine = engineOfNamespace(uri);
  if (engine === undefined) return [];
  const attributes = attributesOf(extension);
  const keys = (extension.$children ?? []).flatMap((child) => {
    const { key, name, type, value } = attributesOf(child);
    // A connector's template saves all its headers, also those that were left empty.
    if (key !== undefined && !value?.trim()) return [];
    return key ?? name ?? type ?? [];
  });
  const itself: Setting = {
    engine,
    names: [localName],
    label: () => (keys.length === 0 ? extension.$type : `${extension.$type} with ${listOf(keys, 'and')}`),
    text: textIn(extension).trim(),
    attributes,
    keys,
    isEmpty: isBlank(extension),
    mustBeKnown: true,
  };
  const isRead = rowFor(itself)?.fate === 'honoured';
  const parts = Object.entries(attributes).map(([name, value]) => ({
    ...attribute(engine, localName, name, value),
    names: [`${localName}@${name}`],
    label: () => `${extension.$type} with ${name} ${show(value)}`,
    mustBeKnown: isRead && value.trim() !== '',
  }));
  return [itself, ...parts];
}

function textIn({ $body = '', $children = [] }: Element): string {
  return $body + $children.map(textIn).join('');
}

function isBlank(extension: Element): boolean {
  const { $body = '', $children = [] } = extension;
  return (
    [$body, ...Object.values(attributesOf(extension))].every((text) => text.trim() === '') &&
    $children.every(isBlank)
  );
}
