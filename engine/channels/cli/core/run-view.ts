import { needsAttention } from '../../../api/attention.ts';
import type { OpenRequest, PendingStep, Run, RunStatus } from '../../../api/run.ts';
import { nextDue } from '../../../present/due-times.ts';
import { offerOf, type Offer } from '../../../present/offer.ts';
import { labelOf, requestText } from '../../../present/request-text.ts';
import { shapeOf } from '../../../values/form-schema.ts';
import { withoutPassword } from '../../../values/store-address.ts';
import { counted, listOf } from '../../../values/wording.ts';
import { bold, cyan, dim, indented, lines, oneLine, red, yellow, type Text } from '../output/terminal.ts';
import { when } from '../output/time-words.ts';
import { commandFor, runCommand, type Resumption } from './next-commands.ts';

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

/** With a remark where the status alone would hide that nothing carries the run on. */
export function statusOf(run: Run): Text {
  const isIdle = run.status === 'running' && needsAttention(run, Date.now());
  return [statusWords[run.status][1](run.status), isIdle && red(', needs attention')];
}

export function headline({ id, process, status, end, error }: Run): Text {
  const [verb, colour] = statusWords[status];
  const at = end !== undefined && ` at ${end}`;
  return ['Run ', bold(id), ` of ${process} `, colour(verb), at, error ? `: ${error.message}` : '.'];
}

/** What somebody needs to know to resolve a request. */
export function particulars(request: OpenRequest): string {
  const { due, deadline } = request;
  const times = [due && `Due: ${when(due)}`, deadline && `\nDeadline: ${when(deadline)}`];
  return [...requestText(request).lines, ...times].filter(Boolean).join('\n');
}

/** What the capitals in a request's command stand for. */
function legend(offer: Offer): string | undefined {
  if (offer.kind === 'facts') return `JSON is an object with ${listOf(offer.facts, 'and')}.`;
  if ('branches' in offer && offer.branches.length > 0) {
    const names = listOf(offer.branches.map(({ name, alias }) => oneLine(name) || alias));
    if (offer.kind !== 'branches' || !offer.multiple) return `BRANCH is ${names}.`;
    return `BRANCH is ${names}; repeat --choice for several${offer.adHoc ? ', or finish with --none' : ''}.`;
  }
  if (offer.kind === 'reply' && offer.picks.length > 0) {
    const besides = { plain: ', or your own words', other: ', or something else with --other', none: '' };
    return `REPLY is ${listOf(offer.picks.map(({ id }) => id))}${besides[offer.ownWords]}.`;
  }
  const shape = offer.kind === 'reply' ? offer.form : offer.kind === 'output' ? offer.schema : undefined;
  const keys = shape === undefined ? [] : shapeOf(shape, shape).members.map(({ key }) => key);
  return keys.length > 0 ? `JSON is an object with ${listOf(keys, 'and')}.` : undefined;
}

function requestView(request: OpenRequest, run: Run, from: Resumption, brief: boolean): Text {
  const { kind, heading } = requestText(request);
  const command = commandFor(request, run, from);
  const hint = legend(offerOf(request));
  const body = brief ? '' : particulars(request);
  return lines(
    [bold(brief ? labelOf(request) : heading), dim(`  ${kind} ${request.id}`)],
    body !== '' && [indented(body, '  '), kind === 'question' && '\n'],
    command && ['  ', cyan(command)],
    hint && dim(`  ${hint}`),
  );
}

/** Where a step stands that is no incident. */
function pendingState({ retryAt, attempts, unclaimedSince, lastError }: PendingStep): string {
  if (retryAt !== undefined)
    return `To be tried again at ${when(retryAt)}, after ${counted(attempts, 'attempt')}.`;
  const needs = 'Only a program with the --handlers that bind it runs it.';
  if (lastError)
    return `It was retried, but no program has taken it up. The last error was:\n${lastError.message}\n${needs}`;
  if (unclaimedSince !== undefined)
    return 'Waits for a worker, or for a command with the --handlers that bind it.';
  return `Left to its handler, after ${counted(attempts, 'attempt')} so far. ${needs}`;
}

function pendingView(step: PendingStep): Text {
  const state = step.error?.message ?? pendingState(step);
  return lines(
    [bold(labelOf(step)), dim(`  ${step.error ? 'incident' : 'step'} ${step.id}`)],
    indented(state, '  '),
  );
}

const mostShown = 20;

/**
 * The run's state, and each thing that can be done with the command that does it. The command that started the run
 * gives `startedHere`: it has all of the run's handlers, and the requests that it has shown are brief.
 */
export function runView(
  run: Run,
  from: Resumption,
  startedHere?: { readonly seen: ReadonlySet<string> },
): Text {
  const seen = startedHere?.seen ?? new Set();
  // The headline has the first incident.
  const first = run.pending?.find(({ error }) => error);
  const pending = (run.pending ?? []).filter((step) => step !== first);
  const hasWork = pending.some(({ error }) => !error);
  const steps = [
    ...run.open.slice(0, mostShown).map((request) => requestView(request, run, from, seen.has(request.id))),
    ...pending.slice(0, mostShown).map(pendingView),
  ];
  const hidden = run.open.length + pending.length - steps.length;
  const isTimed = nextDue(run, { deadlines: false }) < Infinity;
  const movesByItself = hasWork || isTimed;
  const hint = (words: string, command: string, setup = from): Text =>
    lines(words, ['  ', cyan(runCommand(command, run, setup))]);
  // Without handlers, `next` would leave the pending steps as this command has.
  const withHandlers =
    hasWork && from.handlers === undefined && !startedHere
      ? { ...from, handlers: 'MODULE', diagrams: from.diagrams?.length ? from.diagrams : ['DIAGRAMS'] }
      : from;
  const needsPassword =
    from.store !== undefined &&
    from.store !== process.env.PARLEY_STORE &&
    withoutPassword(from.store) !== from.store;
  const blocks = [
    ...steps,
    hidden > 0 && `And ${hidden} more, which --json lists.`,
    run.status === 'incident' && hint('Once the cause is mended:', 'retry'),
    movesByItself &&
      hint(
        `${isTimed ? 'When that is due, a' : 'A'} worker carries the run on, and so does:`,
        'next',
        withHandlers,
      ),
  ].filter((block) => block !== false);
  if (blocks.length > 0 && needsPassword) blocks.push("The store's password is left out: set PGPASSWORD.");
  return [headline(run), blocks.map((block) => ['\n\n', block])];
}
