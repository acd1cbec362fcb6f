import { triggersOf } from '../../model/event-parts.ts';
import { faultAt, throwIfAny } from '../../model/faults.ts';
import type { Node, Process } from '../../model/model.ts';
import { exampleOf, prepareToRead, scheduleOf, whyUnreadable, type Schedule } from '../../model/schedule.ts';
import { todaysRules } from '../../journal/formats.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { noData, toJson } from '../../values/json.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { LoadedDefinitions } from '../deployment/loaded-definitions.ts';

export interface TimerStart {
  readonly node: Node;
  /** Its form and text, which change when the timer is edited. */
  readonly timer: string;
  /** Its times, for a timer that was set at `since`. */
  scheduleFrom(since: number): Schedule;
}

export function timerStartsOf({ scope }: Process): Node[] {
  return scope.starts.flatMap(triggersOf).filter(({ event }) => event?.type === 'timer');
}

export function isScheduled({ settings: { schedules } }: LoadedDefinitions, { id }: Process): boolean {
  return typeof schedules === 'boolean' ? schedules : schedules.includes(id);
}

/** Those that the option `schedules` turns on. It throws if one of them could never start a run. */
export async function scheduledStarts(loaded: LoadedDefinitions): Promise<TimerStart[]> {
  const { definitions, settings } = loaded;
  const withTimers = [...definitions.processes.values()].filter(
    (process) => timerStartsOf(process).length > 0,
  );
  const ids = withTimers.map(({ id }) => id);
  for (const id of typeof settings.schedules === 'boolean' ? [] : settings.schedules) {
    if (ids.includes(id)) continue;
    const message = `schedules: expected a loaded process that has a timer start event, but found ${show(id)}.`;
    throw new ParleyError('INVALID_OPTION', message + didYouMean(id, ids));
  }
  const nodes = withTimers.filter((process) => isScheduled(loaded, process)).flatMap(timerStartsOf);
  const read = await Promise.all(nodes.map((node) => readTimerStart(node, settings.clock.now())));
  throwIfAny(
    read.flatMap((each, at) =>
      typeof each === 'string' ? faultAt(nodes[at]!, 'INVALID_DIAGRAM', each) : [],
    ),
  );
  return read.filter((each) => typeof each !== 'string');
}

/** Gives the reason instead, if it has no time that can be read. */
export async function readTimerStart(node: Node, now: number): Promise<TimerStart | string> {
  const { event } = node;
  if (event?.type !== 'timer' || event.startTime === undefined)
    return 'expected one of a duration, a date and a cycle, for a schedule to start runs by.';
  const { form, startTime } = event;
  await prepareToRead(startTime.isFeel ? undefined : startTime.text);
  const feel = startTime.isFeel ? await import('../../model/feel/feel.ts') : undefined;
  const scheduleFrom = (since: number): Schedule => {
    const time = feel
      ? toJson(feel.evaluateFeel(startTime.text, noData, since), 'its time', 'EXPRESSION_FAILED')
      : startTime.text;
    const schedule = typeof time === 'string' ? scheduleOf(form, time, since, todaysRules) : undefined;
    if (schedule) return schedule;
    const why = typeof time === 'string' ? whyUnreadable(form, time, todaysRules) : '';
    throw new ParleyError('INVALID_DIAGRAM', `expected ${exampleOf(form)}, but found ${show(time)}.${why}`);
  };
  try {
    scheduleFrom(now);
    return { node, timer: `${form} ${startTime.text}`, scheduleFrom };
  } catch (thrown) {
    return messageOf(thrown);
  }
}
