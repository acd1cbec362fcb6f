import type { Engine } from './engine.ts';

/** A channel that posts questions to a service and takes replies from it, as the command runs it. */
export interface PostingChannel {
  /** For a single round: takes the replies that have been written. */
  receive(): Promise<void>;
  /** For a single round: posts and changes what is due. */
  post(): Promise<void>;
  /** Does both until `stop` aborts. It logs what fails and tries again. For one `run`, it rejects if that is no use. */
  untilStopped(): Promise<void>;
}

export interface ChannelSettings {
  /** Its usual place, as the command line gives it. */
  readonly place: string;
  /** Where it finds its tokens. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** With `run`, the channel serves that run alone. */
export type OpenChannel = (
  engine: Engine,
  use: { readonly stop: AbortSignal; readonly run?: string },
) => PostingChannel;

/** Throws for bad settings, before anything is started. It asks the service nothing, so an outage stops no worker. */
export type PrepareChannel = (settings: ChannelSettings) => OpenChannel | Promise<OpenChannel>;
