import { nameOf, passingText, requestText } from '../../../present/request-text.ts';
import type { LinkView } from '../views.ts';
import { Client, hasCode, keepLive } from './client.ts';
import { banner, fill, h, notice } from './dom.ts';
import { Draft } from './drafts.ts';
import { checkAt } from './form-check.ts';
import { RequestCard } from './request-card.ts';
import { aboutOf, closingInWords, mayChange, originOf, sequelInWords } from './request-view.ts';

/** One question, for the holder of its link. The credential stays in the fragment, so the page can be reloaded. */
export function linkPage(): void {
  const client = new Client(location.hash.slice(1));
  const who = h('span', 'who');
  const main = h('main');
  const footnote = h('p', { class: 'muted sequel', role: 'status' });
  fill(document.body, banner(who), main);
  document.title = 'A question · Parley';
  let card: RequestCard | undefined;
  let shown: string | undefined;
  let isOver = false;
  let isAnswered = false;
  const end = (...content: Parameters<typeof notice>): void => {
    isOver = true;
    // What was typed stays on the page.
    if (card) main.prepend(notice(...content));
    else fill(main, notice(...content));
  };

  const refresh = keepLive(async () => {
    if (isOver) return;
    const view = await client.get<LinkView>('/link').catch((thrown: unknown) => {
      if (hasCode(thrown, 'EXPIRED'))
        return end('This link has expired', 'Ask whoever sent it for a new one.');
      if (hasCode(thrown, 'UNKNOWN_RUN'))
        return end('This question is closed', 'There is nothing left to do here.');
      if (hasCode(thrown, 'FORBIDDEN')) {
        card?.withdraw('This is no longer open to you.');
        return end('There is nothing to answer here', thrown.message);
      }
      if (!hasCode(thrown, 'UNAUTHORIZED')) throw thrown;
      return end(
        'This link does not work',
        'It may have been cut short. Copy all of it, or ask for a new one.',
      );
    });
    if (!view) return;
    if (view.passed && card) {
      isOver = !card.isSending;
      return card.withdraw(passingText(view.passed));
    }
    if (view.passed) return end('This is no longer yours to answer', passingText(view.passed));
    const { request, closed, sequel, by, hasFurtherQuestion } = view;
    if (request && request.id !== shown && !card?.isSending) {
      const isFollowUp = card !== undefined;
      // Only the holder's own reply leads a link to a follow-up. If it came from elsewhere, this one has lost.
      const lost = !isAnswered && card?.isTouched ? main.querySelector('article:last-of-type')! : undefined;
      if (lost) card!.close({ how: 'answered', by, at: request.openedAt }, undefined);
      isAnswered = false;
      shown = request.id;
      card = new RequestCard({
        request,
        me: by,
        draft: new Draft(by, location.hash, request.id),
        send: (answer) => client.post('/link', { request: request.id, ...answer }),
        pass: (options) => client.post('/link/pass', { request: request.id, ...options }),
        check: checkAt(client, '/link/check', request.id),
        earlier: async () => view.earlier,
        onClosed: (isMine) => {
          isAnswered = isMine;
          refresh();
        },
      });
      const head = h(
        'div',
        'single-head',
        h('h1', { dir: 'auto', tabindex: -1 }, requestText(request).title),
        aboutOf(request, view.subject),
        originOf(request, request.callers?.[0]?.processName),
      );
      fill(who, `Answering as ${nameOf(by)}`);
      const why = sequel && h('p', { class: 'verdict warning', role: 'status' }, sequel.text);
      fill(main, lost, why, h('article', 'single', head, card.element, card.verdict), footnote);
      if (lost) lost.querySelector<HTMLElement>('.verdict')!.focus();
      else if (isFollowUp) head.querySelector('h1')!.focus();
    }
    if (!closed || card?.isSending) return;
    // Why there was a follow-up is no longer news.
    main.querySelector(':scope > .verdict')?.remove();
    const further = hasFurtherQuestion && 'A further question has been put since. It has a link of its own.';
    if (card) {
      card.close(closed, sequel);
      fill(footnote, further);
    } else {
      const words = [closingInWords(closed), sequelInWords(closed, sequel), further && ` ${further}`];
      fill(main, notice('This question is closed', words));
    }
    isOver = !mayChange(view);
  });
}
