import type { ModelPrompt } from '../../api/agents.ts';
import type { Context } from '../../api/bindings.ts';
import type { OpenRequest } from '../../api/run.ts';
import { findBranch, type Branch } from '../../values/branch.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList } from '../../values/json.ts';
import { listOf, shortLine, show } from '../../values/wording.ts';

/** The prompt for any gateway, ad-hoc sub-process, loop or conditional event, from what the diagram says of it. */
export function gatewayPrompt({ request, data, item }: Context<unknown>): ModelPrompt {
  const { branches = [], multiple } = request;
  // A flow with no name, or with the name of another, goes by its id.
  const nameOf = (branch: Branch): string =>
    findBranch(branches, branch.name) === branch ? branch.name : branch.id;
  const names = branches.map(nameOf);
  const one = { type: 'string', enum: names };
  return {
    instructions: instructionsFor(request, request.adHoc ? stepsIn(request, names) : waysIn(request, names)),
    material: { data, item },
    fields: { choice: { anyOf: [multiple ? { type: 'array', items: one } : one, { type: 'null' }] } },
    read({ choice, reason }) {
      if (choice === null) throw cannotTell(names, reason);
      const chosen = (isList(choice) ? choice : [choice]).map((name) =>
        typeof name === 'string' ? findBranch(branches, name) : undefined,
      );
      if (chosen.every((branch) => branch !== undefined) && (multiple || chosen.length === 1)) {
        return { choice: chosen.map(nameOf) };
      }
      const expected = `${multiple ? 'a list from' : 'one of'} ${listOf(names)}`;
      return { problem: `expected "choice" to be ${expected}, or null, but found ${show(choice)}.` };
    },
  };
}

type Line = string | false | undefined;

function instructionsFor({ name, element, documentation }: OpenRequest, question: readonly Line[]): string {
  return [
    'You make one decision in a business process, from the data of one run of it.',
    `The decision: ${name || element}`,
    documentation && `Its documentation: ${documentation}`,
    ...question,
    'If the data does not let you tell, do not guess: give null as "choice", and say in "reason" what is missing.',
  ]
    .filter(Boolean)
    .join('\n');
}

function waysIn(request: OpenRequest, names: readonly string[]): Line[] {
  const { kind, element, condition, branches = [], multiple } = request;
  const ways = branches.map(({ target, targetName }, index) => {
    const step = targetName === undefined ? target : JSON.stringify(targetName);
    const leadsTo = target === element ? '' : `, which leads to ${step}`;
    return `- ${JSON.stringify(names[index])}${leadsTo}`;
  });
  return [
    condition && `Say whether this condition holds: ${condition}`,
    kind === 'condition' && 'You are asked each time the data changes. Until it shows this, say "no".',
    multiple ? 'As "choice", list each of these that applies:' : 'As "choice", give one of these:',
    ...ways,
  ];
}

function stepsIn({ condition, branches = [] }: OpenRequest, names: readonly string[]): Line[] {
  const steps = branches.map(({ documentation, timesChosen = 0 }, index) => {
    const about = documentation === undefined ? '' : `: ${documentation}`;
    return `- ${JSON.stringify(names[index])} (times chosen so far: ${timesChosen})${about}`;
  });
  return [
    condition && `The work is complete when this holds: ${condition}`,
    'As "choice", list the steps to do next. Once they are done, you may be asked again, with their results in the data.',
    ...steps,
    'An empty list says that nothing more is to be done.',
  ];
}

/** This is not retried: asking until a branch comes back would be forcing a guess. */
function cannotTell(names: readonly string[], reason: unknown): ParleyError {
  const why = shortLine(reason, 500);
  return new ParleyError(
    'HANDLER_FAILED',
    `expected ${listOf(names)}, but the model could not tell${why ? `: ${JSON.stringify(why)}` : ''}. Give the judge better instructions, or bind another, and retry the run.`,
  );
}
