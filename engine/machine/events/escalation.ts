import type { Event } from '../../model/model.ts';
import type { EventBehaviour } from '../execution-context.ts';
import { propagate, thrownAt } from './propagation.ts';

/**
 * It travels outwards as an error does, and need not interrupt. If nothing catches it, it is dropped.
 *
 * There is no `arm`: what catches an escalation is looked for when one is thrown.
 */
export const escalationEvent: EventBehaviour<Event & { type: 'error' | 'escalation' }> = {
  /** The token goes on, unless the event that catches interrupts it. It is no fault if nothing catches. */
  throw(execution, token, event) {
    propagate(execution, token, thrownAt(token, event));
    execution.agenda.push({ step: 'depart', token });
  },
};
