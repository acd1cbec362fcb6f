import { InvalidArgumentError, Option } from 'commander';
import { readParty } from '../../../values/audience.ts';
import { parseDuration } from '../../../values/iso-time.ts';
import type { Party } from '../../../values/party.ts';
import { show } from '../../../values/wording.ts';
import {
  argument,
  declared,
  flag,
  oneOf,
  option,
  parsed,
  repeated,
  wholeNumber,
  type Parameter,
} from './parameters.ts';
import { defaultStore } from './store-target.ts';

/** What is loaded. `withEngine` takes the values. */
export const loadOptions = {
  diagrams: repeated('--diagrams <path>', 'a diagram, or a folder of them'),
  handlers: option('--handlers <module>', 'a .ts or .js module that exports handlers and judges'),
  missingCalls: oneOf('--missing-calls <mode>', 'what a step does whose callee or decision is not loaded', [
    'error',
    'wait',
  ]),
  missedCycles: oneOf(
    '--missed-cycles <mode>',
    'how often a cycle fires for the repetitions that it missed',
    ['each', 'once'],
  ),
  logLevel: oneOf('--log-level <level>', "how much of the handlers' log to show; info if left out", [
    'debug',
    'info',
    'warn',
    'error',
    'silent',
  ]),
};

/** For the commands that may carry on a run that has input from HTTP or MCP. */
export const allowPathOption = {
  allowedPaths: repeated(
    '--allow-path <path>',
    'a folder, file or store elsewhere that input from HTTP or MCP may name',
  ),
};

export const storeOption = {
  store: option(
    '--store <target>',
    `a SQLite file or a postgres:// URL; $PARLEY_STORE or ${defaultStore} if left out`,
  ),
};

/** For the commands that call `parley.work`. */
export const workOptions = {
  concurrency: wholeNumber('--concurrency <count>', 'runs whose handlers work at once; 10 if left out'),
  grace: wholeNumber(
    '--grace <seconds>',
    'how long steps in flight get to finish when it is stopped; 20 if left out',
    0,
  ),
};

/** For the commands that do a worker's job. */
export const schedulesOption = {
  schedules: declared<true | string[] | undefined>(
    new Option('--schedules [process...]', 'start runs at timer start events: of all processes, or of these'),
  ),
};

export const jsonOption = { json: flag('--json', 'print JSON') };

export const outOption = { out: option('--out <file>', 'also write the record to this file') };

export const runArgument = { run: argument('<run>', "the run's id") };

export function party(flags: string, help: string): Parameter<Party | undefined> {
  const forms = 'person, agent, person:ID or agent:ID';
  return parsed(flags, `${help}: ${forms}`, (text) => {
    const found = readParty(text);
    if (found) return found;
    throw new InvalidArgumentError(`Expected ${forms}, but found ${show(text)}.`);
  });
}

export const byOption = { by: party('--by <who>', 'whose word this is') };

/** For the commands that run no handler. `withTeam` takes the value. */
export const teamOption = {
  handlers: option('--handlers <module>', 'a module whose "roles" and "authorize" apply'),
};

/** The options of every call that moves a run from outside. */
export const callOptions = {
  ...byOption,
  key: option('--key <key>', 'makes repeating this command harmless'),
  wait: flag('--no-wait', 'return once the move is stored, and leave the next steps to a worker'),
};

const shortUnits: Readonly<Record<string, string>> = { s: 'PT#S', m: 'PT#M', h: 'PT#H', d: 'P#D', w: 'P#W' };

/** An ISO 8601 duration, which may be typed as `90s`, `15m`, `12h`, `30d` or `2w`. */
export function duration(flags: string, help: string): Parameter<string | undefined> {
  return parsed(flags, `${help}, such as 12h, 30d or P1M`, (text) => {
    const [, count = '', unit = ''] = /^(\d+)([smhdw])$/.exec(text) ?? [];
    const iso = shortUnits[unit]?.replace('#', count) ?? text;
    if (parseDuration(iso) !== undefined) return iso;
    throw new InvalidArgumentError('Expected a duration such as 90s, 15m, 12h, 30d, 2w or P1M.');
  });
}
