import { createHash } from 'node:crypto';
import type { ReportContent } from '../../api/web.ts';
import { loadAssets, viewerScript } from './assets.ts';
import { contentPolicy, pageShell } from './page-shell.ts';
import { storyOf } from './story.ts';
import type { Report } from './views.ts';

/** One page that needs no other file and no network. The same report gives the same bytes. */
export async function reportHtml({
  traces,
  journal = [],
  sequels,
  ...about
}: ReportContent): Promise<string> {
  const report: Report = { ...about, ...(await storyOf(traces, journal, sequels)) };
  const assets = await loadAssets();
  const data = JSON.stringify(report).replaceAll('<', '\\u003c');
  // What is in the report cannot hold its own hash, so that serves as a nonce.
  const nonce = createHash('sha256').update(data).digest('base64');
  const tag = (name: string, attributes: string, content = ''): string =>
    `<${name} nonce="${nonce}"${attributes}>${content}</${name}>`;
  return pageShell([
    `<meta http-equiv="Content-Security-Policy" content="${contentPolicy(`'nonce-${nonce}'`)}">`,
    tag('style', '', `${assets.get('base.css')}${assets.get('story.css')}`),
    `<script type="application/json" id="report">${data}</script>`,
    tag('script', ` src="${dataUrl(assets.get(viewerScript)!)}"`),
    tag('script', ` type="module" src="${dataUrl(assets.get('report-page.js')!)}"`),
  ]);
}

function dataUrl(script: string): string {
  return `data:text/javascript;charset=utf-8;base64,${Buffer.from(script).toString('base64')}`;
}
