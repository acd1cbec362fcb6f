import { chooser } from '../elements/ad-hoc-sub-process.ts';
import { boundaryEvent } from '../elements/boundary-event.ts';
import { callActivity } from '../elements/call-activity.ts';
import { intermediateCatchEvent } from '../elements/catch-event.ts';
import { endEvent } from '../elements/end-event.ts';
import { eventBasedGateway } from '../elements/event-based-gateway.ts';
import { exclusiveGateway } from '../elements/exclusive-gateway.ts';
import { inclusiveGateway } from '../elements/inclusive-gateway.ts';
import { multiInstance } from '../elements/multi-instance.ts';
import { parallelGateway } from '../elements/parallel-gateway.ts';
import { standardLoop } from '../elements/standard-loop.ts';
import { startEvent } from '../elements/start-event.ts';
import { subProcess } from '../elements/sub-process.ts';
import { task } from '../elements/task.ts';
import { intermediateThrowEvent } from '../elements/throw-event.ts';
import { compensationEvent } from '../events/compensation.ts';
import { conditionalEvent } from '../events/conditional.ts';
import { errorEvent } from '../events/error.ts';
import { escalationEvent } from '../events/escalation.ts';
import { linkEvent } from '../events/link.ts';
import { messageEvent } from '../events/message.ts';
import { multipleEvent } from '../events/multiple.ts';
import { signalEvent } from '../events/signal.ts';
import { terminateEvent } from '../events/terminate.ts';
import { timerEvent } from '../events/timer.ts';
import type { Behaviours } from '../execution-context.ts';

/**
 * The compiler demands an entry for each type of node, event and loop in model/model.ts. The first paragraph of each
 * one's comment is its row in docs/reference/elements.md.
 */
export const behaviours: Behaviours = {
  elements: {
    task,
    call: callActivity,
    subProcess,
    chooser,
    start: startEvent,
    end: endEvent,
    catch: intermediateCatchEvent,
    throw: intermediateThrowEvent,
    boundary: boundaryEvent,
    exclusive: exclusiveGateway,
    inclusive: inclusiveGateway,
    parallel: parallelGateway,
    eventBasedGateway,
  },
  events: {
    timer: timerEvent,
    message: messageEvent,
    signal: signalEvent,
    conditional: conditionalEvent,
    error: errorEvent,
    escalation: escalationEvent,
    compensate: compensationEvent,
    terminate: terminateEvent,
    link: linkEvent,
    multiple: multipleEvent,
  },
  loops: { standard: standardLoop, multi: multiInstance },
};
