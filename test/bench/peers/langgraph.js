import { randomUUID } from 'node:crypto';
import { Command, interrupt } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { questionIn } from '../dist/engine/values/question.js';
import { input } from '../discussions.js';
import { fromList, graphOf } from './langgraph-graph.js';
import * as steps from './steps.js';

/** With no checkpointer and no interrupt, which is LangGraph at its quickest. */
export function inMemory() {
  const graph = graphOf(steps, fromList).compile();
  return async (replies) =>
    (await graph.invoke({ data: steps.accept(input) }, { configurable: { replies: [...replies] } })).record;
}

export async function onStore(store) {
  const isPostgres = store.startsWith('postgres');
  const checkpointer = (isPostgres ? PostgresSaver : SqliteSaver).fromConnString(store);
  await checkpointer.setup();
  if (!isPostgres) checkpointer.db.pragma('synchronous = FULL');
  const graph = graphOf(steps, (asked) => interrupt(questionIn(asked))).compile({ checkpointer });
  // It writes when the graph stops, as Parley does around pure steps, and not after every node.
  const config = (id) => ({ configurable: { thread_id: id }, durability: 'exit' });
  return {
    async suspend() {
      const id = randomUUID();
      await graph.invoke({ data: steps.accept(input) }, config(id));
      return id;
    },
    resume: async (id, reply) => (await graph.invoke(new Command({ resume: reply }), config(id))).record,
    close: () => (isPostgres ? checkpointer.end() : checkpointer.db.close()),
  };
}
