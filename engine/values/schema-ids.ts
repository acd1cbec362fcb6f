import { isDeepStrictEqual } from 'node:util';
import { mapValues } from './collections.ts';
import { isList, isObject, type Json, type JsonObject } from './json.ts';
import { show } from './wording.ts';

/** Keywords whose values are data, and those whose keys are the user's names. */
const holdsData = new Set(['const', 'default', 'enum', 'example', 'examples']);
const holdsNames = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

interface Addressing {
  /** `id` in draft-04. */
  readonly idKeyword: string;
  readonly resolve: (base: string, reference: string) => string;
}

/**
 * A builder such as TypeBox writes a part out wherever it is used, with its `$id`, and ajv refuses that. In this
 * copy the first use keeps the address, and each later one is checked where it stands. Throws if a `$ref` could
 * mean either of two parts that differ.
 */
export function withDistinctIds(root: JsonObject, { idKeyword, resolve }: Addressing): JsonObject {
  const firstUses = new Map<string, JsonObject>();
  const referred = new Set<string>();
  const ambiguous = new Set<string>();
  let copies = 0;
  const addressOf = (base: string, reference: string): string => resolve(base, reference).replace(/#$/, '');

  function isRepeat(address: string, part: JsonObject): boolean {
    const first = firstUses.get(address);
    if (first === undefined) firstUses.set(address, part);
    else if (!isDeepStrictEqual(first, part)) ambiguous.add(address);
    return first !== undefined;
  }

  /** A query leaves relative references as they were, and keeps `#/…` within the copy. An anchor needs none. */
  function idOfCopy(id: string): string | undefined {
    return /^(#|$)/.test(id) ? undefined : `${id.replace(/[?#].*/s, '')}?copy=${++copies}`;
  }

  function visit(part: Json | undefined, outerBase: string): Json | undefined {
    if (isList(part)) return part.map((item) => visit(item, outerBase)!);
    if (!isObject(part)) return part;
    const { [idKeyword]: given, $anchor, $ref } = part;
    const copy = { ...part };
    let base = outerBase;
    if (typeof given === 'string') {
      const id = isRepeat(addressOf(outerBase, given), part) ? idOfCopy(given) : given;
      if (id === undefined) delete copy[idKeyword];
      else base = addressOf(outerBase, (copy[idKeyword] = id));
    }
    if (typeof $anchor === 'string' && isRepeat(addressOf(base, `#${$anchor}`), part)) delete copy.$anchor;
    if (typeof $ref === 'string') {
      const address = addressOf(base, $ref);
      referred.add(address);
      if (!$ref.startsWith('#')) referred.add(address.replace(/#.*/s, ''));
    }
    return mapValues(copy, (value, keyword) => {
      if (holdsData.has(keyword)) return value;
      const isTable = holdsNames.has(keyword) && isObject(value);
      return isTable ? mapValues(value, (member) => visit(member, base)) : visit(value, base);
    });
  }

  const result = visit(root, '') as JsonObject;
  const clash = [...ambiguous].find((address) => referred.has(address));
  if (clash === undefined) return result;
  throw new Error(`a $ref names ${show(clash)}, which is the ${idKeyword} of two parts that differ`);
}
