import type { EventBehaviour } from '../execution-context.ts';

/** Nothing is left to do in a run: model/connect.ts joins each link's throw to its catch with a sequence flow. */
export const linkEvent: EventBehaviour = {};
