import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';

const root = fileURLToPath(new URL('../../', import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'parley install '));
const [source, project] = [join(folder, 'source'), join(folder, 'project')];
const parley = join(project, 'node_modules/.bin/parley');
const env = { ...process.env, PARLEY_STORE: undefined, NODE_PATH: undefined };

async function run(program: string, args: string[], cwd = project) {
  return promisify(execFile)(program, args, { cwd, env }).catch(({ message, stdout }) => {
    throw new Error(`${message}\n${stdout}`);
  });
}
const printed = async (program: string, args: string[]) => JSON.parse((await run(program, args)).stdout);

/** What to hand to `npm install`. It is built in a copy, because other tests are using `dist/`. */
async function release() {
  const unbuilt = (path: string) =>
    !/^(\.git|node_modules|dist|test|docs)$/.test(basename(relative(root, path)));
  cpSync(root, source, { recursive: true, filter: unbuilt });
  if (process.env.INSTALL_FROM === 'git') {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.org'];
    for (const step of ['init', 'add .', 'commit -qm release'])
      await run('git', [...identity, ...step.split(' ')], source);
    return `git+${pathToFileURL(source).href}`;
  }
  symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'));
  await run('npm', ['pack'], source);
  return join(source, `${manifest.name}-${manifest.version}.tgz`);
}

beforeAll(async () => {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const nodeTypes = `@types/node@${parseInt(process.versions.node)}`;
  const flags = ['--engine-strict', '--prefer-offline', '--no-audit', '--no-fund'];
  await run('npm', ['install', ...flags, await release(), nodeTypes]);
  rmSync(source, { recursive: true });
  cpSync(join(root, 'test/package/consumer'), project, { recursive: true });
  cpSync(join(root, 'docs/examples/first-question'), project, { recursive: true });
  // Without skipLibCheck, so that the package's own declarations are checked too.
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    lib: ['es2023'],
    types: ['node'],
    declaration: true,
    outDir: 'out',
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
}, 900_000);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let compiled: Promise<unknown> | undefined;
const compile = () => (compiled ??= run(join(root, 'node_modules/.bin/tsc'), []));

/** Runs a program, and gives what it printed, the packages that it loaded and Parley's own modules. */
async function watched(args: string[]) {
  const output = await printed('node', ['--import', './list-loaded.mjs', ...args]);
  const urls: string[] = JSON.parse(readFileSync(join(project, 'loaded.json'), 'utf8'));
  const packages = new Set(
    urls.flatMap((url) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1] ?? []),
  );
  // The bundler marks where each source file begins.
  const modules = urls
    .filter((url) => url.includes('/parley-bpmn/'))
    .flatMap((url) => readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/(#region)? )\S+\.ts$/gm) ?? []);
  const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  return { output, modules, dependencies: dependencies.filter((name) => packages.has(name)), urls };
}

test('the command runs a discussion, without compiling a schema or parsing XML', async () => {
  const args = 'run discussion --input question.json --replies replies.json'.split(' ');
  expect(await printed('npx', ['--no', 'parley', ...args])).toMatchObject({ answer: 'tonight' });
  const { urls } = await watched([parley, ...args]);
  expect(urls.filter((url) => url.includes('/validators/'))).not.toEqual([]);
  expect(
    urls.filter((url) => /\/ajv\/dist\/compile\/|\/project\/node_modules\/bpmn-moddle\//.test(url)),
  ).toEqual([]);
});

test('the command loads handlers written in TypeScript', async () => {
  writeFileSync(join(project, 'input.json'), '{ "ref": "next" }');
  const args = 'run deploy.bpmn --handlers handlers.ts --input input.json'.split(' ');
  expect(await printed(parley, args)).toEqual({ ref: 'next', artifact: 'next.tgz' });
});

test('a strict TypeScript program compiles, runs a diagram on SQLite and replays it', async () => {
  await compile();
  expect(await printed('node', ['out/deploy.js'])).toEqual({
    ref: 'main',
    artifact: 'main.tgz',
    approved: true,
    why: 'too late',
  });
});

test('a discussion in memory loads no database, server, MCP, telemetry or command-line code', async () => {
  await compile();
  const { output, modules, dependencies } = await watched(['out/discuss.js']);
  expect(output).toMatchObject({ outcome: 'settled', answer: 'eu' });
  // The build has had bpmn-engine work out the bundled diagrams' routes.
  expect(dependencies).toEqual(['ajv', 'ajv-formats']);
  expect(modules).toContain('engine/store/memory/memory-store.ts');
  expect(modules.filter((path) => /channels\/|sqlite\/|postgres\/|\/telemetry\.ts/.test(path))).toEqual([]);
});

test('a stock bpmn-engine runs the discussion', async () => {
  expect(await printed('node', ['on-bpmn-engine.mjs'])).toMatchObject({ outcome: 'settled', answer: 'us' });
});

test('require gives the same package as import', async () => {
  await compile();
  expect(await printed('node', ['out/required.cjs'])).toEqual({ status: 'waiting', isOneCopy: true });
});

test('every diagram and schema can be resolved', async () => {
  const files = ['processes', 'schemas'].flatMap((kind) =>
    readdirSync(join(root, kind))
      .filter((name) => !name.endsWith('.ts'))
      .map((name) => `${kind}/${name}`),
  );
  const resolve =
    'JSON.stringify(process.argv.slice(1).map((file) => require.resolve(`parley-bpmn/${file}`)))';
  const paths: string[] = await printed('node', ['--input-type=commonjs', '-p', resolve, ...files]);
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(
    files.map((file) => readFileSync(join(root, file), 'utf8')),
  );
});

test('a bundled diagram that is edited where it is installed is read afresh', async () => {
  const file = join(project, 'node_modules/parley-bpmn/processes/discussion.bpmn');
  const original = readFileSync(file, 'utf8');
  onTestFinished(() => writeFileSync(file, original));
  writeFileSync(
    file,
    original.replace(/(process id="Process_HumanAgentDiscussion" name=")[^"]*/, '$1Edited'),
  );
  const names = `const parley = await (await import('parley-bpmn')).createParley();
    console.log(JSON.stringify(parley.processes().map(({ name }) => name)))`;
  expect(await printed('node', ['--input-type=module', '-e', names])).toContain('Edited');
});

test('the package holds one copy of the engine', () => {
  const files = readdirSync(join(project, 'node_modules/parley-bpmn/dist/engine'), { recursive: true }).map(
    String,
  );
  expect(files.filter((file) => file.endsWith('.js'))).toEqual([]);
});

test('the server finds the page, its styles and the diagram viewer', async () => {
  const server = spawn(parley, ['serve', '--port', '0', '--store', 'served.db'], { cwd: project, env });
  const ended = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await ended;
  });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  await vi.waitFor(() => expect(log).toContain('Ctrl-C stops'), { timeout: 60_000 });
  const origin = /http:\/\/[^\s/]+\d/.exec(log)![0];
  const assets = (await (await fetch(`${origin}/runs/any`)).text()).match(/\/assets\/[\w.-]+/g)!;
  expect(assets).toEqual(
    expect.arrayContaining(['/assets/main.js', '/assets/base.css', '/assets/bpmn-viewer.js']),
  );
  for (const path of assets) expect((await fetch(origin + path)).status, path).toBe(200);
});

test('the manifest for Slack is there, and --slack says which packages it needs', async () => {
  const file = 'slack-manifest.json';
  expect(readFileSync(join(project, 'node_modules/parley-bpmn', file))).toEqual(
    readFileSync(join(root, file)),
  );
  const env = ['SLACK_BOT_TOKEN=xoxb-1', 'SLACK_APP_TOKEN=xapp-1', 'SLACK_API_URL=http://127.0.0.1:1'];
  await expect(run('env', [...env, parley, 'worker', '--once', '--slack', 'ops'])).rejects.toThrow(
    'npm install @slack/web-api',
  );
});

test('what is loaded only on use is installed too', async () => {
  const chunks = join(project, 'node_modules/parley-bpmn/dist/chunks');
  const load = 'for (const file of process.argv.slice(1)) await import(file)';
  const files = readdirSync(chunks).map((name) => pathToFileURL(join(chunks, name)).href);
  await run('node', ['--input-type=module', '-e', load, ...files]);
  expect((await run(parley, ['--version'])).stdout).toBe(`${manifest.version}\n`);
  expect(await run(parley, ['check', 'deploy.bpmn', '--json'])).toMatchObject({
    stdout: expect.stringContaining('deploy.bpmn'),
  });
});

test.for(['package-lock.json', 'test/bench/peers/package-lock.json'])('%s names no registry', (file) => {
  expect(readFileSync(join(root, file), 'utf8')).not.toContain('"resolved"');
});
