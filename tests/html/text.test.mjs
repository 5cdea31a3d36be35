// Users' text stays text.

import assert from "node:assert/strict";
import { FAKE_AGENT, Project } from "./support/project.mjs";
import { assertFitsPhone, PHONE, pageTest, texts, unfoldAll } from "./support/suite.mjs";

const MARKUP = `</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"'&amp;]]>`;
const NAME = `"><img src=x onerror=alert(3)>`;
const [CONTROLS, SPELLED] = ["\u001b[2J\u0007\u202eabc", "\\u{1b}[2J\\u{7}\\u{202e}abc"];

const project = new Project()
  .skill(
    NAME,
    `Handles ${MARKUP} and ${CONTROLS}`,
    [
      { id: MARKUP, prompt: `${MARKUP} ${CONTROLS}` },
      { prompt: "load:<svg/onload=alert(4)>" },
      { prompt: `${"unbroken".repeat(300)} load:constructor` },
    ],
    "<i>folder",
  )
  .skill("__proto__", `Handles ${MARKUP} too`, [{ prompt: "מזג את הקבצים load:__proto__" }]);
const args = ["test", "-r", "claude,offline", ...FAKE_AGENT];
const report = project.report("text.html", args, { FAKE_MODEL: "<img/src=x>" });

pageTest("markup is shown, and control characters are spelled out", report, async (page) => {
  await unfoldAll(page);
  assert.equal(await page.locator("img, [onload], [onerror], script:not([type])").count(), 0);
  assert.ok((await texts(page, "#cases .prompt")).includes(`${MARKUP} ${SPELLED}`));
  assert.ok((await texts(page, "#cases blockquote")).includes(`Handles ${MARKUP} and ${SPELLED}`));
  assert.ok((await texts(page, "#cases blockquote")).includes(`Handles ${MARKUP} too`));
  assert.ok((await texts(page, ".steps li")).includes("Skill: <svg/onload=alert(4)>"));
  assert.match(await page.locator("#findings").innerText(), /skills\/<i>folder\/SKILL.md/);
  const shown = await page.locator("body").innerText();
  assert.ok([...CONTROLS.replace(/[ -~]/g, "")].every((control) => !shown.includes(control)));
});

pageTest("any name works as a link, a filter and a label", report, async (page) => {
  const rows = await texts(page, ".grid tbody th");
  assert.deepEqual(rows.sort(), [NAME, "__proto__"]);
  await page.locator("#skills").getByRole("link", { name: NAME }).first().click();
  await page.locator("#cases summary", { hasText: "alert(1)" }).first().click();
  await page.reload();
  assert.deepEqual(await texts(page, "#cases .name"), Array(6).fill(NAME));
  assert.equal(await page.locator(".case[open]").count(), 1);
});

pageTest(
  "a long word does not widen a phone's page",
  report,
  async (page) => {
    await unfoldAll(page);
    await assertFitsPhone(page);
  },
  PHONE,
);
