import { BpmnModdle } from 'bpmn-moddle';
import { deserialize, map, TypeResolver } from 'moddle-context-serializer';
import { StepBehaviour, type Adapter } from './step-behaviour.ts';
import { stock, type Context, type Element, type ElementDefinition, type SourceContext } from './stock.ts';

type Mapped = Readonly<Record<'processes' | 'activities' | 'sequenceFlows', ElementDefinition[]>> & {
  readonly definition: object;
};

/** A flow that is not taken carries nothing. By itself the engine sends a discard, which spreads round the loops. */
class SequenceFlow extends stock.SequenceFlow {
  override discard(): void {}
}

/**
 * Reads the discussion's file as bpmn-engine does, and gives a function that makes a source of it. A source's
 * process is built by `Process`. Conditions, mappings and scripts are left out, as those are Parley's to evaluate.
 */
export async function discussionSource(adapter: Adapter): Promise<(Process: unknown) => SourceContext> {
  const { definitions, processes } = adapter.deployment;
  const { id, file, nodes, flows } = processes[0]!;
  const parsed = await new BpmnModdle().fromXML(definitions.sources.get(file)!.text);
  const mapped = map(parsed as never, undefined as never) as unknown as Mapped;
  const described = (element: ElementDefinition): ElementDefinition => {
    const { documentation, extensionElements } = element.behaviour;
    return { ...element, behaviour: { documentation, extensionElements } };
  };

  const Behaviour = StepBehaviour.bind(undefined, adapter);
  function Step(definition: ElementDefinition, context: Context): Element {
    return new stock.Activity(Behaviour, definition, context);
  }

  return (Process) => {
    const process = mapped.processes.find((each) => each.id === id)!;
    const activities = mapped.activities.filter((each) => nodes.has(each.id)).map(described);
    const elements = {
      definition: { ...mapped.definition },
      processes: [{ ...process, behaviour: { lanes: process.behaviour.lanes, isExecutable: true } }],
      activities,
      sequenceFlows: mapped.sequenceFlows.filter((each) => flows.has(each.id)).map(described),
      associations: [],
      dataObjects: [],
      messageFlows: [],
    };
    const resolver = TypeResolver({ ...stock, Process, SequenceFlow } as never, (types) => {
      Object.assign(types, Object.fromEntries(activities.map(({ type }) => [type, Step])));
    });
    return deserialize(elements as never, resolver) as unknown as SourceContext;
  };
}
