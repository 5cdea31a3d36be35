// The page of `skillcue test`: what to fix first, and all on one skill.

import assert from "node:assert/strict";
import { Project } from "./support/project.mjs";
import {
  assertFitsPhone,
  facts,
  PHONE,
  pageTest,
  texts,
  travel,
  unfoldAll,
} from "./support/suite.mjs";

const project = new Project().copy("examples/routes");
for (let number = 1; number <= 20; number++) {
  project.skill(`Copy${number}`, "Convert invoices to spreadsheets. Use when asked for totals.");
}
const report = project.report("test.html", ["test"]);
const NAMES = '[id$="-frontmatter.name"]';

pageTest("one click shows the file, the cause and the fix", report, async (page) => {
  assert.match(await page.title(), /^repo: \d+ failures need fixing/);
  assert.match((await texts(page, ".next code")).join(), /^skillcue .*skillcue generate/);
  await page.locator("#first-1 summary").click();
  const { File, Cause, Fix } = await facts(page, "#first-1");
  assert.equal(File, "skills/Copy1/SKILL.md:2");
  assert.match(Cause ?? "", /Copy1 has capital letters.*name: "Copy1"/s);
  assert.match(Fix ?? "", /copy1|lower/);
  await page.locator("#first-1").getByRole("link", { name: "See all 20 problems" }).click();
  await page.locator(NAMES).getByRole("button", { name: "Show all 20 problems" }).click();
  await page.reload();
  assert.equal(await page.locator(`${NAMES} li:visible`).count(), 20);
});

pageTest("the kinds of problem add up to the first sentence", report, async (page) => {
  const counts = await texts(page, ".kinds li:has(.badge.fail) .count");
  const sum = counts.reduce((total, count) => total + Number(count), 0);
  assert.deepEqual(await texts(page, "h1"), [`${sum} failures need fixing.`]);
});

pageTest("a skill's name leads to all on that skill, and Back returns", report, async (page) => {
  await page.locator("#skills").getByRole("link", { name: "Copy1", exact: true }).click();
  assert.match(
    await page.locator(".narrowed").innerText(),
    /^Copy1\s+skills\/Copy1\/SKILL.md\s+Convert/,
  );
  const places = await texts(page, ".group li:visible .place");
  assert.ok(places.length > 0 && places.every((at) => at.startsWith("skills/Copy1/")), `${places}`);
  const tallies = (await texts(page, ".problems:visible span")).join().match(/\d+/g) ?? [];
  const counted = tallies.reduce((total, count) => total + Number(count), 0);
  assert.equal(
    await page.locator(".group:not(:has(.badge:text-is('note'))) li:visible").count(),
    counted,
  );
  assert.deepEqual(await texts(page, `${NAMES} .count`), ["1 of 20"]);
  await page.getByRole("link", { name: /^hard to tell from Copy/ }).click();
  assert.ok(await page.locator("#look-alikes").isVisible());
  await travel(page, -1);
  assert.ok(await page.locator("#cases").isHidden());
  await travel(page, -1);
  assert.ok(await page.locator("#first-1").isVisible());
});

pageTest("a search counts folded rows too, and is one step for Back", report, async (page) => {
  await page.keyboard.type("/frontmatter.name capital");
  assert.match(await page.locator(".narrowed ul").innerText(), /^Problems 20$/);
  assert.equal(await page.locator(".group li:visible").count(), 12);
  await travel(page, -1);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  assert.equal(await page.locator(".group li:visible").count(), 0);
});

pageTest(
  "a phone's first screen has the answer and the things to fix, and all fits",
  report,
  async (page) => {
    const last = await page.locator(".thing").last().boundingBox();
    assert.ok(last && last.y + last.height < PHONE.viewport.height);
    await unfoldAll(page);
    await assertFitsPhone(page);
  },
  PHONE,
);

pageTest("print has every row, and leaves the page as it was", report, async (page) => {
  const unseen = () =>
    [...document.querySelectorAll("[data-list] > *, .thing dd")].filter(
      (it) => !it.checkVisibility(),
    ).length;
  const before = await page.evaluate(unseen);
  await page.evaluate(`addEventListener("beforeprint", () => { window.unseen = (${unseen})(); })`);
  await page.pdf();
  await page.locator(".group li").first().waitFor({ state: "hidden" });
  assert.ok(before > 20);
  assert.deepEqual([await page.evaluate("unseen"), await page.evaluate(unseen)], [0, before]);
  assert.equal(new URL(page.url()).hash, "");
});

const stored = new Project().copy("tests/fixtures/stored/v1");
const old = stored.report("old.html", ["report", "reports/test.json"]);

pageTest("a report of the first version still makes a page", old, async (page) => {
  assert.match(await page.title(), /^repo: /);
  assert.equal(await page.locator(".case").count(), 2);
  assert.ok((await page.locator(".grid button").count()) > 0);
});
