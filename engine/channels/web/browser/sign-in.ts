import { banner, fill, h, pageHead } from './dom.ts';
import { typedField } from './fields.ts';

// Storage belongs to one origin, port included. A cookie would go to every port of this host, unasked.
const storageKey = 'parley.token';
const tokenIn = (text: string): string | undefined => /#token=(\S+)/.exec(text)?.[1];

/** A token in the address is kept, and taken out of the address bar and the tab's history. */
export function storedToken(): string | undefined {
  const given = tokenIn(location.hash);
  if (given !== undefined) {
    localStorage.setItem(storageKey, given);
    history.replaceState(undefined, '', location.pathname + location.search);
  }
  return localStorage.getItem(storageKey) ?? undefined;
}

export function signOut(): void {
  localStorage.removeItem(storageKey);
  location.reload();
}

export function signInPage(problem?: string): void {
  const input = h('input', { type: 'password', autocomplete: 'off', required: true });
  const { element } = typedField({ label: 'Sign-in link or token' }, input);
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
    h('p', { class: 'problem', role: 'alert' }, problem),
    h('div', 'actions', h('button', 'primary', 'Sign in')),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    localStorage.setItem(storageKey, tokenIn(input.value) ?? input.value.trim());
    location.reload();
  });
  fill(document.body, banner(), h('main', {}, form));
  input.focus();
}
