import { EventEmitter } from 'node:events';
import { Engine } from 'bpmn-engine';
import { engineOptions, type AdapterOptions } from 'parley-bpmn/bpmn-engine';
import { id, pick } from '../discussion/discuss.ts';
import { definitions, flows, nodes } from '../support/diagram.ts';

export const call = (element: string, body = '') =>
  `<callActivity id="${element}" calledElement="${id}">${body}</callActivity>`;

/** A process for bpmn-engine that runs from `s` to `e`. */
export const own = (...body: string[]) =>
  `<process id="main" isExecutable="true">${nodes('startEvent', 's')}${nodes('endEvent', 'e')}${body.join('\n')}</process>`;

export const oneCall = definitions(own(call('Ask'), flows('s>Ask>e')));

export const replying = (...replies: any[]) => {
  return async () => replies.shift();
};

/** An `ask` that never replies. `asked` gives its signal. */
export function unanswered() {
  let ask!: AdapterOptions['ask'];
  const asked = new Promise<AbortSignal>((resolve) => {
    ask = (_, { signal }) => (resolve(signal), new Promise(() => {}));
  });
  return { ask, asked };
}

/** Executes on a stock engine. `ended` gives its output, or rejects with its error. */
export async function execute(options: Partial<AdapterOptions>, others = {}, listener = new EventEmitter()) {
  const given = { ...(await engineOptions({ input: pick, ...options })), ...others };
  const engine = new Engine(given);
  const started: string[] = [];
  listener.on('activity.start', (api) => started.push(api.id));
  const ended = engine.waitFor<any>('end').then(({ environment }) => environment.output);
  ended.catch(() => {});
  const execution = await engine.execute({ listener });
  return { engine, execution, given, started, ended };
}

export const outputOf = async (...args: Parameters<typeof execute>) => (await execute(...args)).ended;
