// What the HTML report of 150 skills and 5,000 cases costs Chromium's main thread, in CPU time.
//
// Usage: scripts/install-web-tools && node benchmarks/report.mjs BINARY

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "../tests/html/support/browser.mjs";
import { Project } from "../tests/html/support/project.mjs";
import { largeRoster } from "../tests/html/support/rosters.mjs";

const ROUNDS = 5;

/**
 * Done in order: a selector, and the value to give what it finds. With none, that is clicked.
 * @type {Record<string, [string, string?]>}
 */
const ACTIONS = {
  "show 100 more": ["#cases .more"],
  "filter the cases by type": ["[aria-label='Filter by type']", "negative"],
  "open a cell of the matrix": [".grid .marked"],
  "draw the whole matrix": ["#matrix .controls button"],
  "search the report": [".filters input", "ticket 7"],
};

/**
 * Runs in the page.
 * @param {[string, string?]} action
 */
function act([selector, value]) {
  const node = document.querySelector(selector);
  if (!node) throw new Error(`the page has no ${selector}`);
  node.scrollIntoView();
  if (value) Object.assign(node, { value });
  for (const name of value ? ["input", "change"] : ["click"]) node.dispatchEvent(new Event(name));
}

/**
 * Milliseconds to load, and then for each action, up to the frame that shows it.
 * @param {import("playwright-core").Page} page
 * @param {string} report
 */
async function round(page, report) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  let before = 0;
  const spent = async () => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const { metrics } = await session.send("Performance.getMetrics");
    const total = 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
    const since = total - before;
    before = total;
    return since;
  };
  await page.goto(pathToFileURL(report).href);
  const times = [await spent()];
  for (const action of Object.values(ACTIONS)) {
    await page.evaluate(act, action);
    times.push(await spent());
  }
  await page.close();
  return times;
}

const project = largeRoster(new Project(process.argv[2]));
const report = project.report("large.html", ["trigger", "--runtime", "offline"]);
console.log(`size: ${(statSync(report).size / 1e6).toFixed(2)} MB`);

const browser = await launch();
/** @type {number[][]} */
const rounds = [];
while (rounds.length < ROUNDS) rounds.push(await round(await browser.newPage(), report));
await browser.close();
for (const [at, name] of ["load", ...Object.keys(ACTIONS)].entries()) {
  const times = rounds.map((times) => times[at] ?? NaN).sort((a, b) => a - b);
  console.log(`${name}: ${times[ROUNDS >> 1]?.toFixed(0)} ms`);
}
