import type { Run } from '../../../api/run.ts';
import type { Party } from '../../../values/party.ts';
import type { RequestStatus, Story } from '../views.ts';
import { hasCode, keepLive, runPath, type Client } from './client.ts';
import { button, facts, fill, h, notice, pageHead, type Child } from './dom.ts';
import { typedField } from './fields.ts';
import { query } from './pager.ts';
import { RequestList } from './request-list.ts';
import { closingInWords, sequelInWords } from './request-view.ts';
import { StoryView } from './story-view.ts';
import { fromNow, statusBadge } from './words.ts';

const mostRequests = 100;

export function runPage(main: HTMLElement, client: Client, me: Party, id: string): void {
  const path = runPath(id);
  const head = h('div');
  const problem = h('p', { class: 'problem', role: 'alert' });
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

  let shown: Run | undefined;
  const refresh = keepLive(async () => {
    const run = await client.get<Run>(path).catch((thrown: unknown) => {
      if (!hasCode(thrown, 'UNKNOWN_RUN')) throw thrown;
    });
    if (run === undefined) {
      shown = undefined;
      return fill(
        main,
        pageHead('Run'),
        notice('There is no such run', 'It may have been pruned from the store.'),
      );
    }
    if (run !== shown) {
      const told = await client.get<Story>(`${path}/story`);
      if (!shown && wanted !== undefined) fill(stale, await whyNotOpen(client, path, wanted));
      if (!shown) fill(main, h('div', 'run-head', head, actions), problem, stale, story.element, dialog);
      shown = run;
      const times = [
        ['started ', fromNow(run.startedAt)],
        ['moved ', fromNow(run.updatedAt)],
      ];
      fill(
        head,
        pageHead(told.pictures[0]?.name ?? run.process, statusBadge(run.status)),
        facts(h('code', {}, id), ...times),
      );
      retry.hidden = run.status !== 'incident';
      actions.hidden = !['running', 'waiting', 'incident'].includes(run.status);
      fill(
        waits,
        waitsOf(run).map((line) => h('li', {}, line)),
      );
      story.update(told, run);
    }
    const open = run.open.filter(({ due }) => due === undefined);
    const listed = open.filter((request, index) => index < mostRequests || request.id === wanted);
    await requests.update(
      listed.map((request) => ({ run: id, request })),
      wanted,
    );
  });
}

/** For an address that was made for one request. Nothing, while that is open. */
async function whyNotOpen(client: Client, path: string, request: string): Promise<Child> {
  try {
    const { closed, sequel } = await client.get<RequestStatus>(
      `${path}/request?id=${encodeURIComponent(request)}`,
    );
    return (
      closed && [
        'The question of this link is no longer open. ',
        closingInWords(closed),
        sequelInWords(sequel),
      ]
    );
  } catch (thrown) {
    if (!hasCode(thrown, 'UNKNOWN_REQUEST')) throw thrown;
    return 'This run has no such question as the link names.';
  }
}

/** What the run waits for that nobody can do from here. */
function waitsOf({ open, pending = [], error }: Run): Child[] {
  const left = open.filter(({ due }) => due === undefined).length - mostRequests;
  const timers = open.flatMap(({ name, due }) =>
    due === undefined ? [] : [[`“${name}” fires `, fromNow(due), '.']],
  );
  const steps = pending
    .filter(({ element }) => element !== error?.element)
    .map(({ name, attempts, retryAt }): Child => {
      if (retryAt !== undefined) return [`“${name}” will be tried again `, fromNow(retryAt), '.'];
      return `“${name}” ${attempts === 0 ? 'waits for a program that has its handler' : 'is being worked on'}.`;
    });
  return [...(left > 0 ? [`${left} more requests are open.`] : []), ...timers, ...steps].slice(
    0,
    mostRequests,
  );
}

function cancelDialog(confirm: (reason: unknown) => void): HTMLDialogElement {
  const reason = typedField({ label: 'Reason', need: 'optional' }, h('input', { type: 'text' }));
  const form = h(
    'form',
    'stack',
    h('h2', { id: 'cancel-title' }, 'Cancel this run?'),
    h('p', 'muted', 'Everything that is open is withdrawn. This cannot be undone.'),
    reason.element,
    h(
      'div',
      'actions',
      h('button', 'danger', 'Cancel the run'),
      button('Keep it', () => dialog.close()),
    ),
  );
  const dialog = h('dialog', { 'aria-labelledby': 'cancel-title' }, form);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    dialog.close();
    confirm(reason.read());
  });
  return dialog;
}
