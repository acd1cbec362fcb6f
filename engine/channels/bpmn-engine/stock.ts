// The parts of bpmn-elements that the adapter uses; its own types are too loose to say more.
import * as elements from 'bpmn-elements';
import type { EngineOptions } from '../../api/bpmn-engine.ts';

export interface Content {
  readonly executionId: string;
  /** The execution was stopped, and is being resumed. */
  readonly isRecovered?: boolean;
  readonly calledElement?: string;
  readonly item?: unknown;
  readonly index?: number;
  /** For a called process: the call. */
  readonly inbound?: readonly Content[];
  readonly error?: Error & { readonly code?: string };
}

export interface Message {
  readonly content: Content;
  readonly properties: { readonly type?: string };
}

export interface Broker {
  publish(exchange: string, routingKey: string, content: object, properties?: object): void;
  subscribeTmp(
    exchange: string,
    pattern: string,
    listener: (routingKey: string, message: Message) => void,
    options: { noAck: true; consumerTag?: string; priority?: number },
  ): void;
  cancel(consumerTag: string): void;
}

export interface Environment {
  /** `content` is that of the message which runs the process. */
  readonly variables: Record<string, unknown> & { readonly content?: Content };
  readonly output: Record<string, unknown>;
  readonly expressions: EngineOptions['expressions'];
  clone(overrides: object): Environment;
}

export interface ElementDefinition {
  readonly id: string;
  readonly type: string;
  readonly lane?: { readonly name?: string };
  readonly behaviour: Readonly<Record<string, unknown>>;
}

/** A diagram as moddle-context-serializer keeps it. */
export interface SourceContext {
  getProcesses(): ElementDefinition[];
  getActivityById(id: string): ElementDefinition;
}

export interface Context {
  readonly environment: Environment;
  readonly definitionContext: SourceContext;
  getNewProcessById(id: string): Element;
}

/** A process, or an activity in one. */
export interface Element {
  readonly id: string;
  readonly name?: string;
  readonly broker: Broker;
  readonly context: Context;
  readonly environment: Environment;
  /** None for a process. */
  readonly parentElement?: Element;
  readonly isRunning: boolean;
  getApi(): { discard(): void };
}

/** The engine calls these with `new`, so they cannot be arrow functions. */
export type ElementFactory = (definition: ElementDefinition, context: Context) => Element;

export const stock = elements as unknown as {
  readonly Activity: new (behaviour: unknown, definition: ElementDefinition, context: Context) => Element;
  readonly ActivityError: new (description: string, source: Message, inner: unknown) => Error;
  readonly CallActivity: ElementFactory;
  readonly Context: (source: SourceContext, environment: Environment) => Context;
  readonly Dummy: unknown;
  readonly Environment: new () => Environment;
  readonly Process: new (definition: ElementDefinition, context: Context) => Element;
  readonly SequenceFlow: new (definition: ElementDefinition, context: Context) => { discard(): void };
};
