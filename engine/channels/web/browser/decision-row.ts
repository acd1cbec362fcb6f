import type { RememberedDecision } from '../../../api/decisions.ts';
import { nameOf } from '../../../present/request-text.ts';
import { isUnlimited } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { isSameParty } from '../../../values/same-party.ts';
import { capitalized } from '../../../values/wording.ts';
import { runPath, type Client } from './client.ts';
import { button, facts, fill, h, newId, onSubmit, problemLine } from './dom.ts';
import { fromNow } from './words.ts';

/** `tell` is given what came of withdrawing it. */
export function decisionRow(
  decision: RememberedDecision,
  client: Client,
  me: Party,
  tell: (news: string) => void,
): HTMLElement {
  const { status, scope, questionId, question, answer, answeredBy, at, run, withdrawn } = decision;
  const mayWithdraw = isUnlimited(me) || isSameParty(answeredBy, me);
  const titleId = newId();
  const row = h('li', status);
  const withdraw = button('Withdraw', () => openForm(), { 'aria-describedby': titleId });
  function openForm(): void {
    const form = withdrawalForm(decision, client, tell, () => {
      form.remove();
      withdraw.hidden = false;
      withdraw.focus();
    });
    withdraw.hidden = true;
    row.append(form);
    form.querySelector('input')!.focus();
  }
  fill(
    row,
    h('h2', { id: titleId, dir: 'auto' }, question),
    h('p', { class: 'decided', dir: 'auto' }, answer),
    facts(
      [h('bdi', {}, nameOf(answeredBy)), ', ', fromNow(at)],
      ['scope ', h('code', { dir: 'auto' }, scope)],
      ['id ', h('code', { dir: 'auto' }, questionId)],
      h('a', { href: runPath(run) }, 'Its run'),
    ),
    status === 'standing' ? mayWithdraw && withdraw : h('span', `badge ${status}`, capitalized(status)),
    withdrawn &&
      h(
        'p',
        'withdrawal',
        'Withdrawn ',
        withdrawn.by && ['by ', h('bdi', {}, nameOf(withdrawn.by)), ', '],
        fromNow(withdrawn.at),
        withdrawn.reason ? [': ', h('bdi', {}, withdrawn.reason)] : '.',
      ),
  );
  return row;
}

function withdrawalForm(
  { id, question }: RememberedDecision,
  client: Client,
  tell: (news: string) => void,
  close: () => void,
): HTMLElement {
  const input = h('input', { id: newId(), dir: 'auto', autocomplete: 'off' });
  const problem = problemLine();
  const form = h(
    'form',
    'stack',
    h(
      'div',
      'field',
      h('label', { for: input.id }, 'Why is it withdrawn?'),
      h('p', 'hint', 'The question will be asked again. Runs that have used this answer keep it.'),
      input,
    ),
    problem,
    h('div', 'actions', h('button', 'danger', 'Withdraw it'), button('Keep it', close)),
  );
  onSubmit(form, () => {
    client.post('/decisions/withdraw', { id, reason: input.value.trim() || undefined }).then(
      () => tell(`Withdrawn. “${question}” will be asked again.`),
      ({ message }: Error) => fill(problem, message),
    );
  });
  return form;
}
