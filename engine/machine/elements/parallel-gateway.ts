import type { ElementBehaviour } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';
import { arriveAtJoin } from '../lifecycle/join.ts';

/** It takes a token from every incoming flow, keeps any surplus, and sends one along every outgoing flow. */
export const parallelGateway: ElementBehaviour = { join: arriveAtJoin, begin: depart };
