import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { need } from './shared.ts';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

const args = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

let browser: Promise<Browser> | undefined;

export async function closeBrowser() {
  await (await browser)?.close();
  browser = undefined;
}

/**
 * A page in a fresh profile of the Chromium on PATH. The test fails if the page throws, breaks its
 * Content-Security-Policy, or asks anything of another host.
 */
export async function openPage(
  context: TestContext,
  url: string,
  options: BrowserContextOptions = {},
  otherSites: string[] = [],
) {
  need(context, executablePath, 'chromium on PATH');
  const profile = await (await (browser ??= chromium.launch({ executablePath, args }))).newContext(options);
  // Far more than a step needs, even with every other test running beside it.
  profile.setDefaultTimeout(90_000);
  const page = await profile.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) faults.push(message.text());
  });
  page.on('request', (request) => {
    const { protocol, host } = new URL(request.url());
    if (protocol !== 'data:' && ![url, ...otherSites].some((site) => new URL(site).host === host))
      faults.push(`asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await profile.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** The ids of the steps and flows that have this mark in the page's diagram, sorted. */
export async function marked(page: Page, mark: string) {
  const elements = page.locator(`.djs-element.${mark}`);
  const ids = await elements.evaluateAll((all) => all.map((each) => String(each.dataset.elementId)));
  return ids.sort();
}
