// From the trials of a live run and of an outcome test straight to their pages.

import assert from "node:assert/strict";
import { FAKE_AGENT, Project, ROOT } from "./support/project.mjs";
import {
  assertAccessible,
  assertFitsPhone,
  facts,
  PHONE,
  pageTest,
  texts,
  unfoldAll,
} from "./support/suite.mjs";

const live = new Project()
  .skill("pdf-merge", "Combine several PDF files into one document. Use when joining PDFs.", [
    { id: "good", prompt: "combine these load:pdf-merge" },
    { id: "lost", prompt: "append the terms load:pdf-split" },
    { id: "split", prompt: "add a cover cycle:pdf-merge,pdf-split" },
    { id: "late", prompt: "staple my scans load:pdf-split load:pdf-merge" },
    { id: "slowed", prompt: "join them first:status:429 load:pdf-merge" },
    { id: "limited", prompt: "bind them status:429" },
  ])
  .skill("pdf-split", "Split a PDF into separate pages or chapters. Use when dividing a PDF.")
  .report("live.html", ["test", "-r", "claude", ...FAKE_AGENT, "--trials", "2", "--retries", "1"]);

pageTest("a failed, a split and a rate-limited case reach the first screen", live, async (page) => {
  assert.deepEqual(await texts(page, "h1"), ["This run had 1 error, and 1 failure needs fixing."]);
  assert.deepEqual(await texts(page, ".tile:has-text('fire?') li b"), ["3", "1", "1", "1"]);
  assert.deepEqual((await texts(page, ".thing .title")).slice(1), [
    "pdf-merge loses its prompts to pdf-split",
    "pdf-merge loses its prompts to pdf-split in some trials",
  ]);
  await unfoldAll(page);
  const [limited, lost] = [await facts(page, "#first-1"), await facts(page, "#first-2")];
  assert.match(`${limited.Cause} ${limited.Fix}`, /bind them.*same command again/s);
  assert.match(limited.Cause ?? "", /429|rate limit/);
  assert.equal(lost.File, "skills/pdf-merge/SKILL.md");
  assert.match(`${lost.Cause}|${lost.Fix}`, /append the terms.*triggers.json.*\|.*pdf-split/s);
});

pageTest("a rate limit is shown, and counts in no rate", live, async (page) => {
  const row = (/** @type {string} */ id) => page.locator(`[id="pdf-merge.${id}.claude"]`);
  assert.match(await row("slowed").innerText(), /^pass.*fired 2\/2\s+1 failed attempt/s);
  assert.match(await row("limited").innerText(), /^error.*no result/s);
  // Of five prompts, three always fire, one never, and one in half of its trials.
  assert.deepEqual(await texts(page, "#skills [data-label=Recall] b"), ["70%"]);
  assert.match(await page.locator(".reach").innerText(), /leaves out 1 case with no result/);
});

pageTest("a prompt that another skill takes is a pair, with one count", live, async (page) => {
  const labels = page.locator(".grid button").evaluateAll((all) => all.map((it) => it.ariaLabel));
  assert.deepEqual(await labels, [
    "pdf-merge fires as it should: 2 prompts",
    "pdf-merge loses to pdf-split: 3 prompts",
  ]);
  const pair = await page.locator("#competition tbody tr").innerText();
  assert.match(pair, /pdf-merge\s+pdf-split\s+3 prompts 1 fail, 1 inconclusive, 1 loaded it later/);
  await page.locator(".lost").getByRole("link", { name: "pdf-split 3" }).click();
  assert.deepEqual(await texts(page, ".case .badge"), ["fail", "inconclusive", "pass"]);
});

const MARKUP = "<img src=x onerror=alert(1)>";
const evals = (/** @type {string} */ skill) => {
  const assertions = ["contains 'Total'", "contains '40'"];
  const cases = [1, 2, 3].map((id) => ({ id, prompt: `${skill} task ${id}`, assertions }));
  return JSON.stringify({ skill_name: skill, evals: cases });
};
// `ledger` makes the answer right, and `audit` spoils a right one.
const FAKE_WORK = `echo '${MARKUP}' > notes.html
case "$loaded,$prompt" in ledger,* | ,*audit*) say "Total 40 ${MARKUP}" ;; *) say "No idea." ;; esac`;
const worker = ["--agent-bin", `${ROOT}/tests/fake_worker`, "--no-sandbox", "--yes"];
const outcomes = new Project()
  .skill("ledger", "Totals bank statements by payee.")
  .skill("audit", "Checks the totals of a statement.")
  .write("skills/ledger/evals/evals.json", evals("ledger"))
  .write("skills/audit/evals/evals.json", evals("audit"))
  .report("eval.html", ["eval", ...worker, "--load", "force", "--trials", "2"], {
    FAKE_WORK,
    SKILLCUE_PASS_ENV: "FAKE_*",
  });

pageTest("an outcome test says which skill helps, the worst first", outcomes, async (page) => {
  assert.equal(
    await page.title(),
    "repo: audit made the work worse; ledger made the work better. · skillcue",
  );
  assert.deepEqual(await texts(page, ".outcome .badge"), ["hurts", "helps"]);
  const lifts = await texts(page, ".compared > summary .badge");
  assert.deepEqual(lifts, [...Array(3).fill("-100"), ...Array(3).fill("+100")]);
  await page.locator(".thing summary").first().click();
  const { File, Cause, Fix } = await facts(page, "#first-1");
  assert.match(
    `${File}|${Cause}|${Fix}`,
    /^skills\/audit\/SKILL.md\|audit.*-100 points.*\|.*show/s,
  );
  await page.getByRole("link", { name: "See the cases" }).click();
  assert.equal(await page.locator(".compared:visible").count(), 3);
});

pageTest("a link opens one run of an outcome test, as text", outcomes, async (page) => {
  await page.getByLabel("Show one skill").selectOption("ledger");
  assert.equal(await page.locator(".compared:visible").count(), 3);
  await page.locator(".compared:visible > summary").first().click();
  await page.locator("summary:visible", { hasText: "notes.html" }).first().click();
  await page.reload();
  const shown = (await texts(page, "pre:visible")).map((text) => text.trim());
  assert.deepEqual(shown, [`Total 40 ${MARKUP}`, MARKUP, "No idea."]);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest(
  "an outcome test fits a phone, and passes axe",
  outcomes,
  async (page) => {
    await page.getByLabel("Show one skill").selectOption("audit");
    await unfoldAll(page, ".compared:not([hidden])");
    await assertFitsPhone(page);
    await assertAccessible(page);
  },
  PHONE,
);
