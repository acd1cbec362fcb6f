import type { PrepareChannel } from '../../../api/channel.ts';
import type { McpChannel } from '../../../api/mcp.ts';
import type { SurveyEntries } from '../../../api/survey.ts';
import type { WebChannel } from '../../../api/web.ts';
import type { Bundled } from '../../../runtime/deployment/loaded-definitions.ts';
import type { ExitStatus } from '../output/exit-status.ts';
import type { Parameter } from './parameters.ts';

/** What /host.ts hands to the commands. */
export interface Host {
  readonly version: string;
  readonly bundled: Bundled;
  readonly web: () => Promise<WebChannel>;
  readonly mcp: () => Promise<McpChannel>;
  readonly github: () => Promise<PrepareChannel>;
  readonly slack: () => Promise<PrepareChannel>;
  readonly entries: () => Promise<SurveyEntries>;
  /** The package's exports by import name, for modules in folders where it is not installed. */
  readonly modules: Readonly<Record<string, string>>;
}

type Parameters = Readonly<Record<string, Parameter<unknown>>>;

/** What was given for each parameter of a command or an option group. */
export type Values<P extends Parameters> = {
  readonly [Name in keyof P]: ReturnType<ReturnType<P[Name]['addTo']>>;
};

export interface Command<P extends Parameters = Parameters> {
  /** What `--help` says after the summary, which is in commands.ts. */
  readonly details?: string;
  /** Arguments and options, in the order in which `--help` shows them. */
  readonly parameters: P;
  readonly examples: readonly [string, ...string[]];
  /** Throws for bad usage or input. What is heavy to load is imported in here. */
  action(values: Values<P>, host: Host): Promise<ExitStatus>;
}

/** Gives the action the types of the parameters. */
export function defineCommand<P extends Parameters>(command: Command<P>): Command {
  return command;
}
