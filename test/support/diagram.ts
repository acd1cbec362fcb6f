import { createParley, type ParleyOptions } from 'parley-bpmn';
import { onTestFinished } from 'vitest';
import { scratch } from './scratch.ts';

/** A BPMN file around these root elements. The prefix `h` is the harness namespace. */
export const definitions = (...roots: string[]) =>
  `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:h="https://litlfred.github.io/bootstrap/v0/processes/ns#" id="defs" targetNamespace="urn:test">
${roots.join('\n')}
</definitions>`;

export const process = (id: string, ...body: string[]) =>
  `<process id="${id}">\n${body.join('\n')}\n</process>`;

/** Plain elements: `nodes('task', 'a b')`. */
export const nodes = (tag: string, ids: string) =>
  ids
    .split(' ')
    .map((id) => `<${tag} id="${id}"/>`)
    .join('\n');

/** One flow, with the id `from_to`. */
export const flow = (from: string, to: string, { name = '', when = '' } = {}) =>
  `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}"${name && ` name="${name}"`}>${
    when && `<conditionExpression xsi:type="tFormalExpression"><![CDATA[${when}]]></conditionExpression>`
  }</sequenceFlow>`;

/** Chains of flows: `flows('s>a>e', 'a>b')`. */
export const flows = (...chains: string[]) =>
  chains
    .flatMap((chain) =>
      chain.split('>').flatMap((id, index, ids) => (index ? [flow(ids[index - 1]!, id)] : [])),
    )
    .join('\n');

/** A Parley that is closed when the test ends. */
export async function parleyWith(options: ParleyOptions = {}) {
  const parley = await createParley(options);
  onTestFinished(() => parley.close());
  return parley;
}

/** The same, with one diagram loaded. */
export const parleyOn = (xml: string, options: ParleyOptions = {}) =>
  parleyWith({ diagrams: [scratch({ 'test.bpmn': xml })], ...options });
