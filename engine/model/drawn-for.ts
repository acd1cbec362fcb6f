import type { Element } from './parsed-file.ts';

/** The namespaces of the engines whose settings Parley knows. A file that declares several is taken for the first. */
export const engineNamespaces = {
  spiff: /spiffworkflow\.org\/bpmn/,
  zeebe: /camunda\.org\/schema\/zeebe/,
  camunda: /(camunda|operaton)\.org\/schema\/1\.0\/bpmn/,
  flowable: /(flowable|activiti)\.org\/bpmn\/?$/,
  drools: /jboss\.org\/drools\/?$/,
} as const;

export type EngineName = keyof typeof engineNamespaces;

/** The engine that Camunda's modeler notes in a file that it saves. */
export function savedFor({ $attrs = {} }: Element): EngineName | undefined {
  const platform = Object.entries($attrs).find(([name]) => name.endsWith(':executionPlatform'))?.[1];
  if (platform === 'Camunda Cloud') return 'zeebe';
  return platform === 'Camunda Platform' ? 'camunda' : undefined;
}

/** The engine that a file was drawn for: by what Camunda's modeler notes, or else by the namespaces of its root. */
export function drawnFor(root: Element): EngineName | undefined {
  const declared = Object.entries(root.$attrs ?? {})
    .filter(([name]) => name.startsWith('xmlns:'))
    .map(([, uri]) => uri);
  const isDeclared = (engine: EngineName): boolean =>
    declared.some((uri) => engineNamespaces[engine].test(uri));
  return savedFor(root) ?? (Object.keys(engineNamespaces) as EngineName[]).find(isDeclared);
}
