import type { WebChannel } from '../../api/web.ts';
import { questionLink, signInLink, withLinks } from './links.ts';

/** A worker that only makes links loads no server. */
export const web: WebChannel = {
  questionLink,
  signInLink,
  withLinks,
  startServer: async (engine, options) => (await import('./server.ts')).startServer(engine, options),
  reportHtml: async (content) => (await import('./report.ts')).reportHtml(content),
};
