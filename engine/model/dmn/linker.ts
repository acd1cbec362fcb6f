import { maxFeelDepth } from '../../values/limits.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { Type } from '../feel/types.ts';
import type { Element } from './element.ts';
import type { DmnFile } from './file.ts';
import type { ItemDefinitions } from './item-definitions.ts';
import { readLogic, type Logic } from './logic.ts';

/** A decision with all that it requires. */
export interface Linked extends Logic {
  readonly element: Element;
  readonly names: readonly string[];
  readonly variableType: Type;
  readonly depth: number;
  readonly decisions: readonly Linked[];
  readonly inputs: readonly { readonly name: string; readonly type: Type }[];
}

/** The function that this gives reads one decision and those that it requires, each of them once. */
export function linker(dmn: DmnFile, types: ItemDefinitions): (decision: Element) => Linked {
  const byId = new Map((dmn.root.drgElement ?? []).map((element) => [dmn.idOf(element) ?? '', element]));
  const linked = new Map<Element, Linked>();
  const begun = new Set<Element>();

  function follow(reference: Element, type: string): Element {
    const href = reference.href?.trim() ?? '';
    const [namespace, id = ''] = href.includes('#') ? href.split('#') : ['', href];
    if (namespace && namespace !== dmn.root.namespace) {
      throw dmn.error(
        reference,
        'UNSUPPORTED_ELEMENT',
        `${show(href)} is in another file, which is not supported. Move it into this one.`,
      );
    }
    const found = byId.get(id);
    if (found?.$type === type) {
      dmn.checkIntact(found);
      return found;
    }
    throw dmn.error(
      reference,
      'INVALID_DIAGRAM',
      `expected ${show(href)} to name a requirement in this file, but it does not.${didYouMean(
        id,
        [...byId.keys()].filter((other) => other !== id),
      )}`,
    );
  }

  function link(element: Element): Linked {
    const known = linked.get(element);
    if (known !== undefined) return known;
    if (begun.has(element))
      throw dmn.error(
        element,
        'INVALID_DIAGRAM',
        'it requires itself, by way of other decisions or directly.',
      );
    const tooDeep = `decisions require one another deeper than the limit of ${maxFeelDepth} levels.`;
    if (begun.add(element).size > maxFeelDepth) throw dmn.error(element, 'LIMIT_EXCEEDED', tooDeep);
    const required = (role: 'requiredDecision' | 'requiredInput', type: string): Element[] =>
      (element.informationRequirement ?? []).flatMap(({ [role]: reference }) =>
        reference ? [follow(reference, type)] : [],
      );
    const decisions = required('requiredDecision', 'dmn:Decision').map(link);
    const depth = decisions.reduce((deepest, other) => Math.max(deepest, other.depth), 0) + 1;
    if (depth > maxFeelDepth) throw dmn.error(element, 'LIMIT_EXCEEDED', tooDeep);
    const logic = readLogic(element, dmn, types);
    const supplied = new Set(decisions.flatMap(({ names, outputNames }) => [...names, ...outputNames]));
    const needs = [
      ...decisions.flatMap((other) => other.needs),
      ...logic.needs.filter((name) => !supplied.has(name)),
    ];
    const decision: Linked = {
      ...logic,
      needs: [...new Set(needs)],
      comparisons: [...new Set([...decisions, logic].flatMap(({ comparisons }) => comparisons))],
      isCostly: logic.isCostly || decisions.some(({ isCostly }) => isCostly),
      element,
      names: dmn.namesOf(element),
      variableType: types.ofResult(element.variable),
      depth,
      decisions,
      inputs: required('requiredInput', 'dmn:InputData').map((input) => ({
        name: dmn.namesOf(input)[0] ?? '',
        type: types.of(input.variable),
      })),
    };
    begun.delete(element);
    linked.set(element, decision);
    return decision;
  }

  return (element) => {
    // A decision that was refused is still among those begun.
    begun.clear();
    dmn.checkIntact(element);
    return link(element);
  };
}
