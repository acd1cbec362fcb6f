// Work on the bundled processes that the build does once (rolldown.config.ts), so that a cold start
// loads neither ajv nor the XML parser. Both tables are empty in the source: only speed depends on them.
import type { ValidateFunction } from 'ajv';
import type { Diagram } from './model/model.ts';

/** By the text of the schema. */
export const prebuiltValidators: ReadonlyMap<string, () => ValidateFunction> = new Map();

/** By the hash of the file's text, so a diagram that was edited after the build is read afresh. */
export const prebuiltDiagrams: ReadonlyMap<string, () => Diagram> = new Map();
