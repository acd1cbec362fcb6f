// An element of a BPMN file, as moddle gives it.
import { singleSpaced } from '../values/wording.ts';

type Texts = Partial<
  Record<
    | 'id'
    | 'name'
    | 'text'
    | 'body'
    | '$body'
    | 'language'
    | 'exporter'
    | 'expressionLanguage'
    | 'calledElement'
    | 'errorCode'
    | 'escalationCode'
    | 'ordering',
    string
  >
>;
type Flags = Partial<
  Record<
    | 'cancelActivity'
    | 'cancelRemainingInstances'
    | 'isInterrupting'
    | 'triggeredByEvent'
    | 'isForCompensation'
    | 'isSequential'
    | 'testBefore'
    | 'parallelMultiple'
    | 'waitForCompletion',
    boolean
  >
>;
type Numbers = Partial<Record<'loopMaximum' | 'startQuantity' | 'completionQuantity', number>>;
type Child =
  | '$parent'
  | 'extensionElements'
  | 'default'
  | 'sourceRef'
  | 'targetRef'
  | 'attachedToRef'
  | 'messageRef'
  | 'signalRef'
  | 'errorRef'
  | 'escalationRef'
  | 'activityRef'
  | 'processRef'
  | 'partitionElementRef'
  | 'conditionExpression'
  | 'condition'
  | 'timeDuration'
  | 'timeDate'
  | 'timeCycle'
  | 'loopCharacteristics'
  | 'loopCondition'
  | 'loopCardinality'
  | 'completionCondition'
  | 'loopDataInputRef'
  | 'loopDataOutputRef'
  | 'inputDataItem'
  | 'outputDataItem'
  | 'ioSpecification'
  | 'dataObjectRef'
  | 'transformation'
  | 'from'
  | 'to'
  | 'childLaneSet'
  | 'resourceRef'
  | 'resourceAssignmentExpression'
  | 'expression'
  | 'target';
type Children =
  | 'rootElements'
  | 'flowElements'
  | 'artifacts'
  | 'laneSets'
  | 'lanes'
  | 'resources'
  | 'flowNodeRef'
  | 'documentation'
  | 'values'
  | '$children'
  | 'properties'
  | 'dataInputs'
  | 'dataInputAssociations'
  | 'dataOutputAssociations'
  | 'assignment'
  | 'eventDefinitions'
  | 'eventDefinitionRef'
  | 'messageFlows';

/** The part of moddle's elements that Parley reads. */
export interface Element
  extends Texts, Flags, Numbers, Partial<Record<Child, Element>>, Partial<Record<Children, Element[]>> {
  readonly $type: string;
  readonly $attrs?: Readonly<Record<string, string>>;
  readonly $descriptor: {
    readonly ns: { readonly localName: string; readonly uri?: string };
    readonly properties?: readonly {
      readonly name: string;
      readonly isAttr?: boolean;
      readonly isReference?: boolean;
    }[];
  };
  $instanceOf(type: string): boolean;
}

/** `userTask` for a `bpmn:UserTask`. */
export function tagOf(element: Element): string {
  return element.$descriptor.ns.localName.replace(/^./, (first) => first.toLowerCase());
}

export function isChoreography(element: Element): boolean {
  return element.$instanceOf('bpmn:Choreography') || element.$instanceOf('bpmn:ChoreographyActivity');
}

export function nameOf(element: Element | undefined): string | undefined {
  return tidy(element?.name);
}

/** A name on one line. None if it is blank. */
export function tidy(name = ''): string | undefined {
  return singleSpaced(name) || undefined;
}

export function documentationOf(element: Element): string | undefined {
  return (
    (element.documentation ?? [])
      .map(({ text = '' }) => text.trim())
      .join('\n\n')
      .trim() || undefined
  );
}
