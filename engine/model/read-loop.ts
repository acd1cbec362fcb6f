import type { Expression, Loop } from './model.ts';
import { nameOf, type Element, type ParsedFile } from './parsed-file.ts';
import { readExpression } from './read-expression.ts';
import { camundaAttribute, zeebeExtension } from './read-extensions.ts';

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
    inputCollection ??
    camundaAttribute(loop, 'collection') ??
    nameOf(loop.loopDataInputRef) ??
    parsed.idOf(loop.loopDataInputRef);
  return {
    type: 'multi',
    sequential: loop.isSequential === true,
    items: collection === undefined ? readExpression(loop.loopCardinality, parsed) : collectionIn(collection),
    itemName: inputElement ?? camundaAttribute(loop, 'elementVariable') ?? nameOf(loop.inputDataItem),
    completion: readExpression(loop.completionCondition, parsed),
  };
}

/** `${name}` only names a variable, in any language; more than that is another engine's to evaluate. */
function collectionIn(text: string): Expression {
  const plain = text.trim().replace(/^=\s*|^[$#]\{\s*([\w.]+)\s*\}$/, '$1');
  return { text: plain, isFeel: !/^[$#]\{/.test(plain) };
}
