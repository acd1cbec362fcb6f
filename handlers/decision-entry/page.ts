import { html, raw } from 'hono/html';
import type { JsonObject } from '../../engine/index.ts';
import { daysOf } from './dates.ts';
import { isUnallocated } from './judges.ts';
import { pageStyle } from './page-style.ts';

type Markup = ReturnType<typeof html>;

/** In years, with their fractions. */
type Span = readonly [from: number, to: number];

interface Axis {
  readonly years: readonly number[];
  /** From 0 to 100. */
  readonly percent: (year: number) => number;
}

/** One page that needs no script and no other file. Every entry on it has passed the process. */
export async function drawPage(entries: readonly JsonObject[], leftOut: number): Promise<string> {
  const dated = entries.map((entry) => ({ entry, span: spanOf(entry) }));
  const undated = Number.MAX_SAFE_INTEGER;
  dated.sort((one, other) => (one.span?.[0] ?? undated) - (other.span?.[0] ?? undated));
  const axis = axisFor(dated.flatMap(({ span }) => span ?? []));
  const verified = entries.filter(isVerified).length;
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Decisions, and who paid</title>
        ${raw(`<style>${pageStyle}</style>`)}
      </head>
      <body style="--steps: ${Math.max(axis.years.length - 1, 1)}">
        <main>
          <h1>Decisions, and who paid</h1>
          ${leftOut > 0 ? html`<p class="aside">Left out, as they cannot be published yet: ${leftOut}.</p>` : ''}
          <p class="key verified"><i></i><b>Verified (${verified}):</b> the primary text was read.</p>
          <p class="key secondary">
            <i></i><b>Secondary (${entries.length - verified}):</b> the primary text is not recorded as read.
          </p>
          <div class="axis" aria-hidden="true">
            <div>
              ${axis.years.map((year) => html`<span style="left: ${axis.percent(year)}%">${year}</span>`)}
            </div>
          </div>
          ${dated.map(({ entry, span }) => row(entry, span, axis))}
        </main>
      </body>
    </html>`;
  return `${page.toString()}\n`;
}

function isVerified(entry: JsonObject): boolean {
  return entry.primary_text_read === true;
}

function row(entry: JsonObject, span: Span | undefined, { percent }: Axis): Markup {
  const text = entry as Readonly<Record<string, string | undefined>>;
  const { date_start: start, date_end: end, primary_text_url: url = '' } = text;
  const range = [...new Set([start, end].filter(Boolean))].join(' to ');
  const track = span
    ? html`<div class="track" role="img" aria-label="${range}" title="${range}">
        <i style="left: ${percent(span[0])}%; right: ${100 - percent(span[1])}%"></i>
      </div>`
    : html`<p class="aside">Not on the axis: it has no ISO date.</p>`;
  const details = [
    ['Decided', text.what_was_decided],
    ['Enabled', text.what_it_enabled],
    [
      'Citation',
      /^https?:\/\//i.test(url)
        ? html`<a href="${url}" rel="noreferrer">${text.citation}</a>`
        : text.citation,
    ],
    ['Still open', (entry.open_items as readonly string[] | undefined)?.join('; ')],
  ] as const;
  const standing = isVerified(entry) ? 'Verified' : 'Secondary';
  return html`<article class="${standing.toLowerCase()}">
    <header>
      <h2>${text.title}</h2>
      <p class="aside"><b>${standing}</b> · ${text.body} · ${text.date}</p>
    </header>
    <div>
      ${track}
      <p class="paid">
        <b>Who paid:</b> ${text.who_paid}
        ${isUnallocated(text.who_paid!) ? html`<mark>cost not allocated</mark>` : ''}
      </p>
      ${text.absence ? html`<p class="absence"><b>Absence:</b> ${text.absence}</p>` : ''}
    </div>
    <details>
      <summary>Details</summary>
      <dl>
        ${details.map(([name, value]) =>
          value
            ? html`<dt>${name}</dt>
                <dd>${value}</dd>`
            : '',
        )}
      </dl>
    </details>
  </article>`;
}

/** A date is never read out of the free text. */
function spanOf({ date_start: start, date_end: end }: JsonObject): Span | undefined {
  const [first, last] = [daysOf(start ?? end)?.[0], daysOf(end ?? start)?.[1]];
  return first && last ? [yearOf(first), yearOf(last)] : undefined;
}

function yearOf(day: string): number {
  const year = day.slice(0, 4);
  return Number(year) + (Date.parse(day) - Date.parse(year)) / (366 * 86_400_000);
}

/** As many labels as fit on a phone. */
const mostSteps = 6;

function axisFor(moments: readonly number[]): Axis {
  if (moments.length === 0) return { years: [], percent: () => 0 };
  const sorted = moments.toSorted((one, other) => one - other);
  const bounds = (step: number): Span => [
    Math.floor(sorted[0]! / step),
    Math.floor(sorted.at(-1)! / step) + 1,
  ];
  const step = [1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000].find(
    (each) => bounds(each)[1] - bounds(each)[0] <= mostSteps,
  )!;
  const [from, to] = bounds(step);
  return {
    years: Array.from({ length: to - from + 1 }, (_, at) => (from + at) * step),
    percent: (year) => Math.round(((year / step - from) / (to - from)) * 10_000) / 100,
  };
}
