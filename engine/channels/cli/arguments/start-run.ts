import { dirname, resolve } from 'node:path';
import type { Parley, ProcessInfo, StartOptions } from '../../../api/parley.ts';
import type { Run } from '../../../api/run.ts';
import { ParleyError } from '../../../values/errors.ts';
import { hasCode } from '../../../values/has-code.ts';
import { isObject, own, type Json, type JsonObject } from '../../../values/json.ts';
import { isPathField, pathFieldsIn } from '../../../values/path-fields.ts';
import { fileReads } from '../../../values/read-file.ts';
import { isUrl } from '../../../values/store-address.ts';
import { checkOutputs, letRecordReplace } from '../output/output-files.ts';
import { isInline, jsonHelp, objectArgument, sourceName } from './json-argument.ts';
import { option } from './parameters.ts';

export const inputOptions = {
  input: option('--input <json>', jsonHelp("the process's input")),
  startAt: option('--start-at <event>', 'the start event, where the process has several'),
};

export interface Input {
  readonly value: JsonObject;
  /** Where it came from, for messages. */
  readonly source: string;
  /** What the paths in it are relative to. */
  readonly folder: string;
}

export async function readInput(given: string | undefined, flag = '--input'): Promise<Input | undefined> {
  const value = await objectArgument(given, flag);
  if (given === undefined || value === undefined) return undefined;
  return { value, source: sourceName(given, flag), folder: isInline(given) ? '.' : dirname(given) };
}

/** The input as the process is to get it: each field whose schema says `format: "path"` is absolute. */
export function inputFor(process: ProcessInfo, input: Input | undefined): JsonObject | undefined {
  return input && (withPathsResolved(input.value, process.input, input.folder) as JsonObject);
}

function withPathsResolved(value: Json | undefined, schema: unknown, folder: string): Json | undefined {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') {
    return isPathField(schema) && value !== '' && !isUrl(value) ? resolve(folder, value) : value;
  }
  if (Array.isArray(value)) return value.map((item: Json) => withPathsResolved(item, schema.items, folder)!);
  const { properties } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      withPathsResolved(field, own(properties, key), folder),
    ]),
  );
}

export async function startRun(
  parley: Parley,
  process: ProcessInfo,
  input: Input | undefined,
  options: Omit<StartOptions, 'input'>,
): Promise<Run> {
  const resolved = inputFor(process, input);
  for (const { path } of pathFieldsIn(process.input, resolved)) if (!isUrl(path)) fileReads.publish(path);
  // Its record is the same draft with the answers written in, so a draft is worked on in place.
  if (input && process.bundledAs === 'decision-entry') letRecordReplace(input.source);
  checkOutputs();
  try {
    return await parley.start(process.id, { ...options, input: resolved });
  } catch (cause) {
    if (!hasCode(cause, 'INVALID_INPUT')) throw cause;
    const message = input
      ? `${input.source}: ${cause.message}`
      : `${cause.message} Give the input with --input.`;
    throw new ParleyError(cause.code, message, { ...cause.details, file: input?.source }, { cause });
  }
}
