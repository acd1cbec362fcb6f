import { createRequire } from 'node:module';
import { todaysRules } from '../../../journal/formats.ts';
import type { Element } from '../../../model/element.ts';
import type { Flow, Node, Process } from '../../../model/model.ts';
import { ParsedFile } from '../../../model/parsed-file.ts';
import { choosesFlows } from '../../../model/traits.ts';
import { memoized } from '../../../values/collections.ts';
import { flood } from '../../../values/flood.ts';
import type { Rule, Severity } from '../analysis/rule.ts';

type Part = Process | Node | Flow;

interface Adopted {
  readonly severity: Severity;
  /** What it means for a run. */
  readonly effect: string;
  /** False for a part at which the rule's report is only about style, and is left out. */
  readonly applies?: (part: Part) => boolean;
}

// An empty sub-process is a step whose detail was not drawn.
const hasBody = (part: Part): boolean => 'nodes' in part || ('body' in part && part.body !== undefined);

/** The rules that bear on what a run does, and that loading or a rule of ours does not cover. */
export const adopted: Readonly<Record<string, Adopted>> = {
  'conditional-flows': {
    severity: 'note',
    effect: 'It is taken when no condition holds, or always if it does not leave an exclusive gateway.',
    applies: (part) => 'source' in part && hasConditions(part.source),
  },
  'end-event-required': { severity: 'warning', effect: 'Draw one for each outcome.', applies: hasBody },
  'event-based-gateway': {
    severity: 'warning',
    effect: 'Draw what else can happen, or remove the gateway.',
    applies: (part) => 'outgoing' in part,
  },
  'no-duplicate-sequence-flows': {
    severity: 'warning',
    effect: 'Its target runs once for each flow.',
    applies: (part) => 'source' in part && !choosesFlows(part.source),
  },
  'no-implicit-end': {
    severity: 'warning',
    effect: 'A token stops here without reaching an end event. Draw a flow onward.',
    applies: (part) => 'event' in part && !(part.type === 'boundary' && part.event?.type === 'compensate'),
  },
  'no-implicit-split': { severity: 'note', effect: 'All of its flows are taken at once.' },
  'single-blank-start-event': { severity: 'note', effect: 'Starting it needs startAt.' },
  'start-event-required': {
    severity: 'note',
    effect: 'Every step that nothing leads to begins at once.',
    applies: hasBody,
  },
};

const hasConditions = memoized(({ outgoing }: Node) => outgoing.some(({ condition }) => condition));

const require = createRequire(import.meta.url);

export const bpmnlint: Rule = async ({ diagram, report }) => {
  const parsed = await ParsedFile.parse(diagram.xml, diagram.file, todaysRules);
  listFlowsOnNodes(parsed.root);
  const parts = new Map<string, Part>();
  for (const process of diagram.processes) {
    for (const part of [process, ...process.nodes.values(), ...process.flows.values()])
      parts.set(part.id, part);
  }
  // Not imported: it requires an ES module that feelin imports, which Node 22.12 takes for a cycle.
  const { Linter } = require('bpmnlint') as typeof import('bpmnlint');
  // A linter's rules remember what they have seen, so each file gets its own.
  const linter = new Linter({
    config: { rules: Object.fromEntries(Object.keys(adopted).map((name) => [name, 'error'])) },
    resolver: { resolveRule: (_: string, name: string): unknown => require(`bpmnlint/rules/${name}.js`) },
  });
  for (const [name, reports] of Object.entries(await linter.lint(parsed.root))) {
    const { severity, effect, applies } = adopted[name]!;
    for (const { id, message } of reports) {
      const part = parts.get(parsed.idOf({ id } as Element));
      if (part && applies?.(part) !== false) report(part, severity, `${message}. ${effect}`, name);
    }
  }
};

/** bpmnlint reads `incoming` and `outgoing`, which files may leave out. The flows are the truth. */
function listFlowsOnNodes(root: Element): void {
  const elements = flood(root.rootElements ?? [], ({ flowElements = [] }) => flowElements);
  const lists = new Map<Element | undefined, { incoming: Element[]; outgoing: Element[] }>(
    elements.map((element) => [element, { incoming: [], outgoing: [] }]),
  );
  for (const flow of elements.filter(({ $type }) => $type === 'bpmn:SequenceFlow')) {
    lists.get(flow.sourceRef)?.outgoing.push(flow);
    lists.get(flow.targetRef)?.incoming.push(flow);
  }
  for (const element of elements) Object.assign(element, lists.get(element));
}
