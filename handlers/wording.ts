// What several bundled processes say in the same words.

import type { Caller } from '../engine/api/run.ts';
import { parseDuration } from '../engine/values/iso-time.ts';
import { show } from '../engine/values/wording.ts';

export const callerDecides = 'The process that asked decides what happens next.';

/** What a receipt adds where a judge took more from the reply than it plainly says. */
export function interpretationNote({ interpreted }: { readonly interpreted?: unknown }): string {
  return interpreted ? ' That is an interpretation of the reply, and the record says so.' : '';
}

/** The calling process and step, as a question names them. */
export function callersPlace(caller: Caller): { readonly process: string; readonly task: string } {
  return { process: caller.processName || caller.process, task: caller.name || caller.element };
}

/** What is wrong with a field of the input that is a duration, or left out. */
export function durationProblems(field: string, given: unknown, example: string): string[] {
  if (typeof given !== 'string' || parseDuration(given)) return [];
  return [`${field}: expected an ISO 8601 duration such as "${example}", but found ${show(given)}`];
}
