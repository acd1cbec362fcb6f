import type { ElementBehaviour } from '../execution-context.ts';
import { sendingThen, throwEvent } from '../lifecycle/throwing.ts';

/**
 * It throws its event, and the token goes on.
 *
 * What it throws is in events/.
 */
export const intermediateThrowEvent: ElementBehaviour = sendingThen(throwEvent);
