import { Command } from 'commander';
import { expect, test } from 'vitest';
import { commands } from '../../engine/channels/cli/commands.ts';
import { quote } from '../../engine/channels/cli/core/next-commands.ts';
import { withoutPassword } from '../../engine/values/store-address.ts';
import { command, shell } from '../support/command.ts';

test.for(await Promise.all(commands.map(async ({ name, load }) => ({ name, ...(await load()) }))))(
  '$name: its examples parse',
  ({ name, parameters, examples }) => {
    const declare = () => {
      const declared = new Command(name).exitOverride();
      for (const parameter of Object.values(parameters)) parameter.addTo(declared);
      return declared;
    };
    for (const example of examples) {
      const line = example.slice(example.indexOf(`parley ${name}`)).split(/ [>|#] /)[0]!;
      const [program, called, ...words] = line
        .match(/'[^']*'|"[^"]*"|\S+/g)!
        .map((word) => word.replace(/^['"]|['"]$/g, ''));
      expect([program, called]).toEqual(['parley', name]);
      expect(() => declare().parse(words, { from: 'user' })).not.toThrow();
    }
  },
);

test('help shows examples, and a misspelt option is bad usage', async () => {
  expect(await command(['run', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Examples:\n  parley run '),
  });
  expect(await command(['runs', '--stauts', 'x'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean --status?'),
  });
});

test('a quoted word reaches a command unchanged', async () => {
  const words = ['', 'a b', "it's", '$(id) `id` \\ "', '~', '*', '#', '=x', "a\n\x1b[2Jb\u202e'\\c", 'größe'];
  const { stdout } = await shell(`printf '%s\\0' ${words.map(quote).join(' ')}`);
  expect(stdout.split('\0').slice(0, -1)).toEqual(words);
});

test.for([
  ['postgres://app:s3cret@db/runs', 'postgres://app@db/runs'],
  ['postgres://app:s3@c:ret@db:5432/runs', 'postgres://app@db:5432/runs'],
  ['postgres://db:5432/runs?password=s3cret&user=app', 'postgres://db:5432/runs?user=app'],
  ['postgres://db/runs?user=app&password=s3cret', 'postgres://db/runs?user=app'],
  ['a:b@c.db', 'a:b@c.db'],
])('%s is shown as %s', ([target, shown]) => {
  expect(withoutPassword(target!)).toBe(shown);
});

test('the password of a mistyped URL is not shown', async () => {
  const { status, stderr } = await command(['runs', '--store', 'postgres:/app:s3cret@db/runs']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('postgres://user:password@host')]);
  expect(stderr).not.toContain('s3cret');
});
