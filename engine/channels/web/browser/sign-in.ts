import { banner, fill, h, pageHead } from './dom.ts';
import { typedField } from './fields.ts';
import { signIn, tokenIn } from './session.ts';

export function signInPage(problem?: string): void {
  const input = h('input', { type: 'password', autocomplete: 'off', required: true });
  const { element } = typedField({ label: 'Sign-in link or token' }, input);
  const alert = h('p', { class: 'problem', role: 'alert' }, problem);
  const form = h(
    'form',
    'stack sign-in',
    pageHead('Sign in'),
    h(
      'p',
      'muted',
      'Run ',
      h('code', {}, 'parley link'),
      ' where the store is, and open the link that it prints, or paste it here.',
    ),
    element,
    alert,
    h('div', 'actions', h('button', 'primary', 'Sign in')),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    signIn(tokenIn(input.value) ?? input.value.trim()).then(
      () => location.reload(),
      (thrown: Error) => fill(alert, thrown.message),
    );
  });
  fill(document.body, banner(), h('main', {}, form));
  input.focus();
}
