import type { EventBehaviour } from '../execution-context.ts';

/**
 * The token goes from the throw to the catch of the same name. A link has to be its event's only definition.
 *
 * Nothing is left to do in a run: model/connect.ts joins each link's throw to its catch with a sequence flow.
 */
export const linkEvent: EventBehaviour = {};
