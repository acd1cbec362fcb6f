import { isVote, putsQuestion } from '../../api/bundle.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { isForPerson, isQuestion } from '../../present/open-requests.ts';
import { hasWork } from './steps.ts';
import type { Call, Tool } from './tool.ts';

const mostOpen = 25;

/** What an agent needs for its next move, and no more: every word costs it context. */
export async function describeRun(
  call: Call,
  run: Run,
  { resumes }: Pick<Tool, 'resumes'> = {},
): Promise<object> {
  const { id, process, key, status, end, output, open, pending, preconditions, error } = run;
  const { hasMoved, returned, notes, sequels, decisions, earlierNotes, olderNotes, metadata } =
    await call.news.read(run);
  const some = <T>(list: readonly T[]): readonly T[] | undefined =>
    list.length > 0 ? list.slice(-mostOpen) : undefined;
  return {
    instance: id,
    process,
    subject: key,
    status,
    end,
    output,
    data: run.data,
    ...(resumes && { metadata, earlierNotes: some(earlierNotes), olderNotes: olderNotes || undefined }),
    preconditions: hasMoved ? undefined : preconditions,
    returned: some(returned),
    decisions: some(decisions),
    notes: some(notes),
    receipts: some(sequels)?.map(({ request, kind, text }) => ({ request, kind, tellThePerson: text })),
    open: open.slice(0, mostOpen).map((request) => describeRequest(call, run, request)),
    moreOpen: open.length > mostOpen ? open.length - mostOpen : undefined,
    pending: pending?.slice(0, mostOpen).map(({ id: request, element, name, retryAt, error: incident }) => ({
      node: element,
      request,
      name,
      retryAt,
      incident,
    })),
    incident: error,
    hint: hintFor(call, run),
  };
}

function describeRequest({ options }: Call, run: Run, request: OpenRequest): object {
  const { id, element, openedAt: _openedAt, callers: _callers, card, branches, ...rest } = request;
  return {
    node: element,
    request: id,
    ...rest,
    // The tool `ask` has the schema of a question already, and it is long.
    schema: request.callee === undefined ? request.schema : undefined,
    other: card?.other,
    branches: branches?.map(({ id: flow, name, ...others }) => ({ name: name || flow, ...others })),
    answerWith: isForPerson(request) ? options.waysToAnswer(run, request) : undefined,
  };
}

function hintFor(call: Call, run: Run): string | undefined {
  const { engine } = call;
  const { status, error } = run;
  const { bundles } = engine;
  const inputHint = (isMeant: (process: string) => boolean): string =>
    bundles
      .flatMap(({ process, asking, polling }) => (isMeant(process) ? (asking ?? polling ?? []) : []))
      .map((each) => ` ${each.inputHint}`)
      .join('');
  if (status === 'incident' && error?.code === 'INVALID_INPUT') {
    const fields = inputHint((process) => error.message.includes(process));
    const step = run.pending?.find(
      ({ process, element }) => process === error.process && element === error.element,
    );
    return `Nothing is lost. Call workflow_complete with node "${step?.id ?? error.element}", and the whole input of the called process as facts.${fields} If a handler supplies that input, mend it and call workflow_retry instead.`;
  }
  if (status === 'incident') return 'Mend the cause, then call workflow_retry.';
  const asker = run.open.find(({ callee }) => putsQuestion(bundles, callee));
  if (asker) {
    return `${asker.element} waits for its question. Call workflow_complete with node "${asker.id}", and the input of the called process as facts.${inputHint((process) => process === asker.callee)}`;
  }
  if (hasWork(call, run)) return undefined;
  const persons = run.open.filter(isForPerson);
  if (persons.length > 0 && !persons.some(isQuestion))
    return 'The step is for a person. Show them its name and answerWith; do not do it or run those commands yourself. Then call workflow_next with wait: true.';
  if (persons.some(({ callers }) => isVote(bundles, callers)))
    return 'Each question is for the person in its askedOf alone. Pass on its prompt and answerWith; do not answer it or run those commands yourself. Then call workflow_next with wait: true.';
  if (persons.length > 0) {
    return 'The question is for the person. Show them its prompt and answerWith; do not answer it or run those commands yourself. Then call workflow_next with wait: true.';
  }
  return status === 'running' ? 'A handler is still at work. Call workflow_next to wait for it.' : undefined;
}
