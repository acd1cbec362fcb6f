// Lets a program die just after any write that it has made durable.
import { createRequire } from 'node:module';
import pg from 'pg';

const isWrite = /(INSERT INTO|UPDATE) (\S+\.)?(runs|messages)\b/;
let writesLeft = Infinity;

export function dieAfter(writes) {
  writesLeft = writes;
}

function wrote() {
  if (--writesLeft === 0) process.kill(process.pid, 'SIGKILL');
}

// The SQLite driver's own methods cannot be replaced, so its class is, where the built package requires it.
const require = createRequire(import.meta.url);
const driver = require('@photostructure/sqlite');
require.cache[require.resolve('@photostructure/sqlite')].exports = { ...driver, DatabaseSync };

function DatabaseSync(...given) {
  const database = new driver.DatabaseSync(...given);
  const prepare = database.prepare.bind(database);
  let isWriting = false;
  const watched = (sql) => {
    const statement = prepare(sql);
    const run = (...values) => {
      const result = statement.run(...values);
      isWriting ||= isWrite.test(sql);
      if (isWriting && !database.isTransaction) {
        isWriting = false;
        wrote();
      }
      return result;
    };
    const others = ['get', 'all', 'iterate'].map((name) => [name, statement[name].bind(statement)]);
    return { ...Object.fromEntries(others), run };
  };
  return Object.defineProperty(database, 'prepare', { value: watched });
}

pg.Client.prototype.query = new Proxy(Reflect.get(pg.Client.prototype, 'query'), {
  async apply(query, client, [statement]) {
    const result = await Reflect.apply(query, client, [statement]);
    if (isWrite.test(statement.text)) wrote();
    return result;
  },
});
