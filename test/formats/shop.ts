// What the program that wrote test/fixtures/format-2 and the tests that open it have in common.
import type { Message, PostingService } from '../../engine/present/posting/service.ts';

export const [discussion, group] = ['Process_HumanAgentDiscussion', 'Process_GroupDecision'];
export const day = 86_400_000;

export const person = (id: string) => ({ kind: 'person', id }) as const;
export const manager = person('release-manager');

export const question = (id: string) => ({
  id,
  question: 'When should the sale begin?',
  options: [{ id: 'now' }, { id: 'tonight' }],
  askedOf: manager,
});

export const remembered = (id: string) => ({ ...question(id), remember: { scope: 'shop' } });

export const handlersWith = (A_Reserve) => ({
  Order: { A_Reserve },
  Catalogue: { A_Check: { pure: true, items: () => Array(110).fill('page'), handler: () => ({}) } },
});

/** Stands in for Slack, for the questions of one run, and keeps what it is asked to do. */
export function noticeBoard(only: string) {
  const done: { verb: string; message: Message; ref?: string }[] = [];
  const service: PostingService = {
    name: 'slack',
    placeFor: ({ run }) => (run === only ? 'C0SHOP' : undefined),
    send: async (message) => ({ ref: `message-${done.push({ verb: 'send', message })}` }),
    find: async () => undefined,
    change: async (message, { ref }) => void done.push({ verb: 'change', message, ref }),
  };
  return { service, done };
}
