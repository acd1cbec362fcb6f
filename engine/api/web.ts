import type { Party } from '../values/party.ts';
import type { Engine } from './engine.ts';
import type { Entry } from './entry.ts';
import type { McpEndpoint } from './mcp.ts';
import type { LinkOptions } from './notice.ts';
import type { ProcessTrace } from './parley.ts';
import type { OpenRequest, Run, Sequel } from './run.ts';

export interface Link {
  readonly url: string;
  /** For the API's `Authorization: Bearer` header. */
  readonly token: string;
  /** For `parley revoke`. It is no secret. */
  readonly id: string;
  readonly by: Party;
  readonly expires?: string;
}

/** What it takes to make a link that a server accepts. */
export interface Site {
  /** Where people reach the server, without a closing slash. */
  readonly origin: string;
  /** Called only when a credential is made or checked. */
  readonly secret: () => string;
  readonly now: () => number;
}

/** An OpenID Connect provider, and Parley's client there. One without a secret is a public client. */
export interface ProviderOptions {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret?: string;
}

/** The page that a one-question link opens. */
export const answerPath = '/answer';

/** The page to which a provider sends people back. */
export const returnPath = '/signed-in';

export interface ServerOptions extends Omit<Site, 'origin'> {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** Where people reach it, if that is not the address it listens on. */
  readonly origin?: string;
  /** A token that the operator chose, and whom it stands for. */
  readonly fixed?: { readonly token: string; readonly by: Party };
  /** Signs people in. */
  readonly provider?: ProviderOptions;
  /** Gives what answers at `/mcp`. It is called when an agent first asks there. */
  readonly loadMcp?: (site: Site) => Promise<McpEndpoint>;
  readonly version: string;
  /** Once it aborts, the server is no longer ready. */
  readonly stop: AbortSignal;
  /** Told of failures that are the server's own. */
  readonly onError: (error: unknown) => void;
}

export interface WebServer {
  readonly site: Site;
  /** Where it listens, as an origin. */
  readonly address: string;
  /** Takes no more requests, and gives those in flight `grace` milliseconds. */
  close(grace: number): Promise<void>;
}

export interface ReportContent {
  readonly title: string;
  readonly subtitle: string;
  readonly shows: 'path' | 'coverage' | 'diagrams';
  /** With a journal, the process that was started comes first. */
  readonly traces: readonly ProcessTrace[];
  readonly journal?: readonly Entry[];
  /** What came of the journal's questions. */
  readonly sequels?: readonly Sequel[];
  /** What the reader should know before trusting the picture. */
  readonly remarks?: readonly string[];
  readonly outcome?: Pick<Run, 'status' | 'error' | 'output'>;
}

/** What the web channel does for the command line. Channels do not import each other: the bin joins them. */
export interface WebChannel {
  startServer(this: void, engine: Engine, options: ServerOptions): Promise<WebServer>;
  questionLink(this: void, site: Site, run: string, request: OpenRequest, options?: LinkOptions): Link;
  signInLink(this: void, site: Site, by: Party, expires?: string): Link;
  reportHtml(this: void, content: ReportContent): Promise<string>;
}
