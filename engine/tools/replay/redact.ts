import type { Entry } from '../../api/entry.ts';
import { historyOf } from '../../journal/migrations.ts';
import { addTo } from '../../values/collections.ts';
import { isList, isObject, type Json, type JsonObject } from '../../values/json.ts';
import { refuseOption } from '../../values/refuse-option.ts';

export const placeholders = /\[redacted \d+\]/g;

export function hasPlaceholder(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.includes('[redacted ');
  return typeof value === 'object' && value !== null && Object.values(value).some(hasPlaceholder);
}

/** The parts of an entry that say what happened to which step. All the others may hold somebody's data. */
const structure = new Set([
  'seq',
  'at',
  'type',
  'format',
  'run',
  'process',
  'startAt',
  'sources',
  'bound',
  'forkedFrom',
  'traceparent',
  'remote',
  'redacted',
  'removed',
  'seenBy',
  'request',
  'resolver',
  'choice',
  'names',
  'attempt',
  'worker',
  'retryAt',
  'kind',
  'due',
  'deadline',
  'remindEvery',
  'until',
  'number',
  'kept',
  'replyAs',
  'code',
  'status',
  'from',
  'end',
  'element',
]);
/** Parts whose own fields are Parley's, not the user's. */
const envelopes = new Set(['error', 'overruled', 'by', 'to', 'askedOf']);

/** A longer value is also looked for by its beginning, since messages cut what they quote. */
const leastPrefix = 16;

/**
 * A copy without the values of these fields, wherever they stand: in the field, in another, or inside text. A
 * field is a name, or the end of a path such as `customer.email`. Equal values get equal placeholders.
 */
export function redact(
  journal: readonly Entry[],
  fields: readonly string[],
): { readonly entries: readonly Entry[]; readonly unmatched: readonly string[] } {
  if (!Array.isArray(fields) || fields.some((field) => typeof field !== 'string' || field === ''))
    refuseOption('redact', 'a list of field names', fields);
  if (fields.length === 0) return { entries: journal, unmatched: [] };
  const entries = historyOf(journal) as readonly JsonObject[];
  const matched = new Set<string>();
  const isSecret = (path: string): boolean => {
    const named = fields.filter((field) => `${path.toLowerCase()}.`.includes(`.${field.toLowerCase()}.`));
    for (const field of named) matched.add(field);
    return named.length > 0;
  };

  const secrets = new Map<Json, string>();
  for (const entry of entries) {
    mapLeaves(entry, '', true, (leaf, path) => {
      if (isSecret(path) && leaf !== '' && !secrets.has(leaf))
        secrets.set(leaf, `[redacted ${secrets.size + 1}]`);
      return leaf;
    });
  }
  const scrub = scrubber(secrets);
  const scrubbed = entries.map((entry) =>
    mapLeaves(
      entry,
      '',
      true,
      (leaf, path) => {
        // Every flag is true or false, so only those in the named fields are taken for copies.
        if (typeof leaf === 'boolean' && !isSecret(path)) return leaf;
        return secrets.get(leaf) ?? (typeof leaf === 'string' ? scrub(leaf) : leaf);
      },
      scrub,
    ),
  ) as Entry[];
  const header = scrubbed[0] as Entry & { type: 'started' };
  scrubbed[0] = {
    ...header,
    redacted: [...new Set([...(header.redacted ?? []), ...(fields as readonly string[])])],
  };
  return {
    entries: scrubbed,
    unmatched: (fields as readonly string[]).filter((field) => !matched.has(field)),
  };
}

type Leaf = string | number | boolean;

function mapLeaves(
  value: Json | undefined,
  path: string,
  isEnvelope: boolean,
  map: (leaf: Leaf, path: string) => Json,
  mapKey = (key: string): string => key,
): Json | undefined {
  if (value === undefined || value === null) return value;
  if (isList(value)) return value.map((item) => mapLeaves(item, path, false, map, mapKey)!);
  if (!isObject(value)) return map(value, path);
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      if (isEnvelope && structure.has(key)) return [key, field];
      // A key that could be a name in code is taken for one; any other, such as an address, is data.
      const name = /^[a-z_]\w{0,23}$/i.test(key) ? key : mapKey(key);
      return [name, mapLeaves(field, `${path}.${key}`, isEnvelope && envelopes.has(key), map, mapKey)];
    }),
  );
}

const isoTimes = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

/** Replaces copies inside text, whatever their case or spacing, and also where they are escaped or cut short. */
function scrubber(secrets: ReadonlyMap<Json, string>): (text: string) => string {
  const fold = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
  const byStart = new Map<string, { readonly text: string; readonly placeholder: string }[]>();
  for (const [secret, placeholder] of secrets) {
    if (typeof secret !== 'string' && typeof secret !== 'number') continue;
    const plain = String(secret).trim();
    const spellings = [
      plain,
      ...plain.split('\n').filter((line) => line.length >= leastPrefix),
      JSON.stringify(plain).slice(1, -1),
      encodeURIComponent(Buffer.from(plain).toString()),
    ];
    for (const text of new Set(spellings.map((spelling) => fold(spelling).trim()))) {
      if (text === '' || text.replace(placeholders, '') === '') continue;
      addTo(byStart, text.slice(0, leastPrefix), { text, placeholder });
    }
  }
  const lengths = [...new Set([...byStart.keys()].map(({ length }) => length))].sort(
    (one, other) => other - one,
  );
  const isWord = (character: string | undefined): boolean =>
    character !== undefined && /[\p{L}\p{N}]/u.test(character);

  return (text) => {
    if (isoTimes.test(text)) return text;
    // `origins[i]` is where the folded text's character `i` comes from.
    let folded = '';
    const origins: number[] = [];
    for (const { 0: piece, index } of text.matchAll(/\[redacted \d+\]|\s+|[^]/gu)) {
      const part = piece.startsWith('[r') ? '\0' : fold(piece);
      folded += part;
      for (let count = 0; count < part.length; count++) origins.push(index);
    }
    origins.push(text.length);
    let [result, copied] = ['', 0];
    for (let at = 0; at < folded.length; at++) {
      let [longest, placeholder] = [0, ''];
      for (const length of lengths) {
        for (const secret of byStart.get(folded.slice(at, at + length)) ?? []) {
          let same = 0;
          while (same < secret.text.length && folded[at + same] === secret.text[same]) same++;
          // A short value is only itself where it is not part of a longer word.
          const isPart = same < 6 && (isWord(folded[at - 1]) || isWord(folded[at + same]));
          if (!isPart && (same > longest || (same === longest && same === secret.text.length)))
            [longest, placeholder] = [same, secret.placeholder];
        }
      }
      if (longest === 0) continue;
      result += text.slice(copied, origins[at]) + placeholder;
      at += longest - 1;
      copied = origins[at + 1]!;
    }
    return result + text.slice(copied);
  };
}
