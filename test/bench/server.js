import { fork } from 'node:child_process';
import { once } from 'node:events';

const token = 'the-token-of-a-benchmark-on-loopback';
const tellsUsage = 'data:text/javascript,process.on("message",()=>process.send(process.resourceUsage()))';

/** `parley serve` in a process of its own, which says what it has used. */
export async function serve(store) {
  const child = fork(
    new URL('../../dist/cli.js', import.meta.url),
    ['serve', '--port', '0', '--store', store],
    {
      execArgv: ['--import', tellsUsage],
      env: { ...process.env, PARLEY_TOKEN: token },
      silent: true,
    },
  );
  const [, origin] = /at (http:\S+)\. /.exec((await once(child.stderr, 'data')).join(''));
  return {
    /** Milliseconds of CPU time so far, and the peak of its memory. */
    async usage() {
      child.send('');
      const [{ userCPUTime, systemCPUTime, maxRSS }] = await once(child, 'message');
      return { cpu: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
    },
    async get(path, tag) {
      const headers = { authorization: `Bearer ${token}`, ...(tag && { 'if-none-match': tag }) };
      const response = await fetch(origin + path, { headers });
      const { status } = response;
      if (status >= 400) throw new Error(`expected ${path} to be served, but found ${await response.text()}`);
      return {
        status,
        tag: response.headers.get('etag'),
        body: status === 304 ? undefined : await response.json(),
      };
    },
    stop: () => child.kill('SIGKILL'),
  };
}
