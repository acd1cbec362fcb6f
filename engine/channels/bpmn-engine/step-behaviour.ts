import type { AdapterOptions } from '../../api/bpmn-engine.ts';
import { placeOf } from '../../model/faults.ts';
import type { Node } from '../../model/model.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import type { OpenCall } from './calls.ts';
import { checkedInput, DiscussionRun, type Step } from './discussion-run.ts';
import { stock, type Element, type Environment, type Message } from './stock.ts';

/** What all the discussions under one set of options share. */
export interface Adapter extends Pick<AdapterOptions, 'input' | 'ask'> {
  readonly deployment: Deployment;
  /** Calls whose discussions have yet to begin, by the id of their execution. */
  readonly calls: Map<string, OpenCall>;
}

/** Each instance of a process has an environment of its own. */
const instances = new WeakMap<Environment, { readonly run: DiscussionRun; readonly call?: OpenCall }>();

/** How bpmn-engine executes each element of the discussion. It makes one of these for every execution. */
export class StepBehaviour {
  readonly #adapter: Adapter;
  readonly #activity: Element;
  readonly #node: Node;

  constructor(adapter: Adapter, activity: Element) {
    this.#adapter = adapter;
    this.#activity = activity;
    this.#node = adapter.deployment.processes[0]!.nodes.get(activity.id)!;
  }

  execute(message: Message): void {
    const { broker } = this.#activity;
    const { content } = message;
    const consumerTag = `_parley-${content.executionId}`;
    const stopping = new AbortController();
    const publish = (exchange: string, routingKey: string, fields: object): void => {
      if (stopping.signal.aborted) return;
      if (exchange === 'execution') broker.cancel(consumerTag);
      broker.publish(exchange, routingKey, { ...content, ...fields });
    };
    const onCommand = (_: string, { properties: { type = '' } }: Message): void => {
      if (type === 'signal') this.#warnOfSignal();
      if (!['stop', 'discard', 'error'].includes(type)) return;
      broker.cancel(consumerTag);
      stopping.abort(new ParleyError('CLOSED', 'bpmn-engine has stopped this step.'));
    };
    broker.subscribeTmp('api', `activity.*.${content.executionId}`, onCommand, {
      noAck: true,
      consumerTag,
      priority: 300,
    });

    const step: Step = {
      ask: this.#adapter.ask,
      signal: stopping.signal,
      onQuestion: (request) => publish('event', 'activity.wait', { state: 'wait', request }),
      onNote: (text) => publish('event', 'activity.notify', { text }),
    };
    void this.#perform(step, content.isRecovered === true).then(
      (fields) => publish('execution', 'execute.completed', fields),
      (thrown: unknown) => {
        const error = new stock.ActivityError(messageOf(thrown), message, thrown);
        publish('execution', 'execute.error', { error });
      },
    );
  }

  async #perform(step: Step, isResumed: boolean): Promise<object> {
    const { environment } = this.#activity;
    if (this.#node.type === 'start' && !isResumed) await this.#begin();
    const instance = isResumed ? undefined : instances.get(environment);
    if (instance === undefined) throw this.#cannotResume();

    const result = await instance.run.perform(step);
    step.signal.throwIfAborted();
    if ('target' in result) {
      const outbound = this.#node.outgoing.map(({ id }) => ({
        id,
        action: id === result.id ? 'take' : 'discard',
      }));
      return { outbound };
    }
    const ending = structuredClone(result);
    Object.assign(environment.output, ending.output);
    instance.call?.keep(ending);
    return {};
  }

  async #begin(): Promise<void> {
    const { deployment, calls, input } = this.#adapter;
    const { environment, parentElement: process } = this.#activity;
    const { variables, output } = environment;
    const calledBy = variables.content?.inbound?.[0]?.executionId;
    const call = calledBy === undefined ? undefined : calls.get(calledBy);
    if (calledBy !== undefined && !calls.delete(calledBy)) throw this.#cannotResume();
    call?.tieTo(process!);

    let given: unknown;
    try {
      given = typeof input === 'function' ? await input(call?.view ?? { variables, output }) : input;
    } finally {
      call?.forgetEarlier();
    }
    const run = new DiscussionRun(deployment, checkedInput(deployment, given), call?.caller);
    instances.set(environment, { run, call });
  }

  #cannotResume(): ParleyError {
    const message =
      'bpmn-engine cannot resume a discussion that was under way, as its state is not saved. Use createParley with a store.';
    return new ParleyError('CLOSED', `${placeOf(this.#node)}: ${message}`, { element: this.#node.id });
  }

  #warnOfSignal(): void {
    const message = 'a signal is no reply, and was ignored. Give the reply through the option ask.';
    this.#adapter.deployment.settings.logger().warn(`${placeOf(this.#node)}: ${message}`);
  }
}
