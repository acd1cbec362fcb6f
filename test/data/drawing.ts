import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';

const quoted = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;');

export const extensions = (...inner: string[]) =>
  `<extensionElements xmlns:zeebe="http://camunda.org/schema/zeebe/1.0">${inner.join('')}</extensionElements>`;

export const zeebe = (name: string, attributes: Record<string, string>) =>
  `<zeebe:${name} ${Object.entries(attributes)
    .map(([key, value]) => `${key}="${quoted(value)}"`)
    .join(' ')}/>`;

/** Sources by their targets. */
type Sources = Record<string, string>;

export function ioMapping(inputs: Sources, outputs: Sources = {}) {
  const list = (kind: string, sources: Sources) =>
    Object.entries(sources)
      .map(([target, source]) => zeebe(kind, { source, target }))
      .join('');
  return `<zeebe:ioMapping>${list('input', inputs)}${list('output', outputs)}</zeebe:ioMapping>`;
}

export const io = (inputs: Sources, outputs?: Sources) => extensions(ioMapping(inputs, outputs));

/** `head` is a tag, an id and any attributes. */
export function node(head: string, ...inner: string[]) {
  const [tag, id, ...attributes] = head.split(' ');
  return `<${tag} id="${id}" ${attributes.join(' ')}>${inner.join('\n')}</${tag}>`;
}

export const script = (id: string, resultVariable: string, expression: string, ...more: string[]) =>
  node(`scriptTask ${id}`, extensions(zeebe('script', { expression, resultVariable })), ...more);

export const forEach = (attributes: Record<string, string>, { sequential = false, until = '' } = {}) =>
  `<multiInstanceLoopCharacteristics isSequential="${sequential}">${extensions(zeebe('loopCharacteristics', attributes))}${
    until && `<completionCondition>${until}</completionCondition>`
  }</multiInstanceLoopCharacteristics>`;

/** After `from`, a gateway leads to the end `Yes` if the condition holds, and to `No` otherwise. */
export const yesIf = (from: string, when: string) =>
  [
    '<exclusiveGateway id="G" default="G_No"/>',
    nodes('endEvent', 'Yes No'),
    flows(`${from}>G>No`),
    flow('G', 'Yes', { when }),
  ].join('\n');

export const message = '<messageEventDefinition messageRef="M"/>';

/** The process `P`, which starts at `S`, beside other root elements. */
export const drawn = (body: string[], ...roots: string[]) =>
  definitions(process('P', nodes('startEvent', 'S'), ...body), '<message id="M" name="claim"/>', ...roots);

/** A process whose one step is the task `${id}_Work`. */
export const callee = (id: string) =>
  process(
    id,
    nodes('startEvent', `${id}_S`),
    nodes('task', `${id}_Work`),
    nodes('endEvent', `${id}_E`),
    flows(`${id}_S>${id}_Work>${id}_E`),
  );
