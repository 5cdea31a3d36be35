// 150 skills and 5,000 cases. benchmarks/report.mjs times the same page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { Project } from "./support/project.mjs";
import { largeRoster } from "./support/rosters.mjs";
import { assertFitsPhone, PHONE, pageTest, texts } from "./support/suite.mjs";

const project = largeRoster(new Project());
const report = project.report("large.html", ["trigger", "-r", "offline"]);
/** @type {{skill: string, prompt: string, winner: string | null, expected_trigger: boolean, skill_triggered: boolean}[]} */
const results = project.json(["trigger", "-r", "offline"]).results;
const stolen = results.filter((one) => one.expected_trigger && !one.skill_triggered && one.winner);

test("the file stays under 5 MB", () => {
  assert.equal(results.length, 5000);
  assert.ok(statSync(report).size < 5_000_000);
});

pageTest("cases come a page at a time, and a search reaches all", report, async (page) => {
  assert.equal(await page.locator(".case").count(), 25);
  await page.getByRole("button", { name: "Show 100 more of 4,975" }).click();
  assert.equal(await page.locator(".case").count(), 125);
  await page.getByRole("searchbox").fill("149-32,");
  assert.equal(await page.getByRole("status").innerText(), "1 of 5,000 cases");
  assert.equal(await page.locator("#competition tbody tr:visible").count(), 12);
  await page.getByRole("button", { name: "Show all 100 rows" }).click();
  assert.equal(await page.locator("#competition tbody tr:visible").count(), 100);
});

pageTest("the matrix opens on the worst skills, with no scrolling", report, async (page) => {
  const overflow = await page
    .locator(".grid")
    .evaluate((grid) => [
      grid.scrollWidth - grid.clientWidth,
      grid.scrollHeight - grid.clientHeight,
    ]);
  assert.deepEqual(overflow, [0, 0]);
  const lost = (/** @type {string} */ skill) => stolen.filter((one) => one.skill === skill).length;
  const most = Math.max(...stolen.map((one) => lost(one.skill)));
  assert.ok((await texts(page, ".grid tbody th")).some((skill) => lost(skill) === most));
});

pageTest("the whole matrix keeps its labels in view, and a cell opens", report, async (page) => {
  await page.getByLabel("Skills in the matrix").selectOption("All 150 skills");
  assert.equal(await page.locator(".grid tbody tr").count(), 151);
  const counts = await texts(page, ".grid button");
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    5000,
  );

  const cell = page.locator(".grid button.wrong[title^='Meant'][title*='fits best']").last();
  await cell.focus();
  await page.locator(".grid").evaluate((grid) => grid.scrollIntoView());
  const [skill, rival] = await cell.evaluate((button) => {
    const [grid, box] = [button.closest(".grid"), button.getBoundingClientRect()];
    const frame = grid?.getBoundingClientRect() ?? box;
    const header = grid?.querySelector("thead td")?.getBoundingClientRect() ?? box;
    const beside = document.elementFromPoint(frame.left + 20, box.y + box.height / 2);
    const above = document.elementFromPoint(box.x + box.width / 2, header.bottom - 10);
    return [beside, above].map((label) => label?.closest("th")?.textContent);
  });
  await cell.click();
  const expected = stolen.filter((one) => one.skill === skill && one.winner === rival);
  assert.ok(expected.length > 0, `${skill} against ${rival}`);
  assert.deepEqual(
    (await texts(page, ".chosen .prompt")).sort(),
    expected.map((one) => one.prompt).sort(),
  );
});

pageTest("the matrix narrows to one skill and its rivals", report, async (page) => {
  const { skill = "", winner = "" } = stolen[0] ?? {};
  await page.getByLabel("Skills in the matrix").selectOption(`Around ${skill}`);
  const rows = await texts(page, ".grid tbody th");
  assert.ok(rows[0] === skill && rows.includes(`${winner}`) && rows.length < 10, rows.join());
});

pageTest(
  "on a phone the matrix scrolls, and the page does not",
  report,
  async (page) => {
    await page.getByLabel("Skills in the matrix").selectOption("All 150 skills");
    await assertFitsPhone(page);
  },
  PHONE,
);
