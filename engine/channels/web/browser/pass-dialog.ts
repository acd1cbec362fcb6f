import type { PassOptions } from '../../../api/parley.ts';
import { partyNamed } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { formDialog } from './dialog.ts';
import { fill, h, problemLine } from './dom.ts';
import { typedField } from './fields.ts';

export type Pass = (options: Pick<PassOptions, 'to' | 'reason'>) => Promise<unknown>;

/** Asks who is to have a request, and passes it on. A refusal leaves the dialog open, with what was typed. */
export function openPassDialog(pass: Pass, onPassed: (to: Party) => void): void {
  const name = h('input', { type: 'text', autocapitalize: 'off', spellcheck: 'false' });
  const reason = h('input', { type: 'text' });
  const problem = problemLine();
  const content = [
    typedField({ label: 'To whom?', hint: 'The name with which they sign in, letter for letter.' }, name)
      .element,
    typedField({ label: 'Reason', need: 'optional' }, reason).element,
    problem,
  ];
  const dialog = formDialog('Pass this on', content, h('button', 'primary', 'Pass on'), () => {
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
