import type { Option } from '../../engine/index.ts';
import { hasWords, optionsOf } from './answers.ts';
import type { DiscussionData, Fact, Repositories, Values } from './data.ts';

const closed = /[.!?…。！？]["'”’)]?$/;
const lineBreaks = /[\n\r]/;

export function sentence(text: string): string {
  const trimmed = text.trim();
  return closed.test(trimmed) ? trimmed : `${trimmed}.`;
}

/** A name from a diagram may be broken over lines, and an item of a list must not look like two. */
export function oneLine(text: string): string {
  return lineBreaks.test(text) ? text.trim().replace(/\s+/g, ' ') : text.trim();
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

const units = { Y: 'year', M: 'month', W: 'week', D: 'day', TH: 'hour', TM: 'minute', TS: 'second' };
const durationPart = /([\d.,]+)([YMWDHS])/g;

/** `P1DT12H` is "1 day 12 hours". */
export function durationInWords(duration: string): string {
  const iso = duration.toUpperCase();
  const time = iso.indexOf('T');
  const parts = Array.from(iso.matchAll(durationPart), ({ 1: digits = '', 2: letter, index }) => {
    const count = Number(digits.replace(',', '.'));
    const unit = units[`${time >= 0 && index > time ? 'T' : ''}${letter}` as keyof typeof units];
    return count === 0 ? '' : `${count} ${unit}${count === 1 ? '' : 's'}`;
  });
  return parts.filter(Boolean).join(' ') || '0 seconds';
}
