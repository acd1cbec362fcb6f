import type { Report } from '../views.ts';
import { banner, fill, h, pageHead } from './dom.ts';
import { StoryView } from './story-view.ts';
import { statusBadge } from './words.ts';

const report = JSON.parse(document.getElementById('report')!.textContent) as Report;
const { title, subtitle, shows, outcome, remarks = [] } = report;
const story = new StoryView(shows);
const isIdle = outcome?.status === 'running' && report.faults.length > 0;
const badge = outcome && statusBadge(isIdle ? 'idle' : outcome.status);
const head = h('div', {}, pageHead(title, badge), h('p', 'facts', subtitle));
const differences =
  remarks.length > 0 &&
  h(
    'details',
    { class: 'remarks', open: remarks.length === 1 },
    h(
      'summary',
      {},
      `${remarks.length === 1 ? 'A recording differs' : `${remarks.length} recordings differ`} from today’s diagrams. Only what still fits is marked.`,
    ),
    remarks.map((remark) => h('p', 'prose', remark)),
  );
fill(document.body, banner(), h('main', 'wide', h('div', 'run-head', head), differences, story.element));
story.update(report, outcome);
