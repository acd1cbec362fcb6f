import { withoutOccurrences } from '../../journal/request-id.ts';
import { calleeOf } from '../../machine/elements/call-activity.ts';
import { wakeOf, type Request, type State, type Token } from '../../machine/state.ts';
import { tokensAround } from '../../machine/walk.ts';
import { partsOf } from '../../model/event-parts.ts';
import { eventStartsOf, nodesIn } from '../../model/graph.ts';
import { namesOfEvent } from '../../model/traits.ts';
import { factsOf } from '../../runtime/actor/expressions.ts';
import { shownSchemaOf } from '../../runtime/actor/outcomes.ts';
import { branchesFor, kindOf } from '../../runtime/actor/request-view.ts';
import { resolverOf } from '../../runtime/actor/resolver.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { isObject } from '../../values/json.ts';
import type { Reply } from '../../values/reply.ts';
import type { MoveStep } from '../moves/moves-file.ts';
import { otherText } from './boundary-values.ts';
import type { Ignored } from './reduction.ts';
import type { InputGenerator } from './input-generator.ts';
import { withData, type PathStep } from './path-step.ts';
import { examplesOf, whyNoExample } from './schema-examples.ts';

const mostOptions = 10;
/** An inclusive gateway or ad-hoc sub-process with more branches than this is not tried in every combination. */
const mostCombined = 8;

/** All that the world could do next to a run at rest. Some of it may be refused. */
export function nextSteps(
  deployment: Deployment,
  state: State,
  now: number,
  generator: InputGenerator,
  ignored: Ignored,
): PathStep[] {
  const isKept = (request: Request): boolean => !ignored.requests.has(request);
  const steps = [...state.requests.values()]
    .filter((request) => isKept(request) && resolverOf(deployment, request) === 'outside')
    .flatMap((request) => stepsAt(deployment, request, generator));
  const turning = generator.turning(state, now);
  const all = [
    ...steps,
    ...steps.flatMap((step) =>
      step.carriesTo === undefined ? [] : turning.map((candidate) => withData(step, candidate)),
    ),
  ];

  const [next] = [...state.timed].filter(isKept).sort((one, other) => wakeOf(one) - wakeOf(other));
  if (next === undefined) return all;
  const advanceMs = Math.max(0, wakeOf(next) - now);
  all.push({ move: { advanceMs }, name: nameOf(next) });
  // Work that takes nearly until one timer is due starts the next timer late, and so changes which comes first.
  if (!ignored.times && advanceMs > 1 && steps.length > 0 && hasOtherTimer(deployment, next))
    all.push({ move: { advanceMs: advanceMs - 1 } });
  return all;
}

function hasOtherTimer({ processes }: Deployment, { node }: Request): boolean {
  return nodesIn(processes)
    .flatMap(partsOf)
    .some((other) => other !== node && other.event?.type === 'timer');
}

function nameOf({ id, token }: Request): string | undefined {
  return token?.iteration ? undefined : withoutOccurrences(id);
}

function stepsAt(deployment: Deployment, request: Request, generator: InputGenerator): PathStep[] {
  const { id, node, purpose, question, token, flowScope } = request;
  const plain = (move: MoveStep): PathStep => ({ move: { request: id, ...move }, name: nameOf(request) });
  const carrier = (move: MoveStep): PathStep => ({
    ...plain(move),
    carriesTo: flowScope.instance.path,
    loose: Object.keys(move.output ?? {}),
  });
  if (factsOf(deployment, request)) return generator.facts(request).map((output) => plain({ output }));
  if (kindOf(request) === 'choice') return choicesAt(request, generator).map((choice) => carrier({ choice }));
  if (purpose === 'items') return [0, 1, 2].map((items) => plain({ output: { items } }));
  if (purpose === 'signal') return [{ ...carrier({}), move: { signal: namesOfEvent(node)[0]! } }];
  if (purpose === 'call') {
    const inputs = deployment.bundleOf(calleeOf(deployment, request))?.examples ?? [];
    return inputs.map((output) => plain({ output }));
  }
  if (purpose !== 'task') return [carrier({})];

  const errors = errorCodes(token).map((code) =>
    (generator.boundaryValues.readsErrorData ? carrier : plain)({ error: { code } }),
  );
  const standIns = generator.standInsFor(request);
  if (standIns) return [...standIns.map((output) => plain({ output })), ...errors];
  const schema = shownSchemaOf(deployment, request);
  if (schema !== undefined && question?.replyAs === undefined) {
    const outputs = examplesOf(schema).filter(isObject);
    if (outputs.length === 0)
      generator.cannot(
        request,
        `no output could be made up that conforms to its schema. ${whyNoExample(schema)}`,
      );
    return [...outputs.map((output) => carrier({ output })), ...errors];
  }
  if (question === undefined) return [carrier({}), ...errors];
  const { options = [], form } = question;
  if (options.length > mostOptions)
    generator.cannot(request, `only the first ${mostOptions} of its options were tried.`);
  const filled = form === undefined ? [] : examplesOf(form);
  if (form !== undefined && filled.length === 0)
    generator.cannot(request, `no data could be made up that fits its form. ${whyNoExample(form)}`);
  const replies: Reply[] = [
    ...options.slice(0, mostOptions).map((option) => ({ text: option.id })),
    { text: otherText },
    ...(question.card?.other ? [{ text: otherText, other: true as const }] : []),
    ...(options.length === 0 ? [{ text: ' ' }] : []),
    ...filled.map((data) => ({ data })),
    { declined: true },
    { silent: true },
  ];
  return [...replies.map((output) => plain({ output })), ...errors];
}

function choicesAt(request: Request, generator: InputGenerator): (string | string[])[] {
  const ids = branchesFor(request).map(({ id }) => id);
  const isAdHoc = request.purpose === 'activities';
  if (!isAdHoc && (request.purpose !== 'choice' || request.node.type === 'exclusive')) return ids;
  if (ids.length <= mostCombined)
    return ids.reduce<string[][]>((sets, id) => [...sets, ...sets.map((set) => [...set, id])], [[]]);
  generator.cannot(
    request,
    `its ${isAdHoc ? 'steps' : 'flows'} were tried one by one and all together, not in every combination.`,
  );
  if (isAdHoc) return [[], ...ids, ids];
  return [...ids, ids.filter((id) => !request.node.process.flows.get(id)!.isDefault)];
}

/** One code for each event that could catch an error here. */
function errorCodes(from: Token | undefined): string[] {
  const codes = new Set<string>();
  for (const { node, flowScope } of tokensAround(from)) {
    for (const { event } of [...node.boundaries, ...eventStartsOf(flowScope.scope)].flatMap(partsOf))
      if (event?.type === 'error') codes.add(event.code ?? 'ANY_ERROR');
  }
  return [...codes];
}
