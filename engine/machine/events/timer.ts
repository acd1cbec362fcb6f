import type { Resolved } from '../../api/entry.ts';
import type { Event, Node } from '../../model/model.ts';
import { afterFiring, dueOf, scheduleOf, skipThrough } from '../../model/schedule.ts';
import type { JsonObject } from '../../values/json.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import { holderOf, type Holder, type Request } from '../state.ts';
import { writeAndArm } from '../triggers.ts';
import { variablesAround, write } from '../variables.ts';

/** It fires after an ISO 8601 duration, at a date, or on a cycle or cron. One with no time waits to be completed. */
export const timerEvent: EventBehaviour<Event & { type: 'timer' }> = {
  arm(execution, node, holder, { time }) {
    if (time?.isFeel) execution.open('schedule', node, holder);
    else openTimer(execution, node, holder, time?.text);
  },

  /** A cycle goes on with the schedule that it began with, until its repetitions are used up. */
  rearm(execution, request, payload) {
    const { node, schedule } = request;
    if (schedule === undefined) return writeAndArm(execution, request, payload);
    write(variablesAround(request), payload);
    const rest = afterFiring(schedule);
    const next = execution.skipsMissed ? skipThrough(rest, execution.at) : rest;
    if (dueOf(next) !== undefined) execution.open('timer', node, holderOf(request), undefined, next);
  },
};

/** The timer's FEEL has given its time. */
export function resolveSchedule(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  openTimer(execution, request.node, holderOf(request), (output as JsonObject).time as string);
}

/** With no time, the request is never due, and somebody outside completes it. */
function openTimer(execution: ExecutionContext, node: Node, holder: Holder, time: string | undefined): void {
  const form = node.event?.type === 'timer' ? node.event.form : 'date';
  const schedule =
    time === undefined ? undefined : scheduleOf(form, time, execution.since, execution.plan.rules);
  execution.open('timer', node, holder, undefined, schedule);
}
