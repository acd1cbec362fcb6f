import type { WebChannel } from '../../api/web.ts';
import { questionLink, signInLink } from '../../runtime/operations/links.ts';

/** A command that only makes links loads no server. */
export const web: WebChannel = {
  questionLink,
  signInLink,
  startServer: async (engine, options) => (await import('./server.ts')).startServer(engine, options),
  reportHtml: async (content) => (await import('./report.ts')).reportHtml(content),
};
