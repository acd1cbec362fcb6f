import { launch, type Place } from './command.ts';

/** `parley serve` on a free loopback port, unless the arguments name one. Resolves once it listens. */
export async function serve(args: string[], place: Place = {}) {
  const launched = launch(['serve', ...(args.includes('--port') ? [] : ['--port', '0']), ...args], place);
  await launched.prints('Ctrl-C stops.');
  return { ...launched, origin: /at (http:\S+)\. /.exec(launched.output.stderr)![1]! };
}
