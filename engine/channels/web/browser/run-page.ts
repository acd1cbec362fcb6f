import { isNeglected } from '../../../api/attention.ts';
import type { Entry } from '../../../api/entry.ts';
import type { Run } from '../../../api/run.ts';
import type { Party } from '../../../values/party.ts';
import type { RequestStatus, RunStory } from '../views.ts';
import { hasCode, keepLive, requestPath, runPath, type Client } from './client.ts';
import { formDialog } from './dialog.ts';
import { button, facts, fill, h, notice, pageHead, problemLine, type Child } from './dom.ts';
import { typedField } from './fields.ts';
import { query } from './list-query.ts';
import { RequestList } from './request-list.ts';
import { closingInWords, sequelInWords } from './request-view.ts';
import { runBadge } from './run-row.ts';
import { StoryView } from './story-view.ts';
import { fromNow } from './words.ts';

const mostRequests = 100;
const mostLines = 2_000;

export function runPage(main: HTMLElement, client: Client, me: Party, id: string): void {
  const path = runPath(id);
  const head = h('div');
  const problem = problemLine();
  const requests = new RequestList(client, me, () => refresh());
  const waits = h('ul', 'waits');
  const story = new StoryView('path');
  const act = (action: string, body: object): void => {
    fill(problem);
    client.post(`${path}/${action}`, body).then(refresh, (thrown: Error) => fill(problem, thrown.message));
  };
  const dialog = cancelDialog((reason) => act('cancel', { reason }));
  const retry = button('Retry', () => act('retry', { wait: false }), 'primary');
  const cancel = button('Cancel run…', () => dialog.showModal());
  const actions = h('div', { class: 'actions', hidden: true }, retry, cancel);
  main.classList.add('wide');
  const wanted = query.get('request') ?? undefined;
  const stale = h('p', { class: 'verdict warning', role: 'status' });
  story.now.append(requests.element, waits);

  let shown: { readonly run: Run; readonly seq: number } | undefined;
  let troubles = '';
  /** The journal is asked, as a note or a migration may leave the run itself looking the same. */
  async function catchUp(): Promise<Run> {
    if (shown) {
      const { entries } = await client.get<{ entries: Entry[] }>(`${path}/journal?after=${shown.seq}`);
      if (entries.length === 0) return shown.run;
    }
    // In this order, whatever happens between the two is in the journal's next entries.
    const told = await client.get<RunStory>(`${path}/story?latest=${mostLines}`);
    const run = await client.get<Run>(path);
    if (shown) for (const outdated of [problem, stale]) fill(outdated);
    else if (wanted !== undefined) fill(stale, await whyNotOpen(client, id, wanted));
    if (!shown) fill(main, h('div', 'run-head', head, actions), problem, stale, story.element, dialog);
    shown = { run, seq: told.lines.at(-1)!.seq };
    troubles = '';
    retry.hidden = !told.allowed.includes('retry');
    cancel.hidden = !told.allowed.includes('cancel');
    actions.hidden = told.allowed.length === 0;
    if (cancel.hidden) dialog.close();
    story.update(told, run);
    return run;
  }

  const refresh = keepLive(async () => {
    const run = await catchUp().catch((thrown: unknown) => {
      if (!hasCode(thrown, 'UNKNOWN_RUN', 'FORBIDDEN')) throw thrown;
    });
    if (run === undefined) {
      shown = undefined;
      return fill(
        main,
        pageHead('Run'),
        notice(
          'There is no such run',
          'It may have been pruned from the store, or you may not be allowed to see it.',
        ),
      );
    }
    // Time alone can make a step one that needs attention.
    if (
      troubles !== (troubles = JSON.stringify([run.pending?.map((step) => isNeglected(step, Date.now()))]))
    ) {
      fill(head, headOf(run));
      fill(
        waits,
        waitsOf(run).map((line) => h('li', {}, line)),
      );
    }
    const open = run.open.filter(({ due }) => due === undefined);
    const listed = open.filter((request, index) => index < mostRequests || request.id === wanted);
    const items = listed.map((request) => ({ run: id, request }));
    // Whoever came for one request must not find another in its place.
    await (wanted === undefined ? requests.keepUpWith(items) : requests.update(items, wanted));
  });
}

function headOf(run: Run): Child {
  const { id, process, processName = process, subject, startedAt, updatedAt, endName } = run;
  return [
    pageHead(processName, runBadge(run)),
    subject && h('p', { class: 'subject', dir: 'auto' }, subject),
    facts(
      endName && `Ended at “${endName}”`,
      ['started ', fromNow(startedAt)],
      ['moved ', fromNow(updatedAt)],
      h('code', {}, id),
    ),
  ];
}

/** For an address that was made for one request. Nothing, while that is open. */
async function whyNotOpen(client: Client, run: string, request: string): Promise<Child> {
  try {
    const { closed, sequel } = await client.get<RequestStatus>(requestPath(run, request));
    return (
      closed && [
        'The question of this link is no longer open. ',
        closingInWords(closed),
        sequelInWords(closed, sequel),
      ]
    );
  } catch (thrown) {
    if (!hasCode(thrown, 'UNKNOWN_REQUEST')) throw thrown;
    return 'This run has no such question as the link names.';
  }
}

/** What the run waits for that nobody can do from here. */
function waitsOf({ open, pending = [] }: Run): Child[] {
  const left = open.filter(({ due }) => due === undefined).length - mostRequests;
  const timers = open.flatMap(({ name, due }) =>
    due === undefined ? [] : [[`“${name}” fires `, fromNow(due), '.']],
  );
  const steps = pending
    .filter(({ error, lastError }) => !error && !lastError)
    .map((step): Child => {
      const { name, retryAt, unclaimedSince } = step;
      if (retryAt !== undefined) return [`“${name}” will be tried again `, fromNow(retryAt), '.'];
      if (unclaimedSince === undefined) return `“${name}” is being worked on.`;
      const since = isNeglected(step, Date.now()) && [
        ' It was due ',
        fromNow(unclaimedSince),
        ', and none has taken it up.',
      ];
      return h(
        'span',
        { class: since && 'caution' },
        `“${name}” waits for a program that has its handler.`,
        since,
      );
    });
  return [...(left > 0 ? [`${left} more requests are open.`] : []), ...timers, ...steps].slice(
    0,
    mostRequests,
  );
}

function cancelDialog(confirm: (reason: unknown) => void): HTMLDialogElement {
  const reason = typedField({ label: 'Reason', need: 'optional' }, h('input', { type: 'text' }));
  const content = [
    h('p', 'muted', 'Everything that is open is withdrawn. This cannot be undone.'),
    reason.element,
  ];
  const dialog = formDialog('Cancel this run?', content, h('button', 'danger', 'Cancel the run'), () => {
    dialog.close();
    confirm(reason.read());
  });
  return dialog;
}
