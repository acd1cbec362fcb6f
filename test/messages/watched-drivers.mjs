// Lets a program die just after any write that it has made durable. As a module hook, this file takes the place of
// the SQLite driver, whose own methods cannot be replaced.
import { DatabaseSync as Driver } from '@photostructure/sqlite';
import pg from 'pg';

const isWrite = /(INSERT INTO|UPDATE) (\S+\.)?(runs|messages)\b/;
let writesLeft = Infinity;

export function dieAfter(writes) {
  writesLeft = writes;
}

function wrote() {
  if (--writesLeft === 0) process.kill(process.pid, 'SIGKILL');
}

export function resolve(name, context, next) {
  const isReplaced = name === '@photostructure/sqlite' && context.parentURL !== import.meta.url;
  return next(isReplaced ? import.meta.url : name, context);
}

export function DatabaseSync(...given) {
  const database = new Driver(...given);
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
