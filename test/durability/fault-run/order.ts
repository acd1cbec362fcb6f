// The process of the fault run, in two versions. The second has one more step, which only its workers can run.
import { id as discussion } from '../../discussion/discuss.ts';
import { definitions, flows, nodes, process } from '../../support/diagram.ts';

export const versions = [1, 2] as const;
export type Version = (typeof versions)[number];

export const stepsOf = (version: Version) => [
  'A_Build',
  'A_Test',
  ...(version === 2 ? ['A_Audit'] : []),
  'A_Ship',
];

export const diagramOf = (version: Version) =>
  definitions(
    process(
      'Order',
      nodes('startEvent', 'Start'),
      `<callActivity id="Ask" calledElement="${discussion}"/>`,
      nodes('task', stepsOf(version).join(' ')),
      nodes('parallelGateway', 'Fork Join'),
      nodes('endEvent', 'Shipped'),
      flows('Start>Ask>Fork>A_Build>Join>A_Ship>Shipped', 'Fork>A_Test>Join'),
      version === 2 ? flows('Fork>A_Audit>Join') : '',
    ),
  );

/** Whatever a step or the hook does is written to a file, which no crash takes back. */
export const handlersOf = (version: Version) => `
  import { appendFileSync, existsSync, renameSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  const { pid } = process;
  const write = (file, what) => appendFileSync(file, JSON.stringify({ pid, ...what }) + '\\n');

  /** Of the steps that find the file \`freeze\`, one gets to rename it. */
  function takesFreeze(mark) {
    try {
      return (renameSync('freeze', mark), true);
    } catch {
      return false;
    }
  }

  async function step({ runId, request: { element }, attempt, idempotencyKey, data, notify }) {
    write('steps.jsonl', { run: runId, element, attempt, idempotencyKey });
    process.stderr.write('<');
    const mark = ['frozen', runId, element].join('.');
    if (element === 'A_Build' && attempt === 1 && takesFreeze(mark)) process.kill(pid, 'SIGSTOP');
    // Whoever takes a frozen step over is still at work when the first attempt's result comes.
    else while (existsSync(mark)) await sleep(20);
    await sleep(40);
    if (data.isPoison && element === 'A_Test') process.kill(pid, 'SIGKILL');
    if (element === 'A_Ship') notify('Shipped.');
    process.stderr.write('>');
    return { [element]: attempt };
  }
  export const handlers = { Order: { ${stepsOf(version)
    .map((step) => `${step}: step`)
    .join(', ')} } };

  let calls = 0;
  export function onNotice({ id }) {
    if (++calls === 3) return new Promise(() => {});
    if (calls % 25 === 0) throw new Error('429');
    write('notices.jsonl', { id });
  }`;
