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

/** The engine that a file was drawn for: by what Camunda's modeler notes, or else by the namespaces of its root. */
export function drawnFor({ $attrs = {} }: Element): EngineName | undefined {
  const attributes = Object.entries($attrs);
  const platform = attributes.find(([name]) => name.endsWith(':executionPlatform'))?.[1];
  if (platform === 'Camunda Cloud') return 'zeebe';
  if (platform === 'Camunda Platform') return 'camunda';
  const declared = attributes.filter(([name]) => name.startsWith('xmlns:')).map(([, uri]) => uri);
  return (Object.keys(engineNamespaces) as EngineName[]).find((engine) =>
    declared.some((uri) => engineNamespaces[engine].test(uri)),
  );
}
