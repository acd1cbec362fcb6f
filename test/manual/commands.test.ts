import { Command, type Option } from 'commander';
import { test } from 'vitest';
import { commands as listed } from '../../engine/channels/cli/commands.ts';
import { block, capitalized, code, expectPage, plain, table } from './page.ts';

const rowOf = ({ flags, description, argChoices }: Option) => [
  code(flags),
  plain(capitalized(description)) + (argChoices ? ` (${argChoices.map(code).join(', ')})` : ''),
];

test('the page on commands', async () => {
  const loaded = await Promise.all(listed.map(async (each) => ({ ...each, ...(await each.load()) })));
  const commands = loaded.map((command) => {
    const declared = new Command(command.name);
    for (const parameter of Object.values(command.parameters)) parameter.addTo(declared);
    return { ...command, declared, options: declared.options.map(rowOf) };
  });
  const all = commands.flatMap(({ options }) => options);
  const isShared = (row: string[]) => all.filter((other) => other.join() === row.join()).length > 3;
  const shared = [...new Map(all.filter(isShared).map((row) => [row.join(), row])).values()];

  await expectPage('commands', 'engine/channels/cli/commands/', [
    '# Commands',
    '`parley help COMMAND` shows the same at the terminal.',
    table(
      ['to', 'use'],
      [...new Set(commands.map(({ heading }) => heading))].map((heading) => [
        heading,
        commands
          .flatMap((each) => (each.heading === heading ? `[${code(each.name)}](#${each.name})` : []))
          .join(', '),
      ]),
    ),
    '## Shared options',
    table(['option', 'meaning'], shared),
    ...commands.flatMap(({ name, summary, details, examples, declared, options }) => {
      const others = options.filter(isShared).map(([flags]) => flags!.replace(/ [<[].*/, '`'));
      const positional = declared.registeredArguments.map((each) => [
        code(each.name()),
        plain(capitalized(each.description)),
      ]);
      return [
        `## ${name}`,
        `${code(`parley ${name}${declared.usage().replace('[options]', '')}`)}: ${plain(summary)}. ${plain(details)}`,
        block('sh', examples.join('\n')),
        table(['argument or option', 'meaning'], [...positional, ...options.filter((row) => !isShared(row))]),
        others.length > 0 ? `It takes the [shared options](#shared-options) ${others.join(', ')}.` : '',
      ];
    }),
  ]);
});
