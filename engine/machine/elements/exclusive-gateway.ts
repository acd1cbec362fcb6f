import type { ElementBehaviour } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';

/** Each token passes by itself. If there are flows to choose among, `depart` opens the `choice`. */
export const exclusiveGateway: ElementBehaviour = { begin: depart };
