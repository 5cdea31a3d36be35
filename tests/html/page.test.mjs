// The page as a whole: its sections, themes, phones, and readers with no script or no sight.

import assert from "node:assert/strict";
import { mixedRun } from "./support/rosters.mjs";
import {
  assertAccessible,
  assertFitsPhone,
  PHONE,
  pageTest,
  style,
  texts,
  unfoldAll,
} from "./support/suite.mjs";

const report = mixedRun();
const MERGE_ROW = "#skills tr[data-skill=pdf-merge]";

pageTest("the summary keeps measurements and predictions apart", report, async (page) => {
  assert.match(await page.title(), /^repo: This run had 1 error, and \d+ failures need fixing/);
  const measured = await texts(page, ".tile.measured li");
  assert.deepEqual(measured, ["3 pass", "1 inconclusive", "4 fail", "1 with an error"]);
  assert.match(
    await page.locator(".tile.predicted").innerText(),
    /Not measured\s+In 9 cases, no other/,
  );
  assert.equal(await style(page, ".tile.measured", "border-top-style"), "solid");
  assert.equal(await style(page, ".tile.predicted", "border-top-style"), "dashed");
  assert.deepEqual([...new Set(await texts(page, "#skills .runtime"))], ["claude"]);
});

pageTest("a rate, its interval and its gate are drawn to scale", report, async (page) => {
  const cell = page.locator(`${MERGE_ROW} [data-label=Recall]`);
  const [value, low, high] = (await cell.innerText()).match(/\d+/g)?.map(Number) ?? [];
  const drawn = await cell.locator("svg").evaluate((svg) => {
    const share = (/** @type {number} */ x) => Math.round((100 * x) / svg.clientWidth);
    const [range, gate, dot] = [...svg.children].map((shape) =>
      /** @type {SVGGraphicsElement} */ (shape).getBBox(),
    );
    if (!range || !gate || !dot) return [];
    return [dot.x + dot.width / 2, range.x, range.x + range.width, gate.x].map(share);
  });
  assert.equal(value, 40);
  assert.equal(drawn.length, 4);
  for (const [at, figure] of [value, low, high, 90].entries()) {
    assert.ok(Math.abs(Number(drawn[at]) - Number(figure)) <= 1, `${drawn} has no ${figure}`);
  }
  assert.match((await cell.getAttribute("title")) ?? "", /must be at least 90/);
});

pageTest("the table of skills sorts both ways", report, async (page) => {
  const recalls = async () =>
    (await texts(page, "#skills [data-label=Recall] b")).map((text) => Number(/\d+/.exec(text)));
  await page.getByRole("button", { name: "Recall" }).click();
  const rising = await recalls();
  assert.ok(new Set(rising).size > 1);
  assert.deepEqual(
    rising,
    [...rising].sort((a, b) => a - b),
  );
  await page.getByRole("button", { name: "Recall" }).click();
  await page.reload();
  assert.deepEqual(await recalls(), rising.reverse());
});

pageTest("changes name each case that turned, and who took it", report, async (page) => {
  const row = page.locator("#changes tr", { hasText: "lost-1" });
  const text = await row.innerText();
  assert.match(text, /worse.*pass \(fired 2\/2\) → fail.*append the terms.*goes to pdf-split/s);
});

pageTest("every agent has its listing budget", report, async (page) => {
  const agents = await texts(page, "#listing h3");
  assert.match(agents.join(), /Claude Code.*Codex.*Gemini CLI.*opencode.*pi/);
  assert.match(await page.locator(".budget").first().innerText(), /\d of [\d,]+ characters/);
});

pageTest("the bar follows the reader", report, async (page) => {
  await page.locator("nav [aria-current]").waitFor();
  assert.deepEqual(await texts(page, "nav [aria-current]"), ["Summary"]);
  await page.getByRole("link", { name: "Matrix" }).click();
  await page.locator("nav [aria-current]", { hasText: "Matrix" }).waitFor();
});

for (const [colorScheme, other] of /** @type {const} */ ([
  ["light", "dark"],
  ["dark", "light"],
])) {
  pageTest(
    `the ${colorScheme} theme follows the system, passes axe, and can be switched`,
    report,
    async (page) => {
      const shade = async () => {
        const red = Number(/\d+/.exec(await style(page, "body", "background-color")));
        return red < 128 ? "dark" : "light";
      };
      assert.equal(await shade(), colorScheme);
      await unfoldAll(page);
      await assertAccessible(page);
      await page.getByRole("button", { name: `Switch to the ${other} theme` }).click();
      assert.equal(await shade(), other);
    },
    { colorScheme },
  );
}

pageTest(
  "on a phone nothing is wider than the screen, and a tap opens a cell",
  report,
  async (page) => {
    await page.locator(".grid").getByLabel("pdf-merge loses to pdf-split").tap();
    assert.equal(await page.locator(".case").count(), 2);
    await unfoldAll(page);
    await assertFitsPhone(page);
  },
  PHONE,
);

pageTest(
  "with scripts forbidden, all but the cases still reads",
  report,
  async (page) => {
    assert.ok(await page.locator(MERGE_ROW).isVisible());
    await page.locator("#findings summary", { hasText: "trigger.gate" }).click();
    assert.ok(await page.locator("#findings").getByText("--min-recall:").first().isVisible());
    assert.match(await page.locator("#cases").innerText(), /needs JavaScript/);
  },
  { javaScriptEnabled: false },
);
