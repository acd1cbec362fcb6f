import { banner, button, fill, h, onSubmit, pageHead, problemLine } from './dom.ts';
import { typedField } from './fields.ts';
import { goToProvider, hasProvider, isMeantToBegin } from './provider.ts';
import { signIn, tokenIn } from './session.ts';

export function signInPage(problem?: string): void {
  const input = h('input', { type: 'password', autocomplete: 'off', required: true });
  const { element } = typedField({ label: 'Sign-in link or token' }, input);
  const alert = problemLine(problem);
  const tell = (thrown: Error): void => fill(alert, thrown.message);
  const form = h(
    'form',
    'stack',
    h(
      'p',
      'muted',
      'Run ',
      h('code', {}, 'parley link'),
      ' where the store is, and open the link that it prints, or paste it here.',
    ),
    element,
    !hasProvider && alert,
    h('div', 'actions', h('button', hasProvider ? {} : 'primary', 'Sign in')),
  );
  onSubmit(form, () => {
    signIn(tokenIn(input.value) ?? input.value.trim()).then(() => location.reload(), tell);
  });
  const begin = (): void => void goToProvider().catch(tell);
  const withProvider = button('Sign in with your organisation', begin, 'primary');
  const ways = hasProvider
    ? [
        h('div', 'actions', withProvider),
        alert,
        h('details', {}, h('summary', {}, 'Use a link or token'), form),
      ]
    : form;
  fill(document.body, banner(), h('main', {}, h('div', 'stack sign-in', pageHead('Sign in'), ways)));
  (hasProvider ? withProvider : input).focus();
  if (isMeantToBegin()) begin();
}
