import { escaped } from '../contract/escaped.ts';
import type { RunRow } from '../contract/journals.ts';
import { storedParties, unknownParties } from '../contract/parties.ts';
import type { Connection } from './connection.ts';

/** Sorts after every place in the inbox. */
export const notInInbox = 2 ** 62;

const add = `INSERT OR IGNORE INTO parties
  SELECT value, ifnull(new.inbox_rank, ${BigInt(notInInbox)}), new.id FROM json_each(new.parties);`;
const remove = `DELETE FROM parties WHERE party IN (SELECT value FROM json_each(old.parties))
  AND inbox_rank = ifnull(old.inbox_rank, ${BigInt(notInInbox)}) AND run = old.id`;
const isChanged = `(new.inbox_rank IS NOT old.inbox_rank OR party NOT IN (SELECT value FROM json_each(new.parties)))`;

/** SQLite cannot index the items of a list, so triggers keep a table that does. */
export const partiesSchema = `
  ALTER TABLE store.runs ADD parties TEXT;
  CREATE TABLE store.parties (
    party TEXT,
    inbox_rank INTEGER,
    run TEXT,
    PRIMARY KEY (party, inbox_rank, run)
  ) WITHOUT ROWID;
  CREATE TRIGGER store.parties_added AFTER INSERT ON runs WHEN new.parties IS NOT NULL BEGIN ${add} END;
  CREATE TRIGGER store.parties_changed AFTER UPDATE OF parties, inbox_rank ON runs
    WHEN new.parties IS NOT old.parties OR new.inbox_rank IS NOT old.inbox_rank
    BEGIN ${remove} AND ${isChanged}; ${add} END;
  CREATE TRIGGER store.parties_removed AFTER DELETE ON runs WHEN old.parties IS NOT NULL BEGIN ${remove}; END;
  UPDATE store.runs SET parties = json_array('${unknownParties}')
    WHERE bucket IN (SELECT bucket FROM store.buckets WHERE status IN ('running', 'waiting', 'incident'));`;

export function partiesValue(row: RunRow): string | null {
  const parties = storedParties(row);
  return parties ? JSON.stringify(parties) : null;
}

export function setParties(connection: Connection, row: RunRow, seq: number): void {
  const set = 'UPDATE runs SET parties = ? WHERE id = ? AND seq = ?';
  connection.run(set, [partiesValue(row), escaped(row.id), seq]);
}
