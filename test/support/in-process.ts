import { PassThrough, Writable } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { runCommandLine } from '../../engine/channels/cli/main.ts';
import { host } from '../../host.ts';

interface Surroundings {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

/** Gives this process the command's folder, environment and streams, until `restore`. */
function enter({ cwd, env, input }: Surroundings) {
  const output = { stdout: '', stderr: '' };
  const collector = (name: keyof typeof output) =>
    new Writable({ write: (chunk, _, done) => ((output[name] += String(chunk)), done()) });
  const stdin = new PassThrough();
  if (input !== undefined) stdin.end(input);

  const before = { cwd: process.cwd(), env: process.env, listeners: process.listeners('uncaughtException') };
  process.chdir(cwd);
  process.env = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  const spies = Object.entries({ stdin, stdout: collector('stdout'), stderr: collector('stderr') }).map(
    ([name, stream]) => vi.spyOn(process, name as 'stdout', 'get').mockReturnValue(stream as never),
  );

  function restore() {
    for (const spy of spies) spy.mockRestore();
    process.env = before.env;
    process.chdir(before.cwd);
    // `run` and `ask` listen for stray errors until the program exits.
    for (const listener of process.listeners('uncaughtException'))
      if (!before.listeners.includes(listener)) process.off('uncaughtException', listener);
  }
  return { output, restore };
}

let previous: Promise<unknown> = Promise.resolve();

/** Runs a command line from the source, in this process. Calls take turns, as a process has one folder. */
export function runInProcess(args: string[], surroundings: Surroundings) {
  // A command that hangs must not hold up the tests after its own.
  const abandoned = new Promise<null>((resolve) => onTestFinished(() => resolve(null)));
  const ended = previous.then(async () => {
    const { output, restore } = enter(surroundings);
    const status = await Promise.race([
      runCommandLine(args, host.version, async () => host),
      abandoned,
    ]).finally(restore);
    return { status, ...output };
  });
  previous = ended.catch(() => undefined);
  return ended;
}
