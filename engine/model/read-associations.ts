import { show } from '../values/wording.ts';
import { isStore, isVariable, variableOf } from './data-objects.ts';
import type { Element } from './element.ts';
import type { Mapping, Mappings, Source } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { feelAfterEquals, languageOf, pathIn, plainNameIn, readExpression } from './read-expression.ts';

// Most data associations are drawn only to show what a step reads or writes. Those that say too little to move a
// value, such as an arrow to a data store, give no mapping.

export function readAssociations(element: Element, parsed: ParsedFile): Mappings {
  const { loopDataInputRef, loopDataOutputRef } = element.loopCharacteristics ?? {};
  // These fill and empty the collections of a multi-instance activity, and not any one instance.
  const isForLoop = ({ sourceRef, targetRef }: Element): boolean =>
    (loopDataInputRef !== undefined && targetRef === loopDataInputRef) ||
    (loopDataOutputRef !== undefined && [sourceRef].flat().includes(loopDataOutputRef));
  const read = (associations: readonly Element[] = []): Mapping[] =>
    associations.filter((each) => !isForLoop(each)).flatMap((each) => mappingsOf(each, parsed));
  return { inputs: read(element.dataInputAssociations), outputs: read(element.dataOutputAssociations) };
}

/** FEEL for a loop's items. `reference` may be a data input of the activity, which an association fills. */
export function inputCollectionOf(activity: Element, reference: Element, parsed: ParsedFile): string {
  const filling = activity.dataInputAssociations?.find(({ targetRef }) => targetRef === reference);
  const [{ source } = { source: undefined }] = filling ? mappingsOf(filling, parsed) : [];
  if (source?.type === 'feel') return source.expression.text;
  return source?.type === 'copy' ? source.name : variableOf(reference, parsed);
}

/** The variable for a loop's output. `reference` may be a data output, which an association leads on from. */
export function outputCollectionNamed(activity: Element, reference: Element, parsed: ParsedFile): string {
  const emptying = activity.dataOutputAssociations?.find((each) => sourcesOf(each).includes(reference));
  if (emptying?.transformation?.body?.trim())
    parsed.remark(
      activity,
      'the transformation of its output collection is ignored. Put it on a later step.',
    );
  const target = emptying?.targetRef;
  return variableOf(target && !isStore(target) ? target : reference, parsed);
}

// moddle gives a list for an association, and one element for a flow.
const sourcesOf = ({ sourceRef }: Element): Element[] => [sourceRef ?? []].flat();

function mappingsOf(association: Element, parsed: ParsedFile): Mapping[] {
  const { targetRef, transformation, assignment = [] } = association;
  if (targetRef && isStore(targetRef)) return [];
  const [from] = sourcesOf(association).filter((item) => !isStore(item));
  // bpmn-js draws an arrow into a step as one to a property with this name.
  const isUnnamed = targetRef === undefined || targetRef.name === '__targetRef_placeholder';
  const into = isUnnamed ? from : targetRef;
  const name = into && variableOf(into, parsed);
  const skip = (what: string, text: string): [] => {
    const problem = `the ${what} ${show(text)} of its data association cannot be read, and is ignored.`;
    parsed.remark(association.$parent!, `${problem} Write it in FEEL, or map the data in a handler.`);
    return [];
  };

  const expression = readExpression(transformation, parsed);
  if (expression) {
    const source = expression.isFeel ? ({ type: 'feel', expression } as const) : copyIn(expression.text);
    if (source === undefined || name === undefined) return skip('transformation', expression.text);
    return [{ source, target: [name], isAssociation: true }];
  }
  const written = assignment.filter((each) => each.from?.body?.trim());
  if (written.length > 0) {
    return written.flatMap((each) => {
      const source = assignedFrom(each.from!, association, parsed);
      const target = assignedTo(each.to?.body?.trim() ?? '', association, name, parsed);
      if (source === undefined) return skip('"from"', each.from!.body!.trim());
      return target ? [{ source, target, isAssociation: true }] : skip('"to"', each.to?.body?.trim() ?? '');
    });
  }
  const lost = parsed.unresolved(association, 'sourceRef') ?? parsed.unresolved(association, 'targetRef');
  if (lost !== undefined) {
    const problem = `its data association names ${show(lost)}, which is no element of this file, and is ignored.`;
    parsed.remark(association.$parent!, `${problem} Declare it as a data object or a property.`);
    return [];
  }
  if (from === undefined || name === undefined) return [];
  return [{ source: { type: 'copy', name: variableOf(from, parsed) }, target: [name], isAssociation: true }];
}

function copyIn(template: string): Source | undefined {
  const name = plainNameIn(template);
  return name === undefined ? undefined : { type: 'feel', expression: { text: name, isFeel: true } };
}

/** A variable or a function call, as XPath writes them. */
const xpath = /^\$[a-z_]|^[\w:]+\(.*\)/i;
const numberOrBoolean = /^(?:-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?|true|false)$/;
/** A path such as `order.id`, an operator between spaces, an index, a list or a context. */
const looksComputed =
  /^[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)+$|\s(?:[-+*/]|[<>!]?=|[<>])\s|\w\[|^[[{]/u;

/**
 * Modelers use `from` both for an expression and for a constant such as `ci-health`, which as FEEL would be a
 * subtraction. So it is FEEL only if something says so.
 */
function assignedFrom(from: Element, association: Element, parsed: ParsedFile): Source | undefined {
  const text = from.body!.trim();
  const marked = feelAfterEquals(text);
  if (marked) return { type: 'feel', expression: marked };
  if (/[$#]\{/.test(text)) return copyIn(text);
  const sources = sourcesOf(association).filter((item) => !isStore(item));
  const named = sources.find((item) => text === parsed.idOf(item) || text === variableOf(item, parsed));
  if (named) return { type: 'copy', name: variableOf(named, parsed) };
  const language = languageOf(from, parsed);
  // In jBPM, whatever is not in `#{…}` is text.
  const isText = parsed.engine === 'drools';
  const readsData = sources.length > 0 || (!isText && isVariable(/^[^\s.[]*/.exec(text)![0], parsed));
  const isLiteral = /^"[^"]*"$/.test(text) || (!isText && numberOrBoolean.test(text));
  const isFeel = language ? /feel/i.test(language) : readsData || isLiteral;
  if (isFeel) return { type: 'feel', expression: { text, isFeel } };
  // A file may name XPath as its language, and still have only constants here.
  const isCode = readsData || xpath.test(text) || (from.language ?? from.$attrs?.language);
  if (isCode) return undefined;
  if (!isText && looksComputed.test(text)) {
    const problem = `the "from" ${show(text)} of its data association is taken as text.`;
    parsed.remark(association.$parent!, `${problem} Put "=" before FEEL, and before a text in quotes.`);
  }
  return { type: 'literal', value: text };
}

/** `to` names the association's target, by its id or its name, or a property inside that. */
function assignedTo(
  to: string,
  { targetRef, $parent: step }: Element,
  name: string | undefined,
  parsed: ParsedFile,
): Mapping['target'] | undefined {
  if (name !== undefined && (to === '' || to === name || to === parsed.idOf(targetRef))) return [name];
  const path = /[$#/()[\]{}]/.test(to) ? undefined : pathIn(to);
  if (path === undefined) return undefined;
  const [first, ...rest] = path;
  const items = [targetRef ?? [], step?.ioSpecification?.dataInputs ?? []].flat();
  const item = items.find((each) => parsed.idOf(each) === first);
  return item ? [variableOf(item, parsed), ...rest] : path;
}
