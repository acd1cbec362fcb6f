import { variableOf } from './data-objects.ts';
import { savedFor } from './drawn-for.ts';
import { nameOf, type Element } from './element.ts';
import type { Expression, Loop, OutputCollection } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { inputCollectionOf, outputCollectionNamed } from './read-associations.ts';
import { plainNameIn, readExpression } from './read-expression.ts';
import { camundaAttribute, zeebeChildren, zeebeExtension } from './read-extensions.ts';
import { zeebeOutputCollection } from './read-mappings.ts';

export function readLoop(activity: Element, parsed: ParsedFile): Loop | undefined {
  const loop = activity.loopCharacteristics;
  if (loop === undefined) return undefined;
  if (loop.$type === 'bpmn:StandardLoopCharacteristics') {
    // Bizagi writes 0 for a maximum that was left blank, so 0 means no maximum.
    if (loop.loopMaximum === 0) parsed.remark(activity, 'loopMaximum="0" is taken to mean no maximum.');
    const maximum = loop.loopMaximum === 0 ? undefined : loop.loopMaximum;
    if (maximum !== undefined && !(maximum >= 0))
      parsed.fault(activity, 'expected loopMaximum to be a whole number.');
    const condition = readExpression(loop.loopCondition, parsed);
    return { type: 'standard', condition, testBefore: loop.testBefore === true, maximum };
  }
  const { inputCollection, inputElement } = zeebeExtension(loop, 'loopCharacteristics');
  const collection =
    inputCollection ?? camundaAttribute(loop, 'collection') ?? standardCollection(activity, loop, parsed);
  const { mapsData } = parsed.rules;
  const isCamundas =
    (inputCollection !== undefined && savedFor(parsed.root) === 'zeebe') || movesDataAsCamunda(activity);
  return {
    type: 'multi',
    sequential: loop.isSequential === true,
    items: collection === undefined ? readExpression(loop.loopCardinality, parsed) : collectionIn(collection),
    itemName:
      inputElement ?? camundaAttribute(loop, 'elementVariable') ?? itemVariable(loop.inputDataItem, parsed),
    completion: readExpression(loop.completionCondition, parsed),
    output: mapsData ? readOutputCollection(activity, loop, parsed) : undefined,
    sharesData: mapsData && isCamundas,
  };
}

function standardCollection(activity: Element, loop: Element, parsed: ParsedFile): string | undefined {
  const reference = loop.loopDataInputRef;
  if (!parsed.rules.mapsData) return nameOf(reference) ?? parsed.idOf(reference);
  if (reference) return inputCollectionOf(activity, reference, parsed);
  return loop.loopCardinality?.body?.trim() ? undefined : parsed.unresolved(loop, 'loopDataInputRef');
}

/** The variable for an instance's input or output item. */
function itemVariable(item: Element | undefined, parsed: ParsedFile): string | undefined {
  return parsed.rules.mapsData && item ? variableOf(item, parsed) || undefined : nameOf(item);
}

function collectionIn(text: string): Expression {
  const plain = plainNameIn(text) ?? text.trim().replace(/^=\s*/, '');
  return { text: plain, isFeel: !/^[$#]\{/.test(plain) };
}

/** FEEL that only reads a variable, or a property of it. */
const plainRead = /^\s*=\s*(?!(?:true|false|null)\b)([\p{L}_][\p{L}\p{N}_]*)(\.[\p{L}\p{N}_]+)*\s*$/u;

function readOutputCollection(
  activity: Element,
  loop: Element,
  parsed: ParsedFile,
): OutputCollection | undefined {
  const settings = zeebeExtension(loop, 'loopCharacteristics');
  const output = zeebeOutputCollection(settings);
  if (output) return { ...output, variable: plainRead.exec(settings.outputElement ?? '')?.[1] };
  const reference = loop.loopDataOutputRef;
  const name = reference
    ? outputCollectionNamed(activity, reference, parsed)
    : parsed.unresolved(loop, 'loopDataOutputRef');
  if (name === undefined) return undefined;
  const variable = itemVariable(loop.outputDataItem, parsed);
  return {
    name,
    element: variable === undefined ? undefined : { type: 'copy', name: variable },
    variable,
  };
}

/** Whether an activity, or a step inside it, has one of Camunda's settings that count on its variable scopes. */
function movesDataAsCamunda(element: Element): boolean {
  const loop = element.loopCharacteristics;
  return (
    (loop !== undefined && Boolean(zeebeExtension(loop, 'loopCharacteristics').outputCollection)) ||
    ['input', 'output'].some((kind) => zeebeChildren(element, 'ioMapping', kind).length > 0) ||
    zeebeExtension(element, 'script').expression !== undefined ||
    zeebeExtension(element, 'calledElement').propagateAllChildVariables === 'true' ||
    (element.flowElements ?? []).some(movesDataAsCamunda)
  );
}
