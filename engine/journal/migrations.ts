import { existsSync } from 'node:fs';
import type { Consequence, Entry, Migrated, Move, Started, Timed } from '../api/entry.ts';
import { ParleyError } from '../values/errors.ts';
import { isObject } from '../values/json.ts';
import { show } from '../values/wording.ts';

/** An entry of a journal that has no migration in it. */
export type PlainEntry = Entry & (Move | Consequence);

export function lastMigration(entries: readonly Entry[]): (Entry & Migrated) | undefined {
  return entries.findLast((entry) => entry.type === 'migrated');
}

export function migratedHeader<Header extends Started>(header: Header, entries: readonly Entry[]): Header {
  const migration = lastMigration(entries);
  if (migration === undefined) return header;
  const { format = header.format, startAt, sources, bound } = migration;
  return { ...header, format, startAt, sources, bound };
}

/** The journal as it would be if the run had begun on the diagrams that it is on now. */
export function historyOf(entries: readonly Entry[]): readonly PlainEntry[] {
  const migration = lastMigration(entries);
  if (migration === undefined) return entries as readonly PlainEntry[];
  if (migration.byPosition) {
    const message = `the run was moved by position at entry ${migration.seq}, so its earlier steps are not on the diagram that it has now. It cannot be replayed, redacted or forked, and is migrated again only by position.`;
    throw new ParleyError('DOES_NOT_REPLAY', message);
  }
  const past = migration.history.map((item) => {
    const entry = typeof item === 'number' ? entries[item - 1] : item;
    if (isObject(entry) && !['migrated', 'started'].includes(entry.type)) return entry;
    const message = `expected the history in entry ${migration.seq} to list earlier entries, but found ${show(item)}.`;
    throw new ParleyError('INVALID_JOURNAL', message);
  });
  return numbered([
    migratedHeader(entries[0] as Entry & Started, entries),
    ...past,
    ...entries.slice(migration.seq),
  ] as Timed[]);
}

export function numbered(entries: readonly Timed[]): PlainEntry[] {
  return entries.map((entry, index) => Object.assign({ seq: 0 }, entry, { seq: index + 1 }));
}

/** `history` as a `migrated` entry stores it: no header, and only the `seq` of an entry that the journal has already. */
export function abridged(history: readonly Entry[], journal: readonly Entry[]): Migrated['history'] {
  const unnumbered = (entry: Entry): Timed => {
    const { seq: _, ...rest } = entry;
    return rest as Timed;
  };
  const known = new Map(journal.map((entry) => [JSON.stringify(unnumbered(entry)), entry.seq]));
  return history
    .slice(1)
    .map(unnumbered)
    .map((entry) => known.get(JSON.stringify(entry)) ?? entry);
}

/** The diagrams and decisions that these journals name, as far as those files are there today. */
export function diagramsOf(journals: readonly (readonly Entry[])[]): string[] {
  const sources = journals.flatMap((entries) => migratedHeader(entries[0] as Started, entries).sources);
  const files = new Set(sources.flatMap((source) => (source?.kind === 'schemas' ? [] : [source?.file])));
  return [...files].filter((file) => existsSync(file));
}
