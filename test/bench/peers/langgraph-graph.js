import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { first, merged, routes } from './routes.js';

/** `replyTo(question, config)` gives the reply: from a list, or by an interrupt. */
export function graphOf({ stepFor, received }, replyTo) {
  const graph = new StateGraph(
    Annotation.Root({ data: Annotation(), choice: Annotation(), record: Annotation() }),
  );
  for (const [id, route] of Object.entries(routes)) {
    const step = stepFor(id);
    graph.addNode(id, ({ data }, config) => {
      const result = step(data);
      if (route === undefined) return { record: result };
      if (id === 'A_Answer') return { data: received(data, replyTo(result, config)) };
      return typeof route === 'string'
        ? { data: merged(data, result) }
        : { choice: result.choice, data: merged(data, result.output) };
    });
  }
  graph.addEdge(START, first);
  for (const [id, route] of Object.entries(routes)) {
    if (typeof route === 'object') graph.addConditionalEdges(id, ({ choice }) => choice, route);
    else graph.addEdge(id, route ?? END);
  }
  return graph;
}

export const fromList = (_, { configurable }) => configurable.replies.shift();
