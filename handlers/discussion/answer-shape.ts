import type { JsonObject } from '../../engine/index.ts';
import { isList, isObject, type JsonSchema } from '../../engine/values/json.ts';
import { isMarked } from '../../engine/values/standard-schema.ts';
import { hasWords } from './answers.ts';
import { oneLine, quote } from './phrases.ts';

const typeNames = new Map([
  ['string', 'text'],
  ['number', 'a number'],
  ['integer', 'a whole number'],
  ['boolean', 'yes or no'],
  ['null', 'nothing'],
]);

const limits: Readonly<Record<string, (limit: string) => string>> = {
  minimum: (limit) => `at least ${limit}`,
  exclusiveMinimum: (limit) => `above ${limit}`,
  maximum: (limit) => `at most ${limit}`,
  exclusiveMaximum: (limit) => `below ${limit}`,
  minLength: (limit) => (limit === '1' ? 'not empty' : `at least ${limit} characters`),
  maxLength: (limit) => `at most ${limit} characters`,
  minItems: (limit) => `at least ${limit} in the list`,
  maxItems: (limit) => `at most ${limit} in the list`,
  minProperties: (limit) => (limit === '1' ? 'not empty' : `at least ${limit} fields`),
  format: (limit) => `in the format ${limit}`,
  pattern: (limit) => `matching ${limit}`,
};

/** What a schema asks for, in words, so that nobody has to open it to answer. */
export function describeShape(schema: JsonSchema): string {
  if (!isObject(schema)) return 'The answer can be any data.';
  if (isMarked(schema) && Object.keys(schema).length === 1) return 'The answer is data.';
  if (!isObject(schema.properties)) return `The answer is ${inWords(schema)}.`;
  return ['The answer has these parts:', ...fieldsIn(schema).map((field) => `- ${field}`)].join('\n');
}

function fieldsIn({ properties, required }: JsonObject): string[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, field]) => {
    const optional = isList(required) && required.includes(name) ? '' : ' (optional)';
    return `${oneLine(name)}${optional}: ${inWords(field)}`;
  });
}

function inWords(schema: unknown): string {
  if (!isObject(schema)) return schema === false ? 'nothing' : 'anything';
  const parts = [kindOf(schema)];
  for (const [keyword, words] of Object.entries(limits)) {
    const limit = schema[keyword];
    if (typeof limit === 'number' || typeof limit === 'string') parts.push(words(String(limit)));
  }
  const note = [schema.description, schema.title].find(hasWords);
  return parts.join(', ') + (note ? ` (${oneLine(note)})` : '');
}

const saysLittle = (keyword: string): boolean =>
  ['type', 'title', 'description', 'minProperties'].includes(keyword);

function kindOf(schema: JsonObject): string {
  if (isList(schema.enum)) return schema.enum.map(quote).join(' or ');
  if (schema.const !== undefined) return quote(schema.const);
  if (isObject(schema.properties)) return `{ ${fieldsIn(schema).join('; ')} }`;
  if (schema.type === 'array') return `a list, each item ${inWords(schema.items)}`;
  if (schema.type === 'object' && Object.keys(schema).every(saysLittle)) return 'a JSON object';
  const alternatives = schema.oneOf ?? schema.anyOf;
  if (isList(alternatives)) return alternatives.map(inWords).join(', or ');
  const names = [schema.type].flat().map((type) => typeNames.get(type as string));
  return names.every(Boolean) ? names.join(' or ') : `data that conforms to ${JSON.stringify(schema)}`;
}
