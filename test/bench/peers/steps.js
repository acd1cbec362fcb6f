// The peers call Parley's own handlers, judges and guards, and validate with the same schemas, so that
// the comparison is of the engines. They keep no journal, and neither copy nor freeze outputs.
import { schemaProblems } from '../dist/engine/values/schema.js';
import { journalFormat, rulesOf } from '../dist/engine/journal/formats.js';
import { discussion } from '../dist/handlers/discussion/index.js';
import { process } from '../discussions.js';
import { merged, routes } from './routes.js';

const [handlers, judges, guards, schemas] = ['handlers', 'judges', 'guards', 'schemas'].map(
  (part) => discussion[part][process],
);

const rules = rulesOf(journalFormat);

function conform(problems) {
  if (problems.length > 0) throw new Error(problems.join('\n'));
}

export function accept(input) {
  conform(schemaProblems(schemas.input, input));
  conform(schemas.checkInput(input));
  return input;
}

/** A function from the data to the step's result. */
export function stepFor(id) {
  const call = handlers[id]?.handler ?? judges[id].judge;
  const guard = guards[id] ?? {};
  const branches = Object.entries(judges[id] ? routes[id] : {}).map(([name, target]) => ({
    id: name,
    name,
    target,
  }));
  const [request, callers] = [{ branches }, []];
  return (data) => {
    const context = { data, request, callers, rules, now: Date.now(), notify() {} };
    let result = guard.instead?.(context);
    if (result === undefined) {
      result = call(guard.show ? { ...context, data: guard.show(context) } : context);
      if (guard.review) result = guard.review(result, context);
    }
    if (schemas.records[id]) conform(schemaProblems(schemas.records[id], result));
    return typeof result === 'string' ? { choice: result } : result;
  };
}

export const received = (data, reply) =>
  merged(data, { reply: merged(reply, { by: data.askedOf, at: new Date().toISOString() }) });
