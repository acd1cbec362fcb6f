import type { ProcessTrace } from '../../api/parley.ts';
import { todaysRules } from '../../journal/formats.ts';
import { readDiagram } from '../../model/read-diagram.ts';
import { scanXml } from '../../model/xml-scan.ts';
import { BoundedMap } from '../../values/collections.ts';
import { withLayout } from './layout.ts';
import type { Part, Picture } from './views.ts';

type Drawing = Omit<Picture, 'parts'> & { readonly parts: readonly Omit<Part, 'passed'>[] };

/** A run page asks again at each move, and a layout is slow to compute. */
const drawings = new BoundedMap<string, Promise<Drawing>>(50);

export async function pictureOf(trace: ProcessTrace): Promise<Picture> {
  const key = `${trace.process}\n${trace.xml}`;
  if (!drawings.has(key)) drawings.set(key, draw(trace));
  const drawing = await drawings.get(key)!;
  const [reached, unfinished] = [new Set([...trace.elements, ...trace.flows]), new Set(trace.unfinished)];
  const parts = drawing.parts.map((part): Part =>
    unfinished.has(part.id)
      ? { ...part, passed: false, reached: true }
      : { ...part, passed: reached.has(part.id) },
  );
  return { ...drawing, parts };
}

async function draw({ process, name, xml }: ProcessTrace): Promise<Drawing> {
  const scanned = scanXml(xml, process);
  const drawnIds = new Map(
    [...scanned.xml.matchAll(/\sid="([^"]+)"/g)].map(([, id]) => [scanned.idOf(id!), id!]),
  );
  const { nodes, flows } = (await readDiagram(xml, process, todaysRules)).processes.find(
    ({ id }) => id === process,
  )!;
  const parts = [
    ...[...nodes.values()].map((node) => ({
      id: node.id,
      kind: 'step' as const,
      name: node.name,
      callee: node.callee,
      // The start of an event sub-process waits before that has begun.
      within: (node.type === 'start' && node.parent?.isEventSubProcess ? node.parent : node).parent?.id,
    })),
    ...[...flows.values()].map((flow) => ({
      id: flow.id,
      kind: 'flow' as const,
      name: flow.name || flow.target.name,
      from: flow.source.name,
    })),
  ];
  return {
    process,
    name,
    xml: await withLayout(scanned.xml, drawnIds.get(process)!),
    parts: parts.flatMap((part) =>
      drawnIds.has(part.id) ? { ...part, drawnAs: drawnIds.get(part.id)! } : [],
    ),
  };
}
