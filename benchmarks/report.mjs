// Times the HTML report of 150 skills and 5,000 cases in Chromium.
//
// Usage: scripts/install-web-tools && node benchmarks/report.mjs BINARY

import { statSync } from "node:fs";
import { launch, visit } from "../tests/html/support/browser.mjs";
import { Project } from "../tests/html/support/project.mjs";
import { largeRoster } from "../tests/html/support/rosters.mjs";

/** @import { Page } from "playwright-core" */

const ROUNDS = 7;

/**
 * Each is done to a page that has just opened: a selector, and the value to give what it finds.
 * With no value, it is clicked.
 * @type {Record<string, [string, string?]>}
 */
const ACTIONS = {
  "type into the search": ["input[type=search]", "ticket 7"],
  "filter by type": ["[aria-label='Filter by type']", "negative"],
  "show 100 more cases": ["#cases .more"],
  "open a cell of the matrix": [".grid button.wrong"],
  "draw the whole matrix": ["[aria-label='Skills in the matrix']", "All 150 skills"],
  "sort the skills": ["#skills thead button"],
};

/**
 * Milliseconds from the action until the next frame has been painted.
 * @param {Page} page
 * @param {[string, string?]} action
 */
function time(page, [selector, value]) {
  return page
    .locator(selector)
    .first()
    .evaluate(async (node, value) => {
      const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      node.scrollIntoView();
      await painted();
      const start = performance.now();
      if (value) Object.assign(node, { value });
      for (const name of value ? ["input", "change"] : ["click"])
        node.dispatchEvent(new Event(name));
      await painted();
      return performance.now() - start;
    }, value);
}

/** @param {Page} page */
function timeToLoad(page) {
  return page.evaluate(() => performance.getEntriesByType("navigation")[0]?.duration ?? NaN);
}

const project = largeRoster(new Project(process.argv[2]));
const report = project.report("large.html", ["trigger", "--runtime", "offline"]);
console.log(`size: ${(statSync(report).size / 1e6).toFixed(2)} MB`);

const browser = await launch();
for (const [name, action] of [["load"], ...Object.entries(ACTIONS)]) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { page } = await visit(browser, report);
    times.push(await (Array.isArray(action) ? time(page, action) : timeToLoad(page)));
    await page.close();
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: ${times[ROUNDS >> 1]?.toFixed(0)} ms`);
}
await browser.close();
