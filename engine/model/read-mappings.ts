import { show } from '../values/wording.ts';
import type { Element } from './element.ts';
import type { CallSettings, Mapping, Mappings, OutputCollection, Script, Source } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { readAssociations } from './read-associations.ts';
import { asFeel, feelAfterEquals, pathIn } from './read-expression.ts';
import { zeebeChildren, zeebeExtension, type Attributes } from './read-extensions.ts';
import { booleanIn, withoutPrefix } from './xml-tags.ts';

/** An element's standard data associations, followed by Camunda's mappings. */
export function readMappings(element: Element, parsed: ParsedFile): Mappings | undefined {
  if (!parsed.rules.mapsData) return undefined;
  const associations = readAssociations(element, parsed);
  const inputs = [...associations.inputs, ...zeebeMappings(element, 'input', parsed)];
  const outputs = [...associations.outputs, ...zeebeMappings(element, 'output', parsed)];
  if (inputs.length + outputs.length === 0) return undefined;
  if (element.$instanceOf('bpmn:Gateway')) {
    parsed.remark(element, 'the mappings of a gateway are ignored. Put them on the step before it.');
    return undefined;
  }
  if (inputs.length === 0 || !/:(Start|Boundary)Event$/.test(element.$type)) return { inputs, outputs };
  parsed.remark(element, 'the input mappings of a start or boundary event are ignored. Use output mappings.');
  return outputs.length === 0 ? undefined : { inputs: [], outputs };
}

function zeebeMappings(element: Element, kind: 'input' | 'output', parsed: ParsedFile): Mapping[] {
  return zeebeChildren(element, 'ioMapping', kind).flatMap(({ source, target = '' }) => {
    const path = pathIn(target);
    if (path) return [{ source: zeebeSource(source), target: path, isAssociation: false }];
    const expected = `expected the target of each ${kind} mapping to be a name such as "total" or "order.total"`;
    parsed.fault(element, `${expected}, but found ${show(target)}.`);
    return [];
  });
}

/** FEEL after `=`. Any other text stands for itself, and none for null. */
function zeebeSource(text = ''): Source {
  const expression = feelAfterEquals(text);
  return expression ? { type: 'feel', expression } : { type: 'literal', value: text === '' ? null : text };
}

/** Of a multi-instance activity or an ad-hoc sub-process. */
export function zeebeOutputCollection({
  outputCollection = '',
  outputElement = '',
}: Attributes): OutputCollection | undefined {
  const name = outputCollection.trim();
  const element = outputElement.trim() ? zeebeSource(outputElement) : undefined;
  return name === '' ? undefined : { name, element, variable: undefined };
}

export function readScript(element: Element, parsed: ParsedFile): Script | undefined {
  if (!parsed.rules.mapsData || element.$type !== 'bpmn:ScriptTask') return undefined;
  const { expression, resultVariable } = zeebeExtension(element, 'script');
  if (!expression?.trim()) return undefined;
  return {
    expression: asFeel(expression),
    resultVariable: resultVariable?.trim() || parsed.idOf(element),
  };
}

/** The id of the process that a call activity names, or else its settings say how to find that. */
export function readCall(
  element: Element,
  parsed: ParsedFile,
): { readonly callee: string | undefined; readonly call: CallSettings | undefined } {
  const { processId, propagateAllParentVariables, propagateAllChildVariables } = zeebeExtension(
    element,
    'calledElement',
  );
  const named = element.calledElement ?? processId ?? '';
  const id = withoutPrefix(named.trim());
  if (!parsed.rules.mapsData) return { callee: id, call: undefined };
  const isOn = (name: string, value: string | undefined, unsaid: boolean): boolean => {
    if (value === undefined) return unsaid;
    const flag = booleanIn(value);
    if (flag === undefined)
      parsed.fault(element, `expected ${name} to be "true" or "false", but found ${show(value)}.`);
    return flag ?? unsaid;
  };
  const callee = feelAfterEquals(named);
  const call = {
    callee,
    passesAllData: isOn('propagateAllParentVariables', propagateAllParentVariables, true),
    // On by default in Camunda, and so only for a call that is drawn in Camunda's way.
    returnsAllData: isOn('propagateAllChildVariables', propagateAllChildVariables, processId !== undefined),
  };
  return { callee: callee ? undefined : id, call };
}
