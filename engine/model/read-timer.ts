import { show } from '../values/wording.ts';
import { activitiFamily } from './drawn-for.ts';
import type { Element } from './element.ts';
import type { Event, Expression, TimerForm } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { feelAfterEquals } from './read-expression.ts';
import { exampleOf, prepareToRead, scheduleOf, whyUnreadable } from './schedule.ts';
import { markedAsQuartz } from './time/cron.ts';

function timesIn(definition: Element): { form: TimerForm; written: string }[] {
  const forms = [
    ['duration', definition.timeDuration],
    ['date', definition.timeDate],
    ['cycle', definition.timeCycle],
  ] as const;
  return forms.flatMap(([form, time]) => (time?.body?.trim() ? [{ form, written: time.body.trim() }] : []));
}

/** Calling `start` can take this timer's place, so a time that cannot be read does not refuse the diagram. */
export function readStartTimer(definition: Element, parsed: ParsedFile): Event {
  const [given, other] = timesIn(definition);
  if (given === undefined || other) return { type: 'timer', form: 'date', time: undefined };
  const { form, written } = given;
  return { type: 'timer', form, time: undefined, startTime: timeIn(written, form, parsed) };
}

export function readTimer(definition: Element, parsed: ParsedFile): Event {
  const given = timesIn(definition);
  const event = definition.$parent!;
  if (given.length > 1)
    parsed.fault(event, 'expected one of a duration, a date and a cycle, but found several.');
  if (given[0] === undefined) return { type: 'timer', form: 'duration', time: undefined };
  const { form, written } = given[0];
  const time = timeIn(written, form, parsed);
  parsed.pending.push(
    prepareToRead(time.isFeel ? undefined : time.text).then(() => {
      if (time.isFeel || scheduleOf(form, time.text, 0, parsed.rules)) return;
      const expected = `${exampleOf(form)}${form === 'cycle' ? ', cron such as "0 9 * * MON"' : ''}`;
      const why = whyUnreadable(form, time.text, parsed.rules);
      parsed.fault(event, `expected ${expected}, or FEEL after "=", but found ${show(written)}.${why}`);
    }),
  );
  return { type: 'timer', form, time };
}

function timeIn(written: string, form: TimerForm, parsed: ParsedFile): Expression {
  const feel = feelAfterEquals(written);
  if (feel) return feel;
  // Where a timer is an expression, as in SpiffWorkflow, a fixed time is written as a string.
  const text = /^(["'])([^"']*)\1$/.exec(written)?.[2]!.trim() ?? written;
  const isForQuartz = form === 'cycle' && activitiFamily.some((engine) => engine === parsed.engine);
  return { text: isForQuartz ? markedAsQuartz(text) : text, isFeel: false };
}
