import type { Extension } from '../api/run.ts';
import { engineNamespaces } from './drawn-for.ts';
import type { Element } from './element.ts';
import { attributesOf, harness } from './read-extensions.ts';

/** A request has these in fields of their own, or the engine has evaluated them. */
const consumed: readonly (readonly [namespace: RegExp, names: readonly string[]])[] = [
  [harness, ['skill', 'role', 'decision', 'precondition']],
  [
    engineNamespaces.zeebe,
    ['ioMapping', 'script', 'calledDecision', 'calledElement', 'loopCharacteristics', 'adHoc'],
  ],
];

/** The extensions that are left to whoever does the step. */
export function shownExtensions(element: Element): Extension[] {
  const isConsumed = ({ namespace, name }: Extension): boolean =>
    consumed.some(([uri, names]) => uri.test(namespace) && names.includes(name));
  return (element.extensionElements?.values ?? []).map(asExtension).filter((each) => !isConsumed(each));
}

function asExtension(element: Element): Extension {
  const { $descriptor, $body, $children = [] } = element;
  const text = $body?.trim();
  return {
    namespace: $descriptor.ns.uri ?? '',
    name: $descriptor.ns.localName,
    attributes: attributesOf(element),
    ...(text && { text }),
    ...($children.length > 0 && { children: $children.map(asExtension) }),
  };
}
