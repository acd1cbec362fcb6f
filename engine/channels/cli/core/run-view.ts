import type { OpenRequest, PendingStep, Run, RunStatus } from '../../../api/run.ts';
import { isQuestion } from '../../../present/open-requests.ts';
import { takesOwnWords } from '../../../present/own-words.ts';
import { shapeOf } from '../../../values/form-schema.ts';
import { describeParty } from '../../../values/party.ts';
import { listOf } from '../../../values/wording.ts';
import { nextDue } from './due-times.ts';
import { commandFor, runCommand, type Resumption } from './next-commands.ts';
import { withoutPassword } from './store-target.ts';
import { bold, cyan, dim, indented, lines, oneLine, red, yellow, type Text } from './terminal.ts';
import { counted, when } from './time-words.ts';

const statusWords: Readonly<Record<RunStatus, readonly [verb: string, colour: (text: Text) => Text]>> = {
  running: ['is running', cyan],
  waiting: ['is waiting', yellow],
  incident: ['holds an incident', red],
  // Not green: an end may be one where nothing was settled.
  ended: ['ended', bold],
  failed: ['failed', red],
  cancelled: ['was cancelled', dim],
  stuck: ['is stuck', red],
};

export function colouredStatus(status: RunStatus): Text {
  return statusWords[status][1](status);
}

export function headline({ id, process, status, end, error }: Run): Text {
  const [verb, colour] = statusWords[status];
  const at = end !== undefined && ` at ${end}`;
  return ['Run ', bold(id), ` of ${process} `, colour(verb), at, error ? `: ${error.message}` : '.'];
}

export function titleOf({
  name,
  element,
  index,
  card,
}: Pick<OpenRequest, 'name' | 'element' | 'index' | 'card'>): string {
  return `${oneLine(card?.question ?? name) || element}${index === undefined ? '' : ` (item ${index + 1})`}`;
}

/** The title above `particulars`, which end in the question itself. */
export function headingOf(request: OpenRequest): string {
  if (request.card === undefined) return titleOf(request);
  return `A ${request.card.isFollowUp ? 'follow-up' : 'question'} for ${describeParty(request.askedOf)}`;
}

/** What somebody needs to know to resolve a request. */
export function particulars(request: OpenRequest): string[] {
  const { prompt, documentation, lane, role, skills, preconditions, item, due, deadline, condition } =
    request;
  const said =
    prompt === undefined
      ? [
          documentation,
          lane && `Lane: ${oneLine(lane)}`,
          role && `Role: ${role}`,
          skills?.length && `Skills: ${skills.join(', ')}`,
          ...(preconditions ?? []).map(({ text }) => `Precondition: ${text}`),
          item !== undefined && `Item: ${JSON.stringify(item)}`,
        ]
      : [deadline === undefined ? prompt : `${prompt}\n`];
  return [
    ...said,
    condition && `Condition: ${condition}`,
    due && `Due: ${when(due)}`,
    deadline && `Deadline: ${when(deadline)}`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}

/** What the capitals in a request's command stand for. */
function legend(request: OpenRequest): string | undefined {
  const { branches, multiple, facts, options, schema, form, card } = request;
  if (facts) return `JSON is an object with ${listOf(facts, 'and')}.`;
  if (branches) {
    const isOnlyWayTo = (target: string): boolean =>
      branches.filter((each) => each.target === target).length === 1;
    const names = listOf(
      branches.map(({ id, name, target }) => oneLine(name) || (isOnlyWayTo(target) ? target : id)),
    );
    return `BRANCH is ${names}${multiple ? '; repeat --choice for several' : ''}.`;
  }
  if (schema === undefined && options?.length) {
    const ownWords = card?.other ? ', or something else with --other' : ', or your own words';
    return `REPLY is ${listOf(options.map(({ id }) => id))}${takesOwnWords(request) ? ownWords : ''}.`;
  }
  const shape = schema ?? form;
  const keys = shape === undefined ? [] : shapeOf(shape, shape).members.map(({ key }) => key);
  return keys.length > 0 ? `JSON is an object with ${listOf(keys, 'and')}.` : undefined;
}

function requestView(request: OpenRequest, run: Run, from: Resumption, brief: boolean): Text {
  const command = commandFor(request, run, from);
  const hint = legend(request);
  const body = brief ? [] : particulars(request);
  return lines(
    [
      bold(brief ? titleOf(request) : headingOf(request)),
      dim(`  ${isQuestion(request) ? 'question' : request.kind} ${request.id}`),
    ],
    body.length > 0 && [indented(body.join('\n'), '  '), isQuestion(request) && '\n'],
    command && ['  ', cyan(command)],
    hint && dim(`  ${hint}`),
  );
}

function pendingView(step: PendingStep): Text {
  const state =
    step.retryAt !== undefined
      ? `To be tried again at ${when(step.retryAt)}, after ${counted(step.attempts, 'attempt')}.`
      : step.attempts === 0
        ? 'Waits for a worker, or for a command with the --handlers that bind it.'
        : `Left to its handler, after ${counted(step.attempts, 'attempt')} so far. Only a program with the --handlers that bind it runs it.`;
  return lines([bold(titleOf(step)), dim(`  step ${step.id}`)], `  ${state}`);
}

const mostShown = 20;

/** The run's state, and each thing that can be done with the command that does it. `seen` requests are brief. */
export function runView(run: Run, from: Resumption, seen: ReadonlySet<string> = new Set()): Text {
  const pending = (run.pending ?? []).filter(({ element }) => element !== run.error?.element);
  const steps = [
    ...run.open.slice(0, mostShown).map((request) => requestView(request, run, from, seen.has(request.id))),
    ...pending.slice(0, mostShown).map(pendingView),
  ];
  const hidden = run.open.length + pending.length - steps.length;
  const isTimed = nextDue(run, { deadlines: false }) < Infinity;
  const movesByItself = pending.length > 0 || isTimed;
  const hint = (words: string, command: string): Text =>
    lines(words, ['  ', cyan(runCommand(command, run, from))]);
  const needsPassword =
    from.store !== undefined &&
    from.store !== process.env.PARLEY_STORE &&
    withoutPassword(from.store) !== from.store;
  const blocks = [
    ...steps,
    hidden > 0 && `And ${hidden} more, which --json lists.`,
    run.status === 'incident' && hint('Once the cause is mended:', 'retry'),
    movesByItself &&
      hint(`${isTimed ? 'When that is due, a' : 'A'} worker carries the run on, and so does:`, 'next'),
  ].filter((block) => block !== false);
  if (blocks.length > 0 && needsPassword) blocks.push("The store's password is left out: set PGPASSWORD.");
  return [headline(run), blocks.map((block) => ['\n\n', block])];
}
