import test from 'ava';
import { chromium } from 'playwright-core';
import { findOnPath } from '#src/install/node.js';
import { project } from '../helpers/cli.js';
import { repo } from '../helpers/files.js';

const executablePath =
  process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);

(executablePath ? test : test.skip)('the HTML report on a phone (needs chromium on PATH, or CHROMIUM)', async (t) => {
  const { probe, path } = project(t);
  await probe(['report', 'row-64', '--results', `${repo}/results`, '--out', 'report.html']);
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update'],
  });
  t.teardown(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 375, height: 667 } });
  const loaded = [];
  page.on('request', (request) => loaded.push(request.url()));
  await page.goto(`file://${path('report.html')}`);
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  t.is(await overflow(), 0);

  const given = page.locator('.timeline li.given').first();
  t.regex(await given.innerText(), /^2\.1\.286\s.*offers a new skill, plugin-authoring/s);
  const { y, height } = await given.boundingBox();
  t.true(y + height < 667);

  const cellsOf = (id) => page.locator('.grid tbody tr', { has: page.locator('th', { hasText: id }) }).locator('td');
  const background = (cell) => cell.evaluate((element) => getComputedStyle(element).backgroundColor);
  const gained = cellsOf(/^B$/).filter({ has: page.locator('summary', { hasText: '+plugin-authoring' }) });
  t.not(await background(gained), await background(cellsOf(/^B$/).first()));

  const changed = cellsOf(/^D$/).filter({ has: page.locator('summary', { hasText: 'log.bundled: 2 → 1' }) });
  const logLine = changed.getByText('1 bundled skills');
  t.false(await logLine.isVisible());
  await changed.locator('summary').click();
  t.true(await logLine.isVisible());
  t.true(await changed.getByText('Since 2.1.348, log.bundled: 2 → 1').isVisible());
  t.is(await overflow(), 0);
  t.is(loaded.length, 1);
});
