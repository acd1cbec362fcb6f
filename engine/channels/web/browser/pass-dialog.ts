import type { PassOptions } from '../../../api/parley.ts';
import { partyNamed } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { button, fill, h, newId } from './dom.ts';
import { typedField } from './fields.ts';

export type Pass = (options: Pick<PassOptions, 'to' | 'reason'>) => Promise<unknown>;

/** Asks who is to have a request, and passes it on. A refusal leaves the dialog open, with what was typed. */
export function openPassDialog(pass: Pass, onPassed: (to: Party) => void): void {
  const name = h('input', { type: 'text', autocapitalize: 'off', spellcheck: 'false' });
  const reason = h('input', { type: 'text' });
  const problem = h('p', { class: 'problem', role: 'alert' });
  const title = h('h2', { id: newId() }, 'Pass this on');
  const form = h(
    'form',
    'stack',
    title,
    typedField({ label: 'To whom?', hint: 'The name with which they sign in, letter for letter.' }, name)
      .element,
    typedField({ label: 'Reason', need: 'optional' }, reason).element,
    problem,
    h(
      'div',
      'actions',
      h('button', 'primary', 'Pass on'),
      button('Keep it', () => dialog.close()),
    ),
  );
  const dialog = h('dialog', { 'aria-labelledby': title.id }, form);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (name.value.trim() === '') return fill(problem, 'Say who is to have it.');
    const to = partyNamed(name.value.trim());
    pass({ to, reason: reason.value.trim() || undefined }).then(
      () => {
        dialog.close();
        onPassed(to);
      },
      (thrown: Error) => fill(problem, thrown.message),
    );
  });
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
