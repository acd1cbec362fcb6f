import { spawn, spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, vi, type TestContext } from 'vitest';
import { chmodSync } from 'node:fs';
import { runInProcess } from './in-process.ts';
import { scratch } from './scratch.ts';
import { need } from './shared.ts';

export const bin = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export interface Place {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** All of standard input. Left out, it stays open and silent, so a command that reads it hangs. */
  input?: string | Uint8Array;
}

const unset = {
  PARLEY_STORE: undefined,
  PARLEY_URL: undefined,
  PARLEY_SECRET: undefined,
  PARLEY_TOKEN: undefined,
  GITHUB_TOKEN: undefined,
  NO_COLOR: undefined,
  FORCE_COLOR: undefined,
  CI: undefined,
};

const environmentWith = (env: Place['env']) => ({ ...process.env, ...unset, ...env });

function launchProgram(program: string, args: string[], { cwd = scratch(), env, input }: Place) {
  const child = spawn(program, args, { cwd, env: environmentWith(env) });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  const ended = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on('error', reject).on('close', (status) => resolve({ status, ...output }));
  });
  return { child, output, ended };
}

const until = (holds: () => boolean, failure: () => string) =>
  vi.waitFor(
    () => {
      if (!holds()) throw new Error(failure());
    },
    { timeout: 60_000, interval: 20 },
  );

/** Starts the built command, in an empty folder unless `cwd` is given. */
export function launch(args: string[], place: Place = {}) {
  const launched = launchProgram(process.execPath, [bin, ...args], place);
  const printed = () => launched.output.stdout + launched.output.stderr;
  return {
    ...launched,
    prints: (text: string) =>
      until(
        () => printed().includes(text),
        () => `expected "${text}" in:\n${printed()}`,
      ),
  };
}

/**
 * Runs a command to its end, in this process, which is many times quicker than starting one. With
 * `--handlers` it starts the built command: a user's module could not be unloaded, nor its timers stopped.
 */
export function command(args: string[], place: Place = {}) {
  if (args.includes('--handlers')) return launch(args, place).ended;
  const { cwd = scratch(), env, input } = place;
  return runInProcess(args, { cwd, env: environmentWith(env), input });
}

function withEngineOnPath(place: Place): Place {
  const folder = scratch({ parley: `#!/bin/sh\nexec '${process.execPath}' '${bin}' "$@"\n` });
  chmodSync(`${folder}/parley`, 0o755);
  return { ...place, env: { PATH: `${folder}${delimiter}${process.env.PATH}`, ...place.env } };
}

/** Runs a line as a user would paste it into bash. */
export const shell = (line: string, place: Place = {}) =>
  launchProgram('bash', ['-c', line], withEngineOnPath(place)).ended;

/** For a line that is one `parley` command: bash splits it into words, and `command` runs them. */
export async function paste(line: string, { cwd = scratch(), ...place }: Place = {}) {
  const { stdout } = await shell(`printf '%s\\0' ${line}`, { cwd, env: place.env });
  const [program, ...args] = stdout.split('\0').slice(0, -1);
  expect(program).toBe('parley');
  return command(args, { cwd, ...place });
}

export const keys = { enter: '\r', down: '\x1b[B', up: '\x1b[A', space: ' ', ctrlC: '\x03', ctrlD: '\x04' };

/** Runs a shell line on a real pseudo-terminal. */
export function onTerminal(context: TestContext, line: string, place: Place = {}) {
  need(context, spawnSync('script', ['--version']).stdout?.includes('util-linux'), "util-linux's script");
  const env = { TERM: 'xterm-256color', SHELL: '/bin/sh', ...place.env };
  const args = ['-qec', `stty cols 120 rows 50; ${line}`, '/dev/null'];
  const { child, output, ended } = launchProgram('script', args, withEngineOnPath({ ...place, env }));
  const screen = () => stripVTControlCharacters(output.stdout);
  let read = 0;
  return {
    /** Waits for text after what was last waited for, then presses the keys. */
    async at(text: string, ...presses: string[]) {
      await until(
        () => screen().includes(text, read),
        () => `expected "${text}" in:\n${screen().slice(read)}`,
      );
      read = screen().indexOf(text, read) + text.length;
      child.stdin.write(presses.join(''));
    },
    ended: ended.then(({ status, stdout }) => ({ status, raw: stdout, screen: screen() })),
  };
}
