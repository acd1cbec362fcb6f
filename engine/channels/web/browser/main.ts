import { nameOf } from '../../../present/request-text.ts';
import type { Party } from '../../../values/party.ts';
import { Client, hasCode } from './client.ts';
import { banner, button, fill, h, notice } from './dom.ts';
import { inboxPage } from './inbox-page.ts';
import { linkPage } from './link-page.ts';
import { runPage } from './run-page.ts';
import { runsPage } from './runs-page.ts';
import { signInPage, signOut, storedToken } from './sign-in.ts';

async function openPage(): Promise<void> {
  const { pathname } = location;
  if (pathname === '/answer') return linkPage();
  const token = storedToken();
  if (token === undefined) return signInPage();
  const client = new Client(token);
  const me = await client.get<Party>('/me');
  const main = h('main');
  const tab = (href: string, label: string): HTMLElement =>
    h('a', { href, 'aria-current': href === pathname && 'page' }, label);
  const nav = h('nav', { 'aria-label': 'Main' }, tab('/', 'Inbox'), tab('/runs', 'Runs'));
  fill(document.body, banner(nav, h('span', 'who', nameOf(me)), button('Sign out', signOut, 'quiet')), main);
  if (pathname === '/') return inboxPage(main, client, me);
  if (pathname === '/runs') return runsPage(main, client);
  return runPage(main, client, me, decodeURIComponent(pathname.slice('/runs/'.length)));
}

// Another link, opened in this tab, differs only in its fragment.
addEventListener('hashchange', () => location.reload());

openPage().catch((thrown: Error) => {
  if (hasCode(thrown, 'UNAUTHORIZED', 'EXPIRED', 'FORBIDDEN')) return signInPage(thrown.message);
  fill(
    document.body,
    banner(),
    h('main', {}, notice('The page cannot be shown', thrown.message, ' Reload it to try again.')),
  );
});
