// The list of cases and the matrix, by mouse and by keyboard.

import assert from "node:assert/strict";
import { Project } from "./support/project.mjs";
import { mixedRun } from "./support/rosters.mjs";
import { pageTest, style, texts, travel } from "./support/suite.mjs";

/** @import { Page } from "playwright-core" */

const report = mixedRun();

const prompts = (/** @type {Page} */ page) => texts(page, "#cases .prompt");
const status = (/** @type {Page} */ page) => page.locator("#cases [role=status]").innerText();
const focusedLabel = (/** @type {Page} */ page) =>
  page.locator(":focus").getAttribute("aria-label");

pageTest("the worst cases come first, and filters combine", report, async (page) => {
  const verdicts = await texts(page, "#cases .case .badge");
  assert.deepEqual([verdicts.length, ...verdicts.slice(0, 4)], [18, ...Array(4).fill("fail")]);
  await page.getByLabel("Show one skill").selectOption("pdf-merge");
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.getByRole("button", { name: "fail 3", exact: true }).click();
  assert.equal((await prompts(page)).length, 3);
  await page.getByRole("searchbox").fill("TERMS append");
  assert.equal(await status(page), "2 of 18 cases (pdf-merge)");
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.getByRole("button", { name: "fail 1", exact: true }).click();
  await page.getByLabel("Filter by type").selectOption("implicit");
  assert.deepEqual(await prompts(page), ["append the terms load:pdf-split"]);
  assert.equal(await status(page), "1 of 18 cases (pdf-merge, fail, implicit, claude)");
  await page.getByRole("searchbox").fill("(no such prompt");
  assert.match(await page.locator(".narrowed").innerText(), /Nothing matches/);
  await page.getByRole("button", { name: "Clear filters" }).click();
  assert.deepEqual([await status(page), new URL(page.url()).hash], ["18 cases", "#summary"]);
});

pageTest("each link leads to as many cases as it counts", report, async (page) => {
  const links = await page.locator("a[href^='#cases?']").evaluateAll((all) =>
    all.map((link) => {
      const counter = link.closest(".thing, li")?.querySelector(".count") ?? link;
      return {
        hash: link.getAttribute("href"),
        count: Number(/\d+/.exec(`${counter.textContent}`)),
      };
    }),
  );
  assert.ok(links.length >= 8);
  for (const { hash, count } of links) {
    await travel(page, `${hash}`);
    assert.equal((await prompts(page)).length, count, `${hash}`);
  }
});

pageTest("filters and open cases survive Back, Forward and a shared link", report, async (page) => {
  const view = async () => [await status(page), ...(await texts(page, ".case[open] .prompt"))];
  await page.getByLabel("Filter by type").selectOption("negative");
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.locator("#cases summary", { hasText: "spreadsheets" }).click();
  const [link, opened] = [
    page.url(),
    ["2 of 18 cases (negative, claude)", "combine two spreadsheets"],
  ];
  await travel(page, -1);
  assert.deepEqual(await view(), opened.slice(0, 1));
  await travel(page, -1);
  assert.equal(await page.getByLabel("Filter by runtime").inputValue(), "");
  await travel(page, 1);
  await travel(page, 1);
  assert.deepEqual(await view(), opened);

  const colleague = await page.context().browser()?.newPage();
  assert.ok(colleague);
  await colleague.goto(link);
  assert.deepEqual(await texts(colleague, ".case[open] .prompt"), opened.slice(1));
  const top = (await colleague.locator(".case[open] > :focus").boundingBox())?.y ?? -1;
  assert.ok(top > 0 && top < 720, `the case is at ${top}`);
  await colleague.close();
});

pageTest(
  "a damaged or outdated link still shows a page that can be cleared",
  report,
  async (page) => {
    await travel(page, "#%E0%A4?skill=gone&sort=-&rows=-1e9&matrix=x&from=%&open=%22");
    assert.match(await page.locator(".narrowed").innerText(), /^gone\s+Nothing matches/);
    await page.getByRole("button", { name: "Clear filters" }).click();
    assert.equal(await status(page), "18 cases");
  },
);

pageTest("a skill's name leads to its cases, whatever was filtered", report, async (page) => {
  await page.getByRole("button", { name: "fail 4", exact: true }).click();
  await page.locator("#skills").getByRole("link", { name: "pdf-split", exact: true }).click();
  const owners = await texts(page, "#cases .name");
  assert.equal(owners.filter((owner) => owner === "pdf-split").length, 6);
  assert.ok((await prompts(page)).includes("add a cover load:pdf-split"), "it took this one");
});

pageTest("a measured case shows its steps, both descriptions and advice", report, async (page) => {
  await page.getByLabel("Filter by runtime").selectOption("claude");
  await page.locator("#cases summary", { hasText: "staple" }).click();
  assert.deepEqual(await texts(page, ".steps li"), ["Skill: helper", "Skill: pdf-merge"]);
  const lost = page.locator("#cases .case", { hasText: "add a cover" });
  await lost.click();
  const text = await lost.innerText();
  assert.match(text, /Fix.*pdf-split.*Combine several.*Split a PDF.*show pdf-merge:lost-2/s);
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
    "Should not fire; no skill fires: 1 prompt",
    "pdf-merge does not fire: 1 prompt",
    "pdf-merge fires as it should: 1 prompt",
    "pdf-merge loses to helper: 1 prompt",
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
  assert.equal(await focusedLabel(page), "pdf-merge fires as it should: 1 prompt");
  assert.equal(await style(page, ":focus", "outline-style"), "solid");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.locator("#cases:focus summary").first().waitFor();
  await page.locator("#cases summary").first().press("Enter");
  assert.match(await page.locator(".case[open]").innerText(), /append the terms.*Fix/s);
  await page.keyboard.press("Escape");
  assert.equal(await focusedLabel(page), "pdf-merge loses to pdf-split: 2 prompts");
  await page.keyboard.press("End");
  assert.equal(await focusedLabel(page), "Should not fire; no skill fires: 1 prompt");
  await page.keyboard.press("Home");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#cases :focus").count(), 1, "the grid is one stop for Tab");
});

pageTest("by keyboard: a slash starts a search", report, async (page) => {
  await page.keyboard.type("/dinner");
  assert.equal((await prompts(page)).length, 2);
  await page.keyboard.type("/");
  assert.equal(await page.getByRole("searchbox").inputValue(), "dinner/");
});

pageTest("a skill has the cases that it took, under every chip", report, async (page) => {
  await travel(page, "#cases?skill=pdf-split&from=pdf-merge&to=pdf-split&runtime=claude");
  const chip = page.locator("#cases .chips button", { hasText: /^fail/ });
  const promised = Number(await chip.locator("small").innerText());
  await chip.click();
  assert.ok(promised > 0);
  assert.equal(await page.locator("#cases .case:visible").count(), promised);
});
