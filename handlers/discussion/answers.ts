import type { Option } from '../../engine/index.ts';
import { isList, isObject, type JsonSchema } from '../../engine/values/json.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import { repositories } from '../../schemas/discussion-parts.ts';
import type { DiscussionData, Repositories, Values } from './data.ts';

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

/** Whether an answer outside the options may settle the caller's question. A harness is always open in this way. */
export function allowsOther(data: DiscussionData): boolean {
  return data.open ? !data.isLiteral : data.other === true && optionsOf(data).length > 0;
}

/** The fields of a judge's output or an earlier record that answer the caller's question. */
export function validValues(input: DiscussionInput, offered: unknown, isOtherAllowed = false): Values {
  if (!isObject(offered)) return {};
  const isValid = (value: unknown): boolean => isAnswer(input, value) || (isOtherAllowed && hasWords(value));
  if (!input.open) return isValid(offered.answer) ? { answer: offered.answer } : {};
  const values: Values = {};
  if (input.open.includes('harness') && isValid(offered.harness)) values.harness = offered.harness as string;
  if (input.open.includes('repositories') && isRepositoryList(offered.repositories)) {
    values.repositories = offered.repositories;
  }
  return values;
}

export function isDefaultHardToUndo(data: DiscussionData): boolean {
  const option = data.default && optionsOf(data).find(({ id }) => id === data.default!.option);
  return !data.isLiteral && (option?.hardToUndo === true || hasWords(option?.hardToUndo));
}

/** What applying the caller's default would record, if it gave one that may be applied. */
export function defaultValues(data: DiscussionData): Values | undefined {
  if (!data.default || isDefaultHardToUndo(data)) return undefined;
  const { option } = data.default;
  if (!data.open) return isAnswer(data, option) ? { answer: option } : undefined;
  if (data.open.includes('harness') || !hasWords(option)) return undefined;
  return { repositories: [...knownToReadFrom(data), { url: option, role: 'written-to' }] };
}

export function knownToReadFrom({ knownRepositories }: DiscussionInput): Repositories {
  return (knownRepositories ?? []).filter(({ role }) => role === 'read-from');
}
