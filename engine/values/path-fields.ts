import { memoized } from './collections.ts';
import { referredTo } from './form-schema.ts';
import { isList, isObject, nestedIn, type Json, type JsonObject, type JsonSchema } from './json.ts';
import { compilePattern } from './schema-pattern.ts';

/** Marks a path as `format: "path"` does, in a schema that has to load where unknown formats are refused. */
export const pathMediaType = 'text/x-path';

/** Whether this part of a schema says that its string names a file or a store. */
export function isPathField(part: JsonObject): boolean {
  return part.format === 'path' || part.contentMediaType === pathMediaType;
}

export interface PathField {
  /** The keys that lead to it, such as `files.0`. */
  readonly name: string;
  readonly path: string;
}

/**
 * The strings in a value that a schema may take for paths. It looks into every alternative and condition, so the
 * value need not conform.
 */
export function pathFieldsIn(schema: JsonSchema | undefined, value: Json | undefined): PathField[] {
  return isObject(schema) ? finderFor(schema).find(value) : [];
}

const finderFor = memoized((schema: JsonObject) => new PathFinder(schema));

class PathFinder {
  readonly #root: JsonObject;
  readonly #parts: readonly JsonObject[];
  readonly #hasPaths: boolean;
  readonly #applied = new Map<JsonObject, readonly JsonObject[]>();

  constructor(root: JsonObject) {
    this.#root = root;
    this.#parts = nestedIn(root).filter(isObject);
    this.#hasPaths = this.#parts.some(isPathField);
  }

  find(value: Json | undefined): PathField[] {
    return this.#hasPaths ? this.#findIn(value, [this.#root], []) : [];
  }

  #findIn(value: Json | undefined, given: readonly unknown[], keys: readonly string[]): PathField[] {
    const parts = [...new Set(given.filter(isObject).flatMap((part) => this.#appliedWith(part)))];
    if (typeof value === 'string')
      return parts.some(isPathField) ? [{ name: keys.join('.'), path: value }] : [];
    if (typeof value !== 'object' || value === null || parts.length === 0) return [];
    const partsFor = isList(value) ? partsForItem : partsForMember;
    return Object.entries(value).flatMap(([key, inner]) => {
      const innerParts = parts.flatMap((part) => partsFor(part, key));
      return this.#findIn(inner, innerParts, [...keys, key]);
    });
  }

  /** A part, and all that may apply to the same value. */
  #appliedWith(first: JsonObject): readonly JsonObject[] {
    const known = this.#applied.get(first);
    if (known) return known;
    const parts = new Set([first]);
    for (const part of parts) {
      const others = [
        ...['allOf', 'anyOf', 'oneOf', 'then', 'else'].flatMap((keyword) => part[keyword] ?? []),
        ...[part.dependentSchemas, part.dependencies]
          .filter(isObject)
          .flatMap((table) => Object.values(table)),
        ...[part.$ref, part.$dynamicRef, part.$recursiveRef].flatMap((each) => this.#meantBy(each)),
      ];
      for (const other of others.filter(isObject)) parts.add(other);
    }
    this.#applied.set(first, [...parts]);
    return [...parts];
  }

  /** Addresses are told apart by their last segment alone, which may find too much but never too little. */
  #meantBy(reference: Json | undefined): unknown[] {
    if (typeof reference !== 'string') return [];
    const [address = '', fragment = ''] = reference.split('#');
    const idOf = ({ $id, id }: JsonObject): string =>
      [$id, id].find((each) => typeof each === 'string') ?? '';
    const lastSegment = (id: string): string | undefined => id.replace(/#.*/s, '').split('/').at(-1);
    if (!/^(\/|$)/.test(fragment)) {
      return this.#parts.filter(
        (part) =>
          [part.$anchor, part.$dynamicAnchor].includes(fragment) || idOf(part).endsWith(`#${fragment}`),
      );
    }
    return this.#parts
      .filter((part) => part === this.#root || /^[^#]/.test(idOf(part)))
      .filter((document) => address === '' || lastSegment(idOf(document)) === lastSegment(address))
      .map((document) => referredTo(document, `#${fragment}`));
  }
}

function partsForItem(part: JsonObject, index: string): unknown[] {
  const { prefixItems, items, additionalItems, unevaluatedItems, contains } = part;
  const [tuple, rest] = isList(items) ? [items, additionalItems] : [prefixItems, items];
  return [(isList(tuple) ? tuple[Number(index)] : undefined) ?? rest ?? unevaluatedItems, contains];
}

function partsForMember(part: JsonObject, key: string): unknown[] {
  const { properties, patternProperties, additionalProperties, unevaluatedProperties } = part;
  const parts = Object.entries(isObject(patternProperties) ? patternProperties : {})
    .filter(([pattern]) => compilePattern(pattern).test(key))
    .map(([, each]) => each);
  if (isObject(properties) && Object.hasOwn(properties, key)) parts.push(properties[key]);
  return parts.length > 0 ? parts : [additionalProperties ?? unevaluatedProperties];
}
