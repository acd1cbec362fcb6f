import type { Choice } from '../../api/bindings.ts';
import type { RunStatus } from '../../api/run.ts';
import { runStatuses } from '../../runtime/operations/list.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import { partyKinds, type Party } from '../../values/party.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';

/** One step of a moves file: at most one action, and what is expected after it. */
export type MoveStep = {
  /** A process id. Only the first step can start. */
  readonly start?: string;
  readonly startAt?: string;
  readonly input?: JsonObject;

  /** An element, for its oldest open request. */
  readonly complete?: string;
  /** A request's id, in place of `complete`. */
  readonly request?: string;
  readonly output?: JsonObject;
  readonly choice?: Choice;
  readonly error?: { readonly code: string; readonly message?: string; readonly data?: JsonObject };

  /** Sends it, with the keys below. */
  readonly message?: string;
  readonly signal?: string;
  readonly correlationKey?: string | number;
  readonly payload?: JsonObject;
  readonly keep?: string;

  /** Moves the clock, which starts at the present, and fires the timers that fall due. */
  readonly advanceMs?: number;
  /** False leaves the timers that fell due unfired. */
  readonly tick?: boolean;

  readonly by?: Party;

  /** The call is to be rejected; a string is the error's code. */
  readonly refused?: boolean | string;
  /** The status that is expected after the step. */
  readonly status?: RunStatus;
  /** The elements of the open tasks and choices, in any order. */
  readonly open?: readonly string[];
};

type Action = 'start' | 'complete' | 'request' | 'message' | 'signal' | 'advanceMs';
const actions: readonly Action[] = ['start', 'complete', 'request', 'message', 'signal', 'advanceMs'];
const completing: readonly Action[] = ['complete', 'request'];
const sending: readonly Action[] = ['message', 'signal'];

interface Rule {
  readonly expected: string;
  readonly holds: (value: Json | undefined) => boolean;
  /** The actions that the key goes with; any, if left out. */
  readonly with?: readonly Action[];
}

const isName = (value: unknown): boolean => typeof value === 'string' && value !== '';
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isName);
const name: Rule = { expected: 'a name', holds: isName };
const object: Rule = { expected: 'an object', holds: isObject };

const rules: Readonly<Record<keyof MoveStep, Rule>> = {
  start: name,
  startAt: { ...name, with: ['start'] },
  input: { ...object, with: ['start'] },
  complete: name,
  request: name,
  output: { ...object, with: completing },
  choice: {
    expected: 'a name or a list of names',
    holds: (value) => isName(value) || isNames(value),
    with: completing,
  },
  error: {
    expected: 'an object with a "code"',
    holds: (value) => isObject(value) && isName(value.code),
    with: completing,
  },
  message: name,
  signal: name,
  correlationKey: {
    expected: 'text or a number',
    holds: (value) => typeof value === 'string' || typeof value === 'number',
    with: ['message'],
  },
  payload: { ...object, with: sending },
  keep: { expected: 'an ISO 8601 duration', holds: isName, with: ['message'] },
  advanceMs: {
    expected: 'a whole number from 0 up',
    holds: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
  },
  tick: { expected: 'true or false', holds: (value) => typeof value === 'boolean', with: ['advanceMs'] },
  by: {
    expected: 'an object whose "kind" is "person" or "agent"',
    holds: (value) => isObject(value) && partyKinds.some((kind) => kind === value.kind),
    with: ['start', ...completing, ...sending],
  },
  refused: {
    expected: 'true, false or an error code',
    holds: (value) => typeof value === 'boolean' || isName(value),
    with: [...completing, ...sending],
  },
  status: { expected: listOf(runStatuses), holds: (value) => runStatuses.includes(value as RunStatus) },
  open: { expected: 'a list of element ids', holds: isNames },
};

/** Checks parsed JSON. `file` names it in errors. */
export function parseMoves(moves: Json, file: string): readonly MoveStep[] {
  const refuse = (message: string): ParleyError =>
    new ParleyError('INVALID_INPUT', `${file}: ${message}`, { file });
  if (!Array.isArray(moves)) throw refuse(`expected a list of steps, but found ${show(moves)}.`);
  moves.forEach((step: Json, index) => {
    const problem = problemWith(step, index);
    if (problem !== undefined) throw refuse(`step ${index + 1}: ${problem}`);
  });
  return moves as readonly MoveStep[];
}

function problemWith(step: Json, index: number): string | undefined {
  if (!isObject(step) || Object.keys(step).length === 0) {
    return `expected an object with ${listOf([...actions, 'status', 'open'])}, but found ${show(step)}.`;
  }
  const keys = Object.keys(step);
  const stranger = keys.find((key) => own<Rule>(rules, key) === undefined);
  if (stranger !== undefined) {
    return `expected a key of a step, but found ${show(stranger)}.${didYouMean(stranger, Object.keys(rules))}`;
  }
  const [action, ...others] = actions.filter((key) => keys.includes(key));
  if (others.length > 0) return `expected one action, but found ${listOf([action, ...others], 'and')}.`;
  if (action === 'start' && index > 0) return 'expected "start" in the first step only.';
  for (const key of keys as (keyof MoveStep)[]) {
    const rule = rules[key];
    if (!rule.holds(step[key]))
      return `expected ${show(key)} to be ${rule.expected}, but found ${show(step[key])}.`;
    if (rule.with && !rule.with.includes(action!))
      return `expected ${show(key)} only with ${listOf(rule.with)}.`;
  }
  return undefined;
}
