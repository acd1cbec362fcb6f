import { isList, isObject, schemaProblems, type JsonSchema, type Option } from '../../engine/index.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import { repositories } from '../../schemas/discussion-parts.ts';
import type { Repositories, Values } from './data.ts';

const visible = /[^\s\p{Default_Ignorable_Code_Point}\p{Cc}]/u;

export function hasWords(value: unknown): value is string {
  if (typeof value !== 'string') return false;
  const first = value.charCodeAt(0);
  return (first > 0x20 && first < 0x7f) || visible.test(value);
}

/** The caller's options. For the harness question they are harnesses, and each candidate is one too. */
export function optionsOf({ open, options: given, candidates }: DiscussionInput): readonly Option[] {
  const options = given ?? [];
  if (!open || !candidates) return options;
  const others = new Set(candidates.filter(hasWords));
  for (const { id } of options) others.delete(id);
  const all: Option[] = [...options];
  for (const id of others) all.push({ id });
  return all;
}

export function schemaOf({ open, schema }: DiscussionInput): JsonSchema | undefined {
  return open ? undefined : ((schema ?? undefined) as JsonSchema | undefined);
}

export function conforms(schema: JsonSchema | undefined, value: unknown): boolean {
  return schema !== undefined && value !== undefined && schemaProblems(schema, value).length === 0;
}

export function isAnswer(input: DiscussionInput, value: unknown): boolean {
  const options = optionsOf(input);
  const schema = schemaOf(input);
  if (options.length > 0 || schema !== undefined) {
    return options.some(({ id }) => id === value) || conforms(schema, value);
  }
  return typeof value === 'string' || input.open ? hasWords(value) : value !== undefined && value !== null;
}

/** A list settles nothing unless it says where to write. */
export function isRepositoryList(value: unknown): value is Repositories {
  if (!isList(value) || !conforms(repositories, value)) return false;
  const list = value as Repositories;
  return list.every(({ url }) => hasWords(url)) && list.some(({ role }) => role === 'written-to');
}

/** The fields of a judge's output or an earlier record that answer the caller's question. */
export function validValues(input: DiscussionInput, offered: unknown): Values {
  if (!isObject(offered)) return {};
  if (!input.open) return isAnswer(input, offered.answer) ? { answer: offered.answer } : {};
  const values: Values = {};
  if (input.open.includes('harness') && isAnswer(input, offered.harness)) {
    values.harness = offered.harness as string;
  }
  if (input.open.includes('repositories') && isRepositoryList(offered.repositories)) {
    values.repositories = offered.repositories;
  }
  return values;
}

/** What applying the caller's default would record, if it gave a valid one. */
export function defaultValues(input: DiscussionInput): Values | undefined {
  if (!input.default) return undefined;
  const { option } = input.default;
  if (!input.open) return isAnswer(input, option) ? { answer: option } : undefined;
  if (input.open.includes('harness') || !hasWords(option)) return undefined;
  const read = (input.knownRepositories ?? []).filter(({ role }) => role === 'read-from');
  return { repositories: [...read, { url: option, role: 'written-to' }] };
}
