import { beforeAll, expect, test } from 'vitest';
import { todaysRules } from '../../engine/journal/formats.ts';
import { afterFiring, dueOf, prepareToRead, scheduleOf } from '../../engine/model/schedule.ts';
import { code, expectPage, table } from './page.ts';

type Example = [text: string, fires: string, why: string];

const set = '2031-03-28T12:00';
const mostShown = 3;
const forms: [form: 'duration' | 'date' | 'cycle', heading: string, Example[]][] = [
  [
    'duration',
    'Durations',
    [
      ['P1DT2H', '03-29 14:00', 'It is counted in UTC.'],
      ['P2W', '04-11 12:00', ''],
      ['PT1,5H', '03-28 13:30', ''],
      ['P0000-00-01T02:00:00', '03-29 14:00', ''],
      ['P0.5M', 'refused', 'A month has no fixed length.'],
      ['-PT1H', '03-28 12:00', 'A negative one fires at once.'],
      ['2031-03-29T09:00Z/P1D', '03-30 09:00', 'An interval fires at its end.'],
    ],
  ],
  [
    'date',
    'Dates',
    [
      ['2031-03-29T09:00', '03-29 09:00', 'No zone means UTC.'],
      ['20310329T0900+01', '03-29 08:00', ''],
      ['2031-W13-6T09', '03-29 09:00', 'The day is given by its week.'],
      ['2031-088T09', '03-29 09:00', 'The day is given by its number.'],
      ['2031-03-29T09:00[Europe/Rome]', '03-29 08:00', ''],
      ['2031-03-30T02:30@Europe/Rome', '03-30 01:30', 'A skipped time is put off by the length of the gap.'],
    ],
  ],
  [
    'cycle',
    'Cycles',
    [
      ['R2/PT1H', '03-28 13:00, 03-28 14:00', ''],
      ['R/PT1H', '03-28 13:00, 03-28 14:00, 03-28 15:00, …', ''],
      ['R-1/PT1H', '03-28 13:00, 03-28 14:00, 03-28 15:00, …', ''],
      ['R0/PT1H', 'never', ''],
      ['R3/2031-03-31T09:00/P1M', '03-31 09:00, 04-30 09:00, 05-31 09:00', 'It counts from the start.'],
      ['R2/2031-03-29T09:00[Europe/Rome]/P1D', '03-29 08:00, 03-30 07:00', 'A day keeps the local hour.'],
      ['R2/2031-03-29T09:00[Europe/Rome]/PT24H', '03-29 08:00, 03-30 08:00', '24 hours do not.'],
      ['R3/2031-03-29T09:00/2031-03-29T10:00', '03-29 09:00, 03-29 10:00, 03-29 11:00', ''],
      ['R2/P1D/2031-04-10T09:00', '04-09 09:00, 04-10 09:00', 'The last is at the end.'],
    ],
  ],
  [
    'cycle',
    'Cron',
    [
      ['0 9 * * MON-FRI', '03-31 09:00, 04-01 09:00, 04-02 09:00, …', ''],
      ['0 9 * * SUN-TUE [Europe/Rome]', '03-30 07:00, 03-31 07:00, 04-01 07:00, …', ''],
      ['CRON_TZ=Europe/Rome 0 9 * * *', '03-29 08:00, 03-30 07:00, 03-31 07:00, …', ''],
      ['@monthly', '04-01 00:00, 05-01 00:00, 06-01 00:00, …', ''],
      ['0/15 * * * *', '03-28 12:15, 03-28 12:30, 03-28 12:45, …', ''],
      ['0 23-1 * * *', '03-28 23:00, 03-29 00:00, 03-29 01:00, …', 'A range may wrap round.'],
      ['0 9 L * *', '03-31 09:00, 04-30 09:00, 05-31 09:00, …', 'This is the last day of the month.'],
      ['0 9 15W * *', '04-15 09:00, 05-15 09:00, 06-16 09:00, …', 'This is the weekday nearest the 15th.'],
      ['0 9 * * FRI#3', '04-18 09:00, 05-16 09:00, 06-20 09:00, …', 'This is the third Friday.'],
      ['0 9 1 * MON', '03-31 09:00, 04-01 09:00, 04-07 09:00, …', 'With five fields, either day counts.'],
      ['0 0 9 1-7 * MON', '04-07 09:00, 05-05 09:00, 06-02 09:00, …', 'With more, a day has to be both.'],
      ['0 0 9 ? * 1 2031', '03-30 09:00, 04-06 09:00, 04-13 09:00, …', 'With seven, 1 is Sunday.'],
    ],
  ],
];

beforeAll(() => prepareToRead());

test.for(forms.flatMap(([form, , examples]) => examples.map(([text, fires]) => ({ form, text, fires }))))(
  '$text fires $fires',
  ({ form, text, fires }) => {
    let schedule = scheduleOf(form, text, Date.parse(`${set}Z`), todaysRules);
    const times = schedule ? [] : ['refused'];
    while (schedule && dueOf(schedule) !== undefined && times.length <= mostShown) {
      const due = new Date(dueOf(schedule)!).toISOString();
      times.push(times.length < mostShown ? due.replace(/^2031-(.*)T(.*):00\.000Z$/, '$1 $2') : '…');
      schedule = afterFiring(schedule);
    }
    expect(times.join(', ') || 'never').toBe(fires);
  },
);

test('the page of times has the examples above', async () => {
  await expectPage('times', 'the examples that test/manual/times.test.ts runs', [
    "# A timer's times",
    `Each of these [timers](../guides/timers.md) is set on Friday, ${code(set)}, two days before summer time begins in Rome. All times are in UTC.`,
    ...forms.flatMap(([, heading, examples]) => [
      `## ${heading}`,
      table(
        ['text', 'due in 2031', 'why'],
        examples.map(([text, ...rest]) => [code(text), ...rest]),
      ),
    ]),
  ]);
});
