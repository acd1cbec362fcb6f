import type { Report } from '../views.ts';
import { banner, fill, h, pageHead } from './dom.ts';
import { StoryView } from './story-view.ts';
import { statusBadge } from './words.ts';

const report = JSON.parse(document.getElementById('report')!.textContent) as Report;
const { title, subtitle, shows, outcome } = report;
const story = new StoryView(shows);
const head = h('div', {}, pageHead(title, outcome && statusBadge(outcome.status)), h('p', 'facts', subtitle));
document.body.classList.add('report');
fill(document.body, banner(), h('main', 'wide', h('div', 'run-head', head), story.element));
story.update(report, outcome);
