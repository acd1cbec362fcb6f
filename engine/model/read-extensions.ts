import { didYouMean, foldName, listOf, show } from '../values/wording.ts';
import { engineNamespaces, engineOfNamespace, namespaceAt, type EngineName } from './drawn-for.ts';
import type { Element } from './element.ts';
import type { Check, DecisionRef, Outcomes } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';

/** The harness's namespace differs from release to release only in what comes before this. */
export const harness = /\/processes\/ns[#/]?$/;
const { zeebe } = engineNamespaces;

export type Attributes = Readonly<Record<string, string | undefined>>;

export function extensions(element: Element | undefined, namespace: RegExp, name?: string): Element[] {
  return (element?.extensionElements?.values ?? []).filter(
    ({ $descriptor: { ns } }) =>
      namespace.test(ns.uri ?? '') && (name === undefined || ns.localName === name),
  );
}

/** moddle keeps the attributes of an element that it has no schema for as plain properties, among its own. */
export function attributesOf(extension: Element | undefined): Record<string, string> {
  return Object.fromEntries(
    Object.entries(extension ?? {}).filter(
      ([name, value]) => typeof value === 'string' && !/^(\$|xmlns(:|$))/.test(name),
    ),
  );
}

export function zeebeExtension(element: Element, name: string): Attributes {
  return attributesOf(extensions(element, zeebe, name)[0]);
}

/** The entries of a list such as `zeebe:ioMapping`. */
export function zeebeChildren(element: Element, list: string, name: string): Attributes[] {
  return extensions(element, zeebe, list)
    .flatMap(({ $children = [] }) => $children)
    .filter(({ $descriptor }) => $descriptor.ns.localName === name)
    .map(attributesOf);
}

/** An attribute of Camunda 7, or the same one of its relatives. */
export function camundaAttribute(
  element: Element,
  name: string,
  engines: readonly EngineName[] = ['camunda', 'flowable'],
): string | undefined {
  for (const [key, value] of Object.entries(element.$attrs ?? {})) {
    const [prefix = '', localName] = key.split(':');
    if (localName !== name) continue;
    const engine = engineOfNamespace(namespaceAt(element, prefix));
    if (engine && engines.includes(engine)) return value;
  }
  return undefined;
}

export function skillsOf(element: Element): string[] {
  return extensions(element, harness, 'skill').flatMap((skill) => attributesOf(skill).ref ?? []);
}

export function roleOf(element: Element | undefined): Attributes {
  return attributesOf(extensions(element, harness, 'role')[0]);
}

/** Advisory only where the process says so, and never for a step that is not relaxable. */
export function isAdvisory(element: Element): boolean {
  for (let around: Element | undefined = element; around; around = around.$parent) {
    const policies = extensions(around, harness, 'policy').map(attributesOf);
    if (policies.some(({ relaxable }) => foldName(relaxable ?? '') === 'false')) return false;
    const enforcement = policies.find((policy) => policy.enforcement)?.enforcement;
    if (enforcement) return foldName(enforcement) === 'advisory';
  }
  return false;
}

export function outcomesOf(element: Element, { rules }: ParsedFile): Outcomes | undefined {
  if (!rules.enforcesOutcomes) return undefined;
  const { codes = '', defers } = attributesOf(extensions(element, harness, 'adjudication')[0]);
  const listed = codes.match(/\S+/g);
  if (listed) return [...new Set(listed)];
  return defers === 'caller' ? defers : undefined;
}

export function decisionOf(element: Element, parsed: ParsedFile): DecisionRef | undefined {
  const [reference] = extensions(element, harness, 'decision');
  if (reference) {
    const { ref = '' } = attributesOf(reference);
    const [, file, id] = /^(.*)#([^#]+)$/.exec(ref.trim()) ?? [];
    if (id !== undefined) return { file: file || undefined, id, resultVariable: undefined };
    parsed.fault(element, `expected a decision ref such as "rules.dmn#Risk", but found ${show(ref)}.`);
    return undefined;
  }
  const called = zeebeExtension(element, 'calledDecision');
  const id = called.decisionId ?? camundaAttribute(element, 'decisionRef');
  const resultVariable = called.resultVariable ?? camundaAttribute(element, 'resultVariable');
  return id === undefined ? undefined : { file: undefined, id, resultVariable };
}

export function preconditionsOf(
  element: Element,
  parsed: ParsedFile,
): { readonly check: Check; readonly before: string | undefined }[] {
  return extensions(element, harness, 'precondition').map((extension) => {
    const {
      id = 'precondition',
      check,
      ref,
      before,
      text,
      kind = check ? 'checkable' : 'stated',
    } = attributesOf(extension);
    const stated = { id, text: text ?? (ref === undefined ? id : `${ref} exists.`) };
    const kinds = ['stated', 'checkable'];
    if (!kinds.includes(kind)) {
      parsed.fault(
        extension,
        `expected kind to be ${listOf(kinds)}, but found ${show(kind)}.${didYouMean(kind, kinds)}`,
      );
    } else if (kind === 'checkable' && check !== 'file-exists') {
      parsed.unsupported(extension, `the check ${show(check)}`, 'Use check="file-exists", or kind="stated".');
    } else if (kind === 'checkable' && !ref) {
      parsed.fault(extension, 'expected ref to name the file that has to exist, but it is missing.');
    }
    return {
      before,
      check: kind === 'checkable' ? { ...stated, kind, file: ref } : { ...stated, kind: 'stated' },
    };
  });
}
