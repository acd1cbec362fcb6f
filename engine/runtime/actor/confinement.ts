// Whoever calls over HTTP or MCP must not have the program open any file that they like. What they send can reach a
// path by any way through the diagram, so the run is confined from then on, whichever program carries it on.

import type { Entry } from '../../api/entry.ts';
import { calleeOf } from '../../machine/elements/call-activity.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { leadsInto } from '../../values/folders.ts';
import { nestedIn, type Json, type JsonSchema } from '../../values/json.ts';
import { pathFieldsIn, type PathField } from '../../values/path-fields.ts';
import { show } from '../../values/wording.ts';
import type { Binding, Deployment } from '../deployment/deployment.ts';
import type { Settings } from '../deployment/settings.ts';
import type { LiveRun } from './live-run.ts';
import { confines } from './origin.ts';
import type { RunRepository } from './run-repository.ts';

/** As on macOS. The time to follow a path grows with the square of its length. */
const longestPath = 1_024;

/** Refuses a path in what a remote caller has just sent, where one of these schemas shows it to be one. */
export function checkSentPaths(
  settings: Settings,
  schemas: readonly (JsonSchema | undefined)[],
  sent: Json | undefined,
  code: ErrorCode,
): void {
  const [stray] = strayPaths(settings, schemas, sent);
  if (stray) throw strayPathError(stray, code);
}

export function checkAnsweredPaths(deployment: Deployment, request: Request, output: Json | undefined): void {
  const { node, question, purpose } = request;
  const process = purpose === 'call' ? calleeOf(deployment, request) : node.process;
  const schemas = [question?.schema, ...deployment.dataSchemas(process)];
  checkSentPaths(deployment.settings, schemas, output, 'INVALID_OUTPUT');
}

/** Paths out of bounds that each run's journal has shown to be local, so that it is not read at every step. */
const knownLocal = new WeakMap<LiveRun, Set<string>>();

/**
 * The same binding, or in a confined run one that fails if the step's data names a path that is out of bounds.
 * A replay has no stored journal, and is not confined: it reads only what its own caller may.
 */
export function confined(
  binding: Binding,
  run: LiveRun,
  { node, data }: Request,
  runs: Partial<Pick<RunRepository, 'pages'>>,
): Binding {
  if (!run.origin.isConfined || !runs.pages) return binding;
  const { deployment } = run;
  const known = knownLocal.get(run) ?? new Set();
  const strays = strayPaths(deployment.settings, deployment.dataSchemas(node.process), data);
  if (strays.every(({ path }) => known.has(path))) return binding;
  return {
    ...binding,
    async call(context) {
      const local = await localAmong(strays, runs.pages!(run.state.id));
      const stray = strays.find(({ path }) => !local.has(path));
      if (stray) throw strayPathError(stray, 'INVALID_INPUT');
      knownLocal.set(run, new Set([...known, ...local]));
      return binding.call!(context);
    },
  };
}

/** The paths that the run had before it was confined, or that a local caller has sent since. */
async function localAmong(
  fields: readonly PathField[],
  journal: AsyncIterable<readonly Entry[]>,
): Promise<Set<string>> {
  const wanted = new Set(fields.map(({ path }) => path));
  const local = new Set<string>();
  let isConfined = false;
  for await (const page of journal) {
    for (const entry of page) {
      isConfined ||= confines(entry);
      for (const value of nestedIn(localDataIn(entry, isConfined))) {
        if (typeof value === 'string' && wanted.has(value)) local.add(value);
      }
    }
  }
  return local;
}

function localDataIn(entry: Entry, isConfined: boolean): Json | undefined {
  if ('remote' in entry && entry.remote) return undefined;
  if (entry.type === 'started') return entry.input;
  if (entry.type === 'updated') return entry.data;
  return entry.type === 'resolved' && (!isConfined || entry.resolver === 'outside')
    ? entry.output
    : undefined;
}

function strayPaths(
  { workspace, allowedPaths }: Settings,
  schemas: readonly (JsonSchema | undefined)[],
  value: Json | undefined,
): PathField[] {
  const fields = schemas.flatMap((schema) => pathFieldsIn(schema, value));
  if (fields.length === 0) return [];
  const isInside = leadsInto([workspace, ...allowedPaths.filter(namesFile)]);
  const isAllowed = (path: string): boolean =>
    namesFile(path) ? path.length <= longestPath && isInside(path) : allowedPaths.includes(path);
  return fields.filter(({ path }) => !isAllowed(path));
}

/** Neither a URL, which SQLite also takes as `file:`, nor standard input. */
function namesFile(path: string): boolean {
  return !/^\s*[a-z][a-z\d+.-]+:|^-$/i.test(path);
}

/** It is the same whether or not the file exists, and does not say which folders are allowed. */
function strayPathError({ name, path }: PathField, code: ErrorCode): ParleyError {
  const length = path.length > longestPath ? ` of up to ${longestPath} characters` : '';
  return new ParleyError(
    code,
    `${name || 'the value'}: expected a path${length} inside the workspace, as the run has input from HTTP or MCP, but found ${show(path)}. Whoever runs Parley can allow others with --allow-path or allowedPaths.`,
  );
}
