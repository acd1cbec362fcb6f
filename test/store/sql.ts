import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';

/** Runs statements on a SQLite file (the schema `store`) from outside, and lets go of it. */
export function sql(file: string, statements: string) {
  attached(file, (database) => database.exec(statements));
}

/** The first column of the first row. */
export const sqlValue = (file: string, query: string) =>
  attached(file, (database) => (database.prepare(query).get() as unknown[])[0]);

function attached<T>(file: string, use: (database: DatabaseSyncInstance) => T) {
  const database = new DatabaseSync(':memory:', { timeout: 5000, returnArrays: true });
  database.prepare('ATTACH ? AS store').run(file);
  try {
    return use(database);
  } finally {
    database.exec('DETACH store');
    database.close();
  }
}
