import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import type { Policy, ProcessSchemas } from '../../api/bindings.ts';
import type { Clock, ParleyOptions } from '../../api/parley.ts';
import { isObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { defaultLimits, type Limits } from '../../values/limits.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { bindingTable, checkedPolicy, policyKeys, type BindingTable } from './binding-table.ts';
import { withJsonSchemas } from './schema-code.ts';
import { Team } from './team.ts';

/** The options, checked and complete. */
export interface Settings {
  readonly diagrams: readonly string[];
  readonly store: string | undefined;
  readonly clock: Clock;
  readonly logger: () => Logger;
  readonly policy: Policy;
  readonly limits: Limits;
  readonly missingCalls: 'error' | 'wait';
  readonly missedCycles: 'each' | 'once';
  readonly schedules: boolean | readonly string[];
  readonly workspace: string;
  readonly allowedPaths: readonly string[];
  readonly rememberMoves: boolean;
  readonly team: Team;
  readonly bindings: BindingTable;
  readonly schemas: ReadonlyMap<string, ProcessSchemas>;
}

const optionNames = [
  'diagrams',
  'handlers',
  'judges',
  'guards',
  'schemas',
  'store',
  'clock',
  'logger',
  'policy',
  'limits',
  'missingCalls',
  'missedCycles',
  'schedules',
  'workspace',
  'allowedPaths',
  'rememberMoves',
  'roles',
  'authorize',
  'people',
] satisfies (keyof ParleyOptions)[];

export function settingsOf(options: ParleyOptions): Settings {
  checkKeys(options, optionNames, 'createParley');
  const {
    diagrams = [],
    allowedPaths = [],
    store,
    clock = { now: Date.now },
    policy = {},
    limits = {},
    missingCalls = 'error',
    missedCycles = 'each',
    schedules = false,
    schemas = {},
  } = options;
  const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
  expect(
    Array.isArray(diagrams) && diagrams.every(isText),
    'diagrams',
    'a list of files or folders',
    diagrams,
  );
  expect(
    store === undefined || isText(store),
    'store',
    'a SQLite file or a postgres:// URL',
    typeof store === 'string' ? store : typeof store,
  );
  expect(
    Array.isArray(allowedPaths) && allowedPaths.every(isText),
    'allowedPaths',
    'a list of folders, files or URLs',
    allowedPaths,
  );
  expect(typeof clock?.now === 'function', 'clock', 'an object such as { now: Date.now }', clock);
  expect(
    missingCalls === 'error' || missingCalls === 'wait',
    'missingCalls',
    '"error" or "wait"',
    missingCalls,
  );
  expect(
    missedCycles === 'each' || missedCycles === 'once',
    'missedCycles',
    '"each" or "once"',
    missedCycles,
  );
  expect(
    typeof schedules === 'boolean' || (Array.isArray(schedules) && schedules.every(isText)),
    'schedules',
    'true, false or a list of process ids',
    schedules,
  );
  checkKeys(policy, policyKeys, 'policy');
  checkKeys(limits, Object.keys(defaultLimits), 'limits');
  const givenLimits = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of givenLimits)
    expect(typeof value === 'number' && value >= 1, `limits.${name}`, 'a number from 1', value);
  expect(isObject(schemas), 'schemas', 'an object with process ids as keys', schemas);
  const givenSchemas = Object.entries(schemas).filter(
    (entry): entry is [string, ProcessSchemas] => entry[1] !== undefined,
  );
  for (const [id, each] of givenSchemas)
    checkKeys(each, ['input', 'checkInput', 'outputs', 'records'], `schemas.${id}`);

  let { logger } = options;
  return {
    diagrams,
    store,
    clock: { now: () => Math.floor(Number(clock.now())) },
    logger: () => (logger ??= standardErrorLogger()),
    policy: checkedPolicy(policy, 'policy'),
    limits: { ...defaultLimits, ...Object.fromEntries(givenLimits) },
    missingCalls,
    missedCycles,
    schedules,
    workspace: resolve(options.workspace ?? '.'),
    allowedPaths,
    rememberMoves: options.rememberMoves !== false,
    team: new Team(options),
    bindings: bindingTable([options]),
    schemas: new Map(givenSchemas.map(([id, each]) => [id, withJsonSchemas(each)])),
  };
}

function expect(holds: boolean, name: string, expected: string, found: unknown): void {
  if (!holds) refuseOption(name, expected, found);
}

/** pino is loaded when something first logs: most runs never do. */
export function standardErrorLogger(level = 'info'): Logger {
  const pino = createRequire(import.meta.url)('pino') as typeof import('pino');
  return pino({ level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}
