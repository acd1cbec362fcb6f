import type { Question } from '../api/run.ts';
import type { Reply } from '../values/reply.ts';

type Offer = Pick<Question, 'options' | 'card'>;

/** Whether a channel offers a place to type. Beside options it does not, if no other answer can settle. */
export function takesOwnWords({ options = [], card }: Offer): boolean {
  return options.length === 0 || card?.other !== false;
}

/** The reply for what was typed there, in place of a pick. */
export function inOwnWords({ card }: Offer, text: string): Reply {
  return card?.other === true ? { text, other: true } : { text };
}
