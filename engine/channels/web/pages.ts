import type { Hono } from 'hono';
import { answerPath, returnPath } from '../../api/web.ts';
import { viewerScript } from './assets.ts';
import { pageShell } from './page-shell.ts';

/** Pages are the same for everybody and hold no data, so they need no token. */
export function servePages(app: Hono, assets: ReadonlyMap<string, string>, hasProvider: boolean): void {
  const head = [
    ...['base', 'inbox', 'forms', 'story', 'decisions'].map(
      (name) => `<link rel="stylesheet" href="/assets/${name}.css">`,
    ),
    ...(hasProvider ? ['<meta name="sign-in" content="provider">'] : []),
    '<script type="module" src="/assets/main.js"></script>',
  ];
  app.on('get', ['/', '/runs', '/decisions', answerPath, returnPath], (c) => c.html(pageShell(head)));
  app.get('/runs/:run', (c) =>
    c.html(pageShell([`<script defer src="/assets/${viewerScript}"></script>`, ...head])),
  );
  app.get('/assets/:name', (c) => {
    const name = c.req.param('name');
    const type = name.endsWith('.css') ? 'text/css' : 'text/javascript';
    const content = assets.get(name);
    return content === undefined
      ? c.notFound()
      : c.body(content, 200, { 'Content-Type': `${type}; charset=utf-8` });
  });
}
