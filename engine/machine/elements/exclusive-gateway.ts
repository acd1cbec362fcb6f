import type { ElementBehaviour } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';

/**
 * Each token takes one flow, which a judge, FEEL conditions or a decision table chooses. With none of those it waits
 * for a `choice`, unless there is only one way out.
 *
 * If there are flows to choose among, `depart` opens the `choice`.
 */
export const exclusiveGateway: ElementBehaviour = { begin: depart };
