import { BpmnModdle } from 'bpmn-moddle';

/** The little of moddle's tree that is read or changed here. */
interface Element {
  readonly id?: string;
  readonly $type: string;
  readonly $parent?: Element;
  readonly flowElements?: readonly Element[];
  readonly sourceRef?: Element;
  readonly targetRef?: Element;
  incoming?: Element[];
  outgoing?: Element[];
}

interface Definitions {
  rootElements: Element[];
  diagrams?: { readonly plane?: { readonly planeElement?: readonly { readonly bpmnElement?: Element }[] } }[];
}

/**
 * The file with a diagram of this process first: the one that was drawn, or else a computed one.
 * Nothing, if the process defeats the layouter.
 */
export async function withLayout(xml: string, processId: string): Promise<string | undefined> {
  const moddle = new BpmnModdle();
  const definitions = (await moddle.fromXML(xml, { lax: true })).rootElement as Definitions;
  const process = definitions.rootElements.find(({ id }) => id === processId)!;
  const { diagrams = [] } = definitions;
  const drawn = diagrams.find(({ plane }) =>
    plane?.planeElement?.some(({ bpmnElement }) => bpmnElement?.$parent === process),
  );
  if (drawn && drawn === diagrams[0]) return xml;
  if (drawn) {
    definitions.diagrams = [drawn, ...diagrams.filter((each) => each !== drawn)];
    return (await moddle.toXML(definitions)).xml;
  }
  // The layouter takes the first process, and finds flows only through `incoming` and `outgoing`.
  const others = definitions.rootElements.filter(({ $type }) => !/:(Process|Collaboration)$/.test($type));
  definitions.rootElements = [process, ...others];
  definitions.diagrams = [];
  listFlows(process);
  const { layoutProcess } = await import('bpmn-auto-layout');
  return layoutProcess((await moddle.toXML(definitions)).xml).catch(() => undefined);
}

function listFlows({ flowElements = [] }: Element): void {
  for (const element of flowElements) {
    element.incoming = [];
    element.outgoing = [];
    listFlows(element);
  }
  for (const flow of flowElements) {
    flow.sourceRef?.outgoing?.push(flow);
    flow.targetRef?.incoming?.push(flow);
  }
}
