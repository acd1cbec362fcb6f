import { randomUUID } from 'node:crypto';
import { DatabaseSync } from '@photostructure/sqlite';
import { assign, createActor, createMachine } from 'xstate';
import { questionIn } from '../dist/engine/values/question.js';
import { input } from '../discussions.js';
import { first, merged, routes } from './routes.js';
import { accept, received, stepFor } from './steps.js';

// Synchronous actions and eventless transitions, which is XState at its quickest: no actor for each step.
function stateOf(id, route) {
  const step = stepFor(id);
  if (route === undefined)
    return { type: 'final', entry: assign(({ context }) => ({ record: step(context.data) })) };
  if (id === 'A_Answer') {
    const actions = assign(({ context, event }) => ({
      data: received(context.data, event.reply),
      question: undefined,
    }));
    return {
      entry: assign(({ context }) => ({ question: questionIn(step(context.data)) })),
      on: { reply: { target: route, actions } },
    };
  }
  if (typeof route === 'string') {
    return {
      entry: assign(({ context: { data } }) => ({ data: merged(data, step(data)) })),
      always: route,
    };
  }
  return {
    entry: assign(({ context: { data } }) => {
      const { choice, output } = step(data);
      return { choice, data: output ? merged(data, output) : data };
    }),
    always: Object.entries(route).map(([name, target]) => ({
      target,
      guard: ({ context }) => context.choice === name,
    })),
  };
}

const machine = createMachine({
  initial: first,
  context: ({ input: given }) => ({ data: given && accept(given) }),
  states: Object.fromEntries(Object.entries(routes).map(([id, route]) => [id, stateOf(id, route)])),
});

export function inMemory() {
  return (replies) => {
    const actor = createActor(machine, { input }).start();
    for (const reply of replies) actor.send({ type: 'reply', reply });
    return actor.getSnapshot().context.record;
  };
}

export function onStore(file) {
  const database = new DatabaseSync(file);
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  database.exec('CREATE TABLE IF NOT EXISTS actors (id TEXT PRIMARY KEY, snapshot TEXT NOT NULL)');
  const insert = database.prepare('INSERT INTO actors VALUES (?, ?)');
  const select = database.prepare('SELECT snapshot FROM actors WHERE id = ?');
  const update = database.prepare('UPDATE actors SET snapshot = ? WHERE id = ?');
  return {
    suspend() {
      const id = randomUUID();
      insert.run(id, JSON.stringify(createActor(machine, { input }).start().getPersistedSnapshot()));
      return id;
    },
    resume(id, reply) {
      const actor = createActor(machine, { snapshot: JSON.parse(select.get(id).snapshot) }).start();
      actor.send({ type: 'reply', reply });
      update.run(JSON.stringify(actor.getPersistedSnapshot()), id);
      return actor.getSnapshot().context.record;
    },
    close: () => database.close(),
  };
}
