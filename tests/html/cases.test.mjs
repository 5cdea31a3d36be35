// The list of cases and the matrix, by mouse and by keyboard.

import assert from "node:assert/strict";
import { Project } from "./support/project.mjs";
import { mixedRun } from "./support/rosters.mjs";
import { pageTest, style, texts } from "./support/suite.mjs";

/** @import { Page } from "playwright-core" */

const report = mixedRun();

const prompts = (/** @type {Page} */ page) => texts(page, "#cases .prompt");
const focusedLabel = (/** @type {Page} */ page) =>
  page.locator(":focus").getAttribute("aria-label");

pageTest("the worst cases come first, and filters combine", report, async (page) => {
  const verdicts = await texts(page, "#cases .case .badge");
  assert.deepEqual([verdicts.length, ...verdicts.slice(0, 4)], [18, ...Array(4).fill("fail")]);
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.getByLabel("Filter by skill").selectOption("pdf-merge");
  await page.getByRole("button", { name: "fail 3", exact: true }).click();
  assert.equal((await prompts(page)).length, 3);
  await page.getByLabel("Filter by type").selectOption("implicit");
  await page.getByRole("searchbox").fill("TERMS append");
  assert.deepEqual(await prompts(page), ["append the terms load:pdf-split"]);
  assert.equal(await page.getByRole("status").innerText(), "1 of 18 cases");
  await page.getByRole("searchbox").fill("(no such prompt");
  assert.equal(await page.getByRole("status").innerText(), "No case matches these filters.");
});

pageTest("each link of the summary leads to as many cases as it counts", report, async (page) => {
  const pointers = await page.locator(".pointers li:has([data-status])").all();
  assert.ok(pointers.length >= 2);
  for (const pointer of pointers) {
    await pointer.getByRole("link").click();
    assert.equal(String((await prompts(page)).length), await pointer.locator(".count").innerText());
  }
});

pageTest("a skill's name leads to its cases, whatever was filtered", report, async (page) => {
  await page.getByRole("searchbox").fill("staple");
  await page.locator("#skills [data-skill=pdf-split]").first().click();
  assert.deepEqual(await texts(page, "#cases .name"), Array(6).fill("pdf-split"));
});

pageTest("a measured case shows its steps, both descriptions and advice", report, async (page) => {
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.locator("#cases summary", { hasText: "staple" }).click();
  assert.deepEqual(await texts(page, ".steps li"), ["Skill: helper", "Skill: pdf-merge"]);
  const lost = page.locator("#cases .case", { hasText: "add a cover" });
  await lost.click();
  const text = await lost.innerText();
  assert.match(text, /lost to pdf-split.*Combine several.*Split a PDF.*show pdf-merge:lost-2/s);
});

// Not from saved JSON, which has no words for a case that passes.
const predicted = new Project()
  .skill("pdf-merge", "Combine several PDF files into one document. Not for spreadsheets.", [
    { prompt: "combine two spreadsheets", type: "negative" },
  ])
  .skill("pdf-split", "Split a PDF into separate pages or chapters.")
  .report("predicted.html", ["trigger", "-r", "offline"]);

pageTest("a predicted case has its deciding words marked", predicted, async (page) => {
  await page.locator("#cases summary").click();
  assert.deepEqual(await texts(page, "#cases .prompt mark.for"), ["combine"]);
  assert.deepEqual(await texts(page, "#cases .prompt mark.against"), ["spreadsheets"]);
  assert.deepEqual(await texts(page, "#cases blockquote mark.for"), ["Combine"]);
  assert.equal(await style(page, "#cases .case .badge", "border-top-style"), "dashed");
});

pageTest("the matrix counts one runtime, and leaves errors out", report, async (page) => {
  const cells = () =>
    page.locator(".grid button").evaluateAll((all) => all.map((cell) => cell.ariaLabel).sort());
  assert.deepEqual(await cells(), [
    "Rightly left alone: 1 prompt",
    "pdf-merge does not fire: 1 prompt",
    "pdf-merge fires as it should: 2 prompts",
    "pdf-merge loses to pdf-split: 2 prompts",
    "pdf-split does not fire: 1 prompt",
    "pdf-split fires when it should not: 1 prompt",
  ]);
  const total = async () => (await texts(page, ".grid button")).reduce((sum, n) => sum + +n, 0);
  assert.equal(await total(), 8);
  assert.equal(await style(page, ".grid button", "background-image"), "none");
  await page.getByLabel("Runtime of the matrix").selectOption("offline");
  assert.equal(await total(), 9);
  assert.match(await style(page, ".grid button", "background-image"), /repeating/);
});

pageTest("by keyboard: into the matrix, to a cell's prompts, and back", report, async (page) => {
  await page.getByLabel("Runtime of the matrix").focus();
  await page.keyboard.press("Tab");
  assert.equal(await focusedLabel(page), "pdf-merge fires as it should: 2 prompts");
  assert.equal(await style(page, ":focus", "outline-style"), "solid");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.match(await page.locator(".chosen .case[open]").innerText(), /append the terms.*lost to/s);
  await page.keyboard.press("Escape");
  assert.equal(await focusedLabel(page), "pdf-merge loses to pdf-split: 2 prompts");
  await page.keyboard.press("End");
  assert.equal(await focusedLabel(page), "Rightly left alone: 1 prompt");
  await page.keyboard.press("Home");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".ranking :focus").count(), 1, "the grid is one stop for Tab");
});

pageTest("by keyboard: a slash starts a search", report, async (page) => {
  await page.keyboard.type("/dinner");
  assert.equal((await prompts(page)).length, 2);
  await page.keyboard.type("/");
  assert.equal(await page.getByRole("searchbox").inputValue(), "dinner/");
});
