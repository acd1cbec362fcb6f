import type { ValidateFunction } from 'ajv';

/**
 * Validators by the text of their schema. The build fills this in for the bundled processes
 * (rolldown.config.ts), so that running them does not load ajv. Only speed depends on it.
 */
export const precompiled: ReadonlyMap<string, () => ValidateFunction> = new Map();
