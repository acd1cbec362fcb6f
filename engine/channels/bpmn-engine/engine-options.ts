import type { AdapterOptions, EngineOptions } from '../../api/bpmn-engine.ts';
import type { Bundled } from '../../runtime/deployment/loaded-definitions.ts';
import { settingsOf } from '../../runtime/deployment/settings.ts';
import { checkKeys } from '../../values/keys.ts';
import { decodeText } from '../../values/read-file.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { callActivity } from './calls.ts';
import { checkedInput } from './discussion-run.ts';
import { discussionSource } from './discussion-source.ts';
import { singlePassExpressions } from './expressions.ts';
import { loadSource } from './load-source.ts';
import type { Adapter } from './step-behaviour.ts';
import { stock, type ElementFactory, type SourceContext } from './stock.ts';

const optionNames = [
  'source',
  'input',
  'ask',
  'diagrams',
  'handlers',
  'judges',
  'guards',
  'schemas',
  'clock',
  'logger',
  'policy',
  'limits',
  'missingCalls',
] satisfies (keyof AdapterOptions)[];

export async function optionsFor(options: AdapterOptions, bundled: Bundled): Promise<EngineOptions> {
  checkKeys(options, optionNames, 'engineOptions');
  const { source: given, input, ask, ...shared } = options;
  const source = given instanceof Uint8Array ? await decodeText(Buffer.from(given)) : given;
  if (source !== undefined && !(typeof source === 'string' && source.trimStart().startsWith('<')))
    refuseOption('engineOptions', "source to be a diagram's XML, as a string or a Buffer", source);
  if (ask !== undefined && typeof ask !== 'function')
    refuseOption('engineOptions', 'ask to be a function', ask);
  if (input === undefined)
    refuseOption('engineOptions', "input to be the discussion's input, or a function that gives it", input);

  const { deployment, hasOwnProcesses, unmarked } = await loadSource(source, settingsOf(shared), bundled);
  const adapter: Adapter = {
    deployment,
    input: typeof input === 'function' ? input : checkedInput(deployment, input),
    ask,
    calls: new Map(),
  };
  const id = deployment.pinned.process;
  const sourceWith = await discussionSource(adapter);
  const Process = processFactory(id, sourceWith(stock.Process));
  return {
    ...(hasOwnProcesses ? { source } : { sourceContext: sourceWith(Process) }),
    ...(unmarked !== undefined && { extendFn: markingExecutable(unmarked) }),
    elements: { Process, CallActivity: callActivity(deployment, adapter.calls), Resource: stock.Dummy },
    expressions: singlePassExpressions(),
  };
}

/**
 * Builds the user's processes as the engine does, and the discussion from its own source, because the engine finds
 * elements and scripts by id alone, and two files may use the same id.
 */
function processFactory(id: string, discussion: SourceContext): ElementFactory {
  return function Process(definition, context) {
    if (definition.id === id) {
      const environment = context.environment.clone({ scripts: undefined, extensions: undefined });
      const process = stock.Context(discussion, environment).getNewProcessById(id);
      return Object.assign(process, { isExecutable: definition.behaviour.isExecutable });
    }
    // A call finds only what its own source lists. The engine builds a process before it looks at that list.
    const listed = context.definitionContext.getProcesses();
    if (!listed.some((process) => process.id === id)) {
      const entry = { id, type: 'bpmn:Process', behaviour: {}, Behaviour: Process };
      listed.push(entry);
    }
    return new stock.Process(definition, context);
  };
}

/** The engine calls its `extendFn` with each element as it reads the source. */
function markingExecutable(process: string): (element: { id?: string; isExecutable?: boolean }) => void {
  return (element) => {
    if (element.id === process) element.isExecutable = true;
  };
}
