import type { Option } from '../../engine/index.ts';
import { singleSpaced } from '../../engine/values/wording.ts';
import { hasWords, optionsOf } from './answers.ts';
import type { DiscussionData, Fact, Repositories, Values } from './data.ts';

export const usualRoles = { role: 'Agent', askedRole: 'Requestor' };

const closed = /[.!?…。！？]["'”’)]?$/;
const lineBreaks = /[\n\r]/;

export function sentence(text: string): string {
  const trimmed = text.trim();
  return closed.test(trimmed) ? trimmed : `${trimmed}.`;
}

/** A name from a diagram may be broken over lines, and an item of a list must not look like two. */
export function oneLine(text: string): string {
  return lineBreaks.test(text) ? singleSpaced(text) : text.trim();
}

export function quote(value: unknown): string {
  return typeof value === 'string' ? `"${oneLine(value)}"` : JSON.stringify(value);
}

export function optionName({ id, label }: Option): string {
  return oneLine(hasWords(label) ? label : id);
}

/** An answer as people know it: an option goes by its label. */
function valueName(options: readonly Option[], answer: unknown): string {
  const option = options.find(({ id }) => id === answer);
  return quote(option ? optionName(option) : answer);
}

export function answerName(data: DiscussionData, answer: unknown): string {
  return valueName(optionsOf(data), answer);
}

export function valuesInWords(
  options: readonly Option[],
  { answer, harness, repositories = [] }: Values,
): string {
  return [
    answer !== undefined && valueName(options, answer),
    harness !== undefined && `the harness ${valueName(options, harness)}`,
    ...repositories.map(
      ({ url, role }) => `${role === 'read-from' ? 'read from' : 'write to'} ${quote(url)}`,
    ),
  ]
    .filter(Boolean)
    .join(', ');
}

export function repositoryFacts(repositories: Repositories | undefined): Fact[] {
  return (repositories ?? []).map(({ url, role, note }) => ({
    fact: `${role === 'read-from' ? 'Read from' : 'Written to'}: ${url}${hasWords(note) ? ` (${note})` : ''}`,
  }));
}
