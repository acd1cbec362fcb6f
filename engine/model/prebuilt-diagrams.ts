import type { Diagram } from './model.ts';

/**
 * The bundled diagrams, read, by the hash of their text. The build fills this in (rolldown.config.ts), so that a
 * cold start does not load the XML parser. A diagram that was edited after the build is read afresh.
 */
export const prebuiltDiagrams: ReadonlyMap<string, () => Diagram> = new Map();
