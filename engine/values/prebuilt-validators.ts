import type { ValidateFunction } from 'ajv';

/**
 * The bundled schemas, compiled, by their text. The build fills this in (rolldown.config.ts), so that a cold
 * start does not load ajv. Only speed depends on it.
 */
export const prebuiltValidators: ReadonlyMap<string, () => ValidateFunction> = new Map();
