import { basename } from 'node:path';
import { test } from 'vitest';
import { behaviours } from '../../engine/machine/interpreter/behaviours.ts';
import { settingTable, unknownSetting } from '../../engine/model/setting-table.ts';
import { block, capitalized, code, expectPage, table } from './page.ts';
import { originsIn, summaryOf } from './summaries.ts';

const titleOf = (file: string) =>
  capitalized(
    basename(file, '.ts').replace(/ad-hoc|sub-process|event-based|multi-instance|-/g, (found) =>
      found === '-' ? ' ' : found,
    ),
  );
const listed = (names: string) => names.split(' ').map(code).join(', ');

test('the page of elements has every behaviour, and all that is refused', async () => {
  const origins = await originsIn('engine/machine/interpreter/behaviours.ts');
  const rowsOf = (group: object) =>
    Object.values(group).map((behaviour) => {
      const { file, name } = origins.get(behaviour)!;
      return [titleOf(file), summaryOf(file, name)];
    });
  await expectPage('elements', 'the comments in engine/machine/elements and engine/machine/events', [
    '# Elements and events',
    'This is all that Parley runs. [How a diagram is read](bpmn.md) has the rules that hold across elements.',
    '## Elements',
    table(['element', 'how it runs'], rowsOf(behaviours.elements)),
    '## Loops',
    table(['loop', 'how it runs'], rowsOf(behaviours.loops)),
    '## Events',
    table(['event', 'how it runs'], rowsOf(behaviours.events)),
    '## Refused',
    "These are refused at load, with the element and its line. So is a shape that has no meaning, such as a condition on a parallel gateway's flow, or a link that leads nowhere.",
    table(
      ['element', 'what to draw instead'],
      settingTable
        .filter(({ fate }) => fate === 'refused')
        .map(({ names, only, note }) => [`${listed(names)} ${only?.words ?? ''}`, note]),
    ),
  ]);
});

test('the page of settings has every row of the table', async () => {
  const engines = {
    standard: 'BPMN',
    zeebe: 'Camunda 8',
    camunda: 'Camunda 7',
    operaton: 'Operaton',
    flowable: 'Flowable, Activiti',
    spiff: 'SpiffWorkflow',
    drools: 'jBPM',
  };
  const rows = settingTable.map(({ engines: of, names, only, fate, note, standIns = [] }) => [
    of.map((engine) => engines[engine]).join(', '),
    `${listed(names)} ${only?.words ?? ''}`,
    `**${fate}**: ${note}`,
    standIns.join(' or '),
  ]);
  await expectPage('settings', 'engine/model/setting-table.ts', [
    '# Settings of other engines',
    'A setting that would change the run in the engine that a file was drawn for is honoured, refused at load, or named. One that is named gets a warning at load and from [`parley check`](../guides/check.md):',
    block(
      'text',
      'flows/order.bpmn:14 Charge: camunda:class "shop.Charge": it is never run. Bind a handler to the step.',
    ),
    "The warning stops once the binding in the last column is there. Other vendors' namespaces are ignored, and so is a setting that is empty. `@` marks an attribute.",
    table(
      ['engine', 'setting', 'in Parley', 'quiet with'],
      [
        ...rows,
        ['Those above, but for BPMN', 'Any other', `**${unknownSetting.fate}**: ${unknownSetting.note}`, ''],
      ],
    ),
  ]);
});
