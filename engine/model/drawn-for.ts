import type { Element } from './element.ts';

/** The namespaces of the engines whose settings Parley knows. A file that declares several is taken for the first. */
export const engineNamespaces = {
  spiff: /spiffworkflow\.org\/bpmn|sartography\/spiffworkflow/,
  zeebe: /camunda\.org\/schema\/zeebe/,
  camunda: /camunda\.org\/schema\/1\.0\/bpmn/,
  operaton: /operaton\.org\/schema\/1\.0\/bpmn/,
  flowable: /(flowable|activiti)\.org\/bpmn\/?$/,
  drools: /jboss\.org\/drools\/?$/,
} as const;

export type EngineName = keyof typeof engineNamespaces;

/** All descend from Activiti, and share most of their settings. */
export const activitiFamily: readonly EngineName[] = ['camunda', 'operaton', 'flowable'];

/** The engine that Camunda's modeler notes in a file that it saves. */
export function savedFor({ $attrs = {} }: Element): EngineName | undefined {
  const platform = Object.entries($attrs).find(([name]) => name.endsWith(':executionPlatform'))?.[1];
  if (platform === 'Camunda Cloud') return 'zeebe';
  return platform === 'Camunda Platform' ? 'camunda' : undefined;
}

const engineNames = Object.keys(engineNamespaces) as EngineName[];

export function engineOfNamespace(uri: string): EngineName | undefined {
  return engineNames.find((engine) => engineNamespaces[engine].test(uri));
}

/** The engine that a file was drawn for: by its exporter, the platform that it names, or its root's namespaces. */
export function drawnFor(root: Element): EngineName | undefined {
  const { $attrs = {}, exporter = '' } = root;
  const declared = Object.entries($attrs)
    .filter(([name]) => name.startsWith('xmlns:'))
    .map(([, uri]) => engineOfNamespace(uri));
  // SpiffWorkflow's files are often begun in Camunda's modeler, and keep the platform that it noted.
  if (/spiff/i.test(exporter) || declared.includes('spiff')) return 'spiff';
  if (/jbpm|drools/i.test(exporter)) return 'drools';
  return savedFor(root) ?? engineNames.find((engine) => declared.includes(engine));
}

/** The namespace that a prefix stands for at an element. */
export function namespaceAt(element: Element | undefined, prefix: string): string {
  if (element === undefined) return '';
  return element.$attrs?.[`xmlns:${prefix}`] ?? namespaceAt(element.$parent, prefix);
}
