import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { entry } from './drafts.ts';

const absence = 'No rule exists. Searched the dockets from 1950 to 1960.';
const file = (id: string, year: string | undefined, isRead: boolean, more: object = {}) =>
  JSON.stringify({
    ...entry,
    id,
    title: id,
    date_start: year,
    date_end: year,
    primary_text_read: isRead,
    ...more,
  });

test.for([1280, 360])(
  'at %i pixels, entries stand in one time order, and an absence is in view',
  async (width, context) => {
    const cwd = scratch({
      'a.json': file('undated', undefined, true),
      'b.json': file('third', '1980', true),
      'c.json': file('second', '1955', false, { instrument: 'none', absence }),
      'd.json': file('first', '1901', true),
    });
    expect(await command(['entries', '.', '--page', 'page.html'], { cwd })).toMatchObject({ status: 0 });
    const page = await openPage(context, pathToFileURL(`${cwd}/page.html`).href, {
      viewport: { width, height: 800 },
    });
    expect(await page.locator('article h2').allTextContents()).toEqual([
      'first',
      'second',
      'third',
      'undated',
    ]);
    const standings = await page.locator('article header b').allTextContents();
    expect(standings).toEqual(['Verified', 'Secondary', 'Verified', 'Verified']);
    expect(await page.getByText(absence).isVisible()).toBe(true);
    expect(await page.getByText('Citation').first().isVisible()).toBe(false);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  },
);
