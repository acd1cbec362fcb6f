import type { ErrorObject } from 'ajv';
import { isList, own, type Json } from './json.ts';
import { patternInWords } from './pattern-words.ts';
import { counted, listOf, show } from './wording.ts';

const kinds: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'names with their values',
  null: 'null',
};

const formats: Readonly<Record<string, string>> = {
  email: 'an email address, such as name@example.org',
  uri: 'a whole address, such as https://example.org/page',
  url: 'a whole address, such as https://example.org/page',
  date: 'a date that exists, such as 2030-01-31',
  time: 'a time with its offset from UTC, such as 14:30:00+01:00',
  'date-time': 'a date and time with its offset from UTC, such as 2030-01-31T14:30:00+01:00',
  duration: 'a duration, such as P2D for two days or PT30M for half an hour',
  hostname: 'a host name, such as example.org',
  ipv4: 'an IPv4 address, such as 192.0.2.1',
  ipv6: 'an IPv6 address, such as 2001:db8::1',
  uuid: 'a UUID: 32 hexadecimal digits in groups of 8, 4, 4, 4 and 12',
};

const bounds: Readonly<Record<string, (limit: string) => string>> = {
  '>=': (limit) => `Enter ${limit} or more.`,
  '<=': (limit) => `Enter ${limit} or less.`,
  '>': (limit) => `Enter more than ${limit}.`,
  '<': (limit) => `Enter less than ${limit}.`,
};

/** A rule of JSON Schema that a value breaks, as what the person at that field can do about it. */
export function ruleInWords({ keyword, params, data, schema, parentSchema }: ErrorObject): string {
  const { limit, comparison, ...rest } = params as Record<string, Json | undefined>;
  const count = (noun: string, plural?: string): string => counted(Number(limit), noun, plural);
  const bound = typeof comparison === 'string' && own(bounds, comparison);
  if (bound) return bound(typeof limit === 'string' ? limit : show(limit));
  const spaces =
    typeof data === 'string' && data !== data.trim()
      ? ' It begins or ends with a space or a line break.'
      : '';
  const { description, examples } = (parentSchema ?? {}) as Record<string, Json | undefined>;
  switch (keyword) {
    case 'type':
      return `Enter ${[rest.type]
        .flat()
        .map((type) => kinds[type as string])
        .join(' or ')}.`;
    case 'enum':
      return `Enter ${listOf(rest.allowedValues as Json[])}.`;
    case 'const':
      return `This has to be ${show(rest.allowedValue)}.`;
    case 'multipleOf':
      return `Enter a multiple of ${show(schema)}.`;
    case 'minLength':
    case 'maxLength': {
      const most = keyword === 'minLength' ? 'least' : 'most';
      return `Use at ${most} ${count('character')}. This has ${Array.from(data as string).length}.`;
    }
    case 'format':
      return `Enter ${own(formats, schema as string) ?? `a valid ${schema as string}`}.${spaces}`;
    case 'pattern': {
      const example = isList(examples) && examples.length > 0 && ` An example is ${show(examples[0])}.`;
      const words = patternInWords(schema as string);
      if (words !== undefined) return `Enter ${words}.${spaces}${example || ''}`;
      // The pattern itself is a last resort: it is better than no help at all.
      const rule = ` It has to match the regular expression ${schema as string}`;
      const help = example || (description === undefined ? rule : '');
      return `This is not written in the expected way.${spaces}${help}`;
    }
    case 'minItems':
      return `Give at least ${count('entry', 'entries')}.`;
    case 'maxItems':
    case 'items':
    case 'additionalItems':
    case 'unevaluatedItems':
      return `Give at most ${count('entry', 'entries')}.`;
    case 'uniqueItems': {
      const [first, second] = [Number(rest.i) + 1, Number(rest.j) + 1].sort((a, b) => a - b);
      return `Entries ${first} and ${second} are the same. Each may be there only once.`;
    }
    case 'contains': {
      const why = (schema as { description?: unknown }).description;
      return typeof why === 'string'
        ? why
        : 'The list has too few or too many of a kind of entry that it needs.';
    }
    case 'minProperties':
      return `Fill in at least ${count('field')}.`;
    case 'maxProperties':
      return `Fill in at most ${count('field')}.`;
    case 'additionalProperties':
    case 'unevaluatedProperties':
    case 'propertyNames':
      return `Leave out ${show(rest.additionalProperty ?? rest.unevaluatedProperty ?? rest.propertyName)}.`;
    case 'false schema':
      return 'Leave this empty.';
    default:
      return keyword === 'not' && typeof description === 'string' ? description : 'This is not allowed here.';
  }
}
