import type { Call } from '../../api/bpmn-engine.ts';
import type { Caller } from '../../api/run.ts';
import { nameOf, type Element as ParsedElement } from '../../model/element.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import type { Ending } from './discussion-run.ts';
import { missingCallee } from './own-processes.ts';
import { stock, type Content, type Element, type ElementFactory, type Message } from './stock.ts';

/** Listeners with a higher priority hear first, and the engine's own go up to 300. */
const beforeTheEngine = { noAck: true, priority: 400 } as const;

/** One execution of a call activity that has reached the discussion. */
export class OpenCall {
  readonly #activity: Element;
  readonly #content: Content;
  /** The call activity, the sub-processes around it, and last its process. */
  readonly #scopes: Element[] = [];

  constructor(activity: Element, content: Content) {
    this.#activity = activity;
    this.#content = content;
    for (let scope: Element | undefined = activity; scope; scope = scope.parentElement)
      this.#scopes.push(scope);
  }

  get view(): Call {
    const { id, environment } = this.#activity;
    const { item, index } = this.#content;
    const { variables, output } = environment;
    return { element: id, variables, output, ...(index !== undefined && { item, index }) };
  }

  get caller(): Caller {
    const [activity, process] = [this.#activity, this.#scopes.at(-1)!];
    const source = activity.context.definitionContext;
    const lanes = this.#scopes.slice(0, -1).map(({ id }) => source.getActivityById(id).lane);
    const lane = shownName(lanes.find((each) => each !== undefined));
    return {
      process: process.id,
      processName: shownName(process) ?? process.id,
      element: activity.id,
      name: shownName(activity) ?? activity.id,
      ...(lane && { lane }),
    };
  }

  /** A sub-process has an output of its own, which the engine does not pass outwards, so each scope is given it. */
  keep(ending: Ending): void {
    const { id } = this.#activity;
    const { index } = this.#content;
    for (const { output } of new Set(this.#scopes.map(({ environment }) => environment))) {
      if (index === undefined) output[id] = ending;
      else ((output[id] ??= []) as Ending[])[index] = ending;
    }
  }

  /** An answer from an earlier pass through the call must not pass for this one's, should this one bring none. */
  forgetEarlier(): void {
    if ((this.#content.index ?? 0) > 0) return;
    for (const { environment } of this.#scopes) delete environment.output[this.#activity.id];
  }

  /** Ends the discussion's process if the call is given up or completed without it, which the engine does not do cleanly. */
  tieTo(process: Element): void {
    const { broker } = this.#activity;
    const { executionId } = this.#content;
    const [commandTag, endTag] = [`_parley-command-${executionId}`, `_parley-end-${executionId}`];
    const untie = (): void => [commandTag, endTag].forEach((tag) => broker.cancel(tag));
    const endProcess = (): void => {
      // The engine would answer by cancelling the call a second time, after which its process never ends.
      const withoutCall = (_: string, { content }: Message): void =>
        void Object.assign(content, { inbound: [] });
      process.broker.subscribeTmp('event', 'process.discarded', withoutCall, beforeTheEngine);
      // A terminate event only stops the call, and the question would stay open. If it is the whole engine that
      // stops, it has stopped the discussion too by the time this looks.
      queueMicrotask(() => {
        if (process.isRunning) process.getApi().discard();
      });
    };
    const onCommand = (_: string, { properties: { type } }: Message): void => {
      untie();
      if (type === 'stop' || type === 'discard' || type === 'signal') endProcess();
    };
    // A signal that is sent to the whole execution completes the call without a command to it.
    const onCompleted = (_: string, { content }: Message): void => {
      if (content.executionId !== executionId) return;
      untie();
      endProcess();
    };
    broker.subscribeTmp('api', `activity.*.${executionId}`, onCommand, {
      ...beforeTheEngine,
      consumerTag: commandTag,
    });
    broker.subscribeTmp('execution', 'execute.completed', onCompleted, {
      ...beforeTheEngine,
      consumerTag: endTag,
    });
  }
}

/** The engine's own call activity. Each call of the discussion is put in `calls`, under its execution's id. */
export function callActivity({ pinned, settings }: Deployment, calls: Map<string, OpenCall>): ElementFactory {
  const discussion = pinned.process;
  return function CallActivity(definition, context) {
    const activity = stock.CallActivity(definition, context);
    const { broker } = activity;
    broker.subscribeTmp(
      'event',
      'activity.call',
      (_, { content }) => {
        if (content.calledElement === discussion && !content.isRecovered)
          calls.set(content.executionId, new OpenCall(activity, content));
        if (settings.missingCalls !== 'wait') failIfMissing(activity, content);
      },
      beforeTheEngine,
    );
    // The engine makes the call's error from these two fields, but leaves them empty.
    broker.subscribeTmp(
      'api',
      'activity.error.*',
      (_, { content }) => {
        const { calledElement, error } = content;
        if (calledElement === discussion && error)
          Object.assign(content, { message: error.message, code: error.code });
      },
      beforeTheEngine,
    );
    return activity;
  };
}

/** A callee that an expression names is not known until the call is made. The engine would wait for it for ever. */
function failIfMissing({ id, context, broker }: Element, content: Content): void {
  const { calledElement, executionId } = content;
  const callable = context.definitionContext.getProcesses().map((process) => process.id);
  if (calledElement !== undefined && callable.includes(calledElement)) return;
  const message = `${id}: ${missingCallee(calledElement, callable)}`;
  const error = { ...content, message, code: 'MISSING_CALLEE' };
  broker.publish('api', `activity.error.${executionId}`, error, { type: 'error' });
}

function shownName(element: { readonly name?: string } | undefined): string | undefined {
  return nameOf(element as ParsedElement | undefined);
}
