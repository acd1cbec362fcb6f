import { foldName, listOf, show } from '../values/wording.ts';
import type { Element } from './element.ts';
import type { ParsedFile } from './parsed-file.ts';
import { attributesOf, extensions, harness } from './read-extensions.ts';

const knownAttributes: ReadonlyMap<string, readonly string[]> = new Map([
  ['skill', ['ref']],
  ['role', ['ref', 'variable']],
  ['decision', ['ref']],
  ['precondition', ['id', 'kind', 'text', 'before', 'check', 'ref']],
  ['bean', ['op', 'ref', 'id', 'bean', 'store']],
  ['policy', ['enforcement', 'relaxable', 'workPlan']],
  ['fulfilment', ['kinds', 'reason']],
  ['adjudication', ['codes', 'code', 'list', 'accepts', 'defers']],
  ['judgement', ['reason']],
]);

/** By extension and attribute. */
const knownValues: ReadonlyMap<string, readonly string[]> = new Map([
  ['bean op', ['claim', 'note', 'resolve', 'archive']],
  ['policy enforcement', ['strict', 'advisory']],
  ['policy relaxable', ['true', 'false']],
]);

/** Says which of the harness's extensions on this element will have no effect, where a reader might expect one. */
export function remarkOnExtensions(element: Element, parsed: ParsedFile): void {
  for (const extension of extensions(element, harness)) {
    const name = extension.$descriptor.ns.localName;
    const near = knownAttributes.has(name) ? '' : parsed.didYouMean(name, () => knownAttributes.keys());
    if (near) parsed.remark(element, `the extension ${show(name)} is unknown, and ignored.${near}`);
    for (const problem of attributeProblems(element, extension, parsed)) parsed.remark(element, problem);
  }
}

function* attributeProblems(element: Element, extension: Element, parsed: ParsedFile): Generator<string> {
  const name = extension.$descriptor.ns.localName;
  const known = knownAttributes.get(name);
  if (known === undefined) return;
  for (const [key, value] of Object.entries(attributesOf(extension))) {
    const values = knownValues.get(`${name} ${key}`);
    const misplaced = name === 'adjudication' ? whyMisplaced(element, key) : undefined;
    if (!known.includes(key)) {
      yield `the attribute ${show(key)} of ${name} is unknown, and ignored.${parsed.didYouMean(key, () => known)}`;
    } else if (values && !values.includes(foldName(value))) {
      yield `expected the ${key} of ${name} to be ${listOf(values)}, but found ${show(value)}.${parsed.didYouMean(value, () => values)}`;
    } else if (misplaced) {
      yield misplaced;
    }
  }
}

/** A step lists its `codes`, and a flow has one `code`. */
function whyMisplaced(element: Element, attribute: string): string | undefined {
  const isStep = ['bpmn:Task', 'bpmn:CallActivity', 'bpmn:GlobalTask'].some((type) =>
    element.$instanceOf(type),
  );
  if (attribute === 'code' && isStep)
    return 'the attribute "code" of adjudication is for a flow, and ignored here. Did you mean "codes"?';
  if (attribute === 'codes' && !isStep)
    return 'adjudication codes are for a task or a call, and ignored here.';
  return undefined;
}
