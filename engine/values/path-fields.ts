import type { JsonObject } from './json.ts';

/** Marks a path as `format: "path"` does, in a schema that has to load where unknown formats are refused. */
export const pathMediaType = 'text/x-path';

/** Whether this part of a schema says that its string names a file or a store. */
export function isPathField(part: JsonObject): boolean {
  return part.format === 'path' || part.contentMediaType === pathMediaType;
}
