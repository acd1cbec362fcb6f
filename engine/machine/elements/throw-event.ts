import type { ElementBehaviour } from '../execution-context.ts';
import { sendingThen, throwEvent } from '../lifecycle/throwing.ts';

/** An intermediate throw event. What it throws is in events/. */
export const intermediateThrowEvent: ElementBehaviour = sendingThen(throwEvent);
