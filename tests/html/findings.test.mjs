// The page of `skillcue test`.

import assert from "node:assert/strict";
import { Project } from "./support/project.mjs";
import { assertFitsPhone, PHONE, pageTest, texts, unfoldAll } from "./support/suite.mjs";

const project = new Project().copyExample("routes");
for (let number = 1; number <= 20; number++) {
  project.skill(`Copy${number}`, "Convert invoices to spreadsheets. Use when asked for totals.");
}
const report = project.report("test.html", ["test"]);

pageTest("the summary has the outcome, each part and the next commands", report, async (page) => {
  assert.deepEqual(await texts(page, ".facts .badge"), ["Failed"]);
  assert.deepEqual(await texts(page, ".tile > p > b"), ["check", "trigger", "routes"]);
  assert.match(await page.locator(".notes").innerText(), /flow did not run/);
  assert.match((await texts(page, ".next code")).join(), /^skillcue .*skillcue generate/);
  assert.match(await page.locator("#look-alikes tbody tr").first().innerText(), /Copy\d.*Copy\d/s);
});

pageTest("a link of the summary unfolds its findings", report, async (page) => {
  const group = page.locator(".group", {
    has: page.getByText("frontmatter.name", { exact: true }),
  });
  assert.equal(await group.locator("li:visible").count(), 0);
  await page.locator(`.pointers a[href="#${await group.getAttribute("id")}"]`).click();
  assert.equal(await group.locator("li:visible").count(), 20);
});

pageTest("a search leaves one skill's findings, and can be undone", report, async (page) => {
  const [search, visible] = [page.getByLabel("Search findings"), ".group li:visible"];
  const before = await texts(page, visible);
  await search.fill("copy17/");
  const found = await texts(page, visible);
  assert.ok(found.length > 1 && found.every((text) => text.includes("Copy17/")), found.join());
  await search.fill("copy17/ frontmatter.name");
  assert.match((await texts(page, visible)).join(), /^the name Copy17 has capital letters/);
  await search.fill("");
  assert.deepEqual(await texts(page, visible), before);
});

pageTest(
  "findings and look-alikes fit a phone",
  report,
  async (page) => {
    await unfoldAll(page);
    await assertFitsPhone(page);
  },
  PHONE,
);
