import { answerPath, returnPath } from '../../../api/web.ts';
import { nameOf } from '../../../present/request-text.ts';
import { decisionsPage } from './decisions-page.ts';
import { banner, button, fill, h, notice, tabLink } from './dom.ts';
import { inboxPage } from './inbox-page.ts';
import { linkPage } from './link-page.ts';
import { comeBackFromProvider } from './provider.ts';
import { runPage } from './run-page.ts';
import { runsPage } from './runs-page.ts';
import { isRefusal, openSession, signOut } from './session.ts';
import { signInPage } from './sign-in.ts';

async function openPage(): Promise<void> {
  const { pathname } = location;
  if (pathname === answerPath) return linkPage();
  if (pathname === returnPath)
    return comeBackFromProvider().catch(({ message }: Error) => signInPage(message));
  const session = await openSession();
  if (session === undefined) return signInPage();
  const { client, me, refusal } = session;
  const main = h('main');
  const tab = (href: string, label: string): HTMLElement => tabLink(href, label, href === pathname);
  const nav = h(
    'nav',
    { 'aria-label': 'Main' },
    tab('/', 'Inbox'),
    tab('/runs', 'Runs'),
    tab('/decisions', 'Decisions'),
  );
  fill(document.body, banner(nav, h('span', 'who', nameOf(me)), button('Sign out', signOut, 'quiet')), main);
  if (refusal !== undefined) {
    const words = `That link did not sign you in. ${refusal} You are still signed in as ${nameOf(me)}.`;
    main.before(h('p', { class: 'refusal', role: 'alert' }, words));
  }
  if (pathname === '/') return inboxPage(main, client, me);
  if (pathname === '/decisions') return decisionsPage(main, client, me);
  if (pathname === '/runs') return runsPage(main, client);
  return runPage(main, client, me, decodeURIComponent(pathname.slice('/runs/'.length)));
}

// Another link, opened in this tab, differs only in its fragment.
addEventListener('hashchange', () => location.reload());

openPage().catch((thrown: Error) => {
  if (isRefusal(thrown)) return signInPage(thrown.message);
  fill(
    document.body,
    banner(),
    h('main', {}, notice('The page cannot be shown', thrown.message, ' Reload it to try again.')),
  );
});
