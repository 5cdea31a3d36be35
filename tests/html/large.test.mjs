// 150 skills and 5,000 cases. benchmarks/report.mjs times the same page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { Project } from "./support/project.mjs";
import { largeRoster } from "./support/rosters.mjs";
import { assertFitsPhone, PHONE, pageTest, texts, travel } from "./support/suite.mjs";

const project = largeRoster(new Project());
const report = project.report("large.html", ["trigger", "-r", "offline"]);
/** @type {{skill: string, prompt: string, winner: string | null, expected_trigger: boolean}[]} */
const results = project.json(["trigger", "-r", "offline"]).results;
const stolen = results.filter(
  (one) => one.expected_trigger && one.winner && one.winner !== one.skill,
);
const sum = (/** @type {string[]} */ numbers) =>
  numbers.reduce((all, one) => all + Number(/\d+/.exec(one)), 0);

test("the file stays under 5 MB", () => {
  assert.equal(results.length, 5000);
  assert.ok(statSync(report).size < 5_000_000);
});

pageTest("cases come a page at a time, and a search reaches all", report, async (page) => {
  assert.equal(await page.locator(".case").count(), 25);
  await page.getByRole("button", { name: "Show 100 more of 4,975" }).click();
  assert.equal(await page.locator(".case").count(), 125);
  await page.getByRole("searchbox").fill("149-32,");
  assert.equal(await page.locator("#cases [role=status]").innerText(), "1 of 5,000 cases");
});

pageTest("the tile, the pairs and the skills count the same prompts", report, async (page) => {
  const [tile, pairs] = [
    await texts(page, ".tile .taken b"),
    await texts(page, "#competition .number"),
  ];
  assert.ok(pairs.length > 100);
  assert.deepEqual([sum(pairs), sum(await texts(page, ".lost b"))], [sum(tile), sum(tile)]);
  assert.equal(await page.locator("#competition tbody tr:visible").count(), 12);
  await page.getByRole("button", { name: `Show all ${pairs.length} pairs` }).click();
  assert.equal(await page.locator("#competition tbody tr[hidden]").count(), 0);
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
  await page.locator("#matrix").getByRole("button", { name: "Show all 150 skills" }).click();
  assert.equal(await page.locator(".grid tbody tr").count(), 151);
  assert.equal(sum(await texts(page, ".grid button")), 5000);

  const cell = page.locator(".grid button.marked[title^='Meant'][title*='fits best']").last();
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
    (await texts(page, "#cases .prompt")).sort(),
    expected.map((one) => one.prompt).sort(),
  );
});

pageTest(
  "the matrix narrows to one skill and those that it competes with",
  report,
  async (page) => {
    const { skill = "", winner = "" } = stolen[0] ?? {};
    await page.getByLabel("Show one skill").selectOption(skill);
    const names = await texts(page, ".grid thead th");
    assert.ok(
      names.includes(skill) && names.includes(`${winner}`) && names.length < 10,
      `${names}`,
    );
  },
);

pageTest(
  "on a phone a sign counts the marked cells that are out of view, and leads to them",
  report,
  async (page) => {
    await assertFitsPhone(page);
    const sign = page.locator(".unseen");
    const assertSign = async () => {
      await page.locator(".grid").evaluate((grid) => grid.scrollIntoView());
      const covered = await page.locator(".grid .marked").evaluateAll((cells) =>
        cells.filter((cell) => {
          const { x, y, width, height } = cell.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2) !== cell;
        }),
      );
      assert.ok(covered.length > 0);
      await sign.getByText(new RegExp(`^${covered.length} marked cells? out of view`)).waitFor();
    };
    await assertSign();
    await sign.tap();
    assert.ok(
      (await page.locator(".grid").evaluate((grid) => grid.scrollLeft + grid.scrollTop)) > 0,
    );
    await assertSign();
  },
  PHONE,
);

pageTest(
  "print has every case that is asked for, and every row of the matrix",
  report,
  async (page) => {
    await travel(page, "#cases?type=negative");
    const printed = await page.evaluate(() => {
      // Laying out some hundred pages would take long, and prove no more.
      dispatchEvent(new Event("beforeprint"));
      const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
      const found = {
        cases: all(".case").length,
        prompts: all(".grid button").reduce((total, cell) => total + Number(cell.textContent), 0),
        isNarrow: all(".grid thead tr").every((row) => row.childElementCount <= 23),
      };
      dispatchEvent(new Event("afterprint"));
      return found;
    });
    const cases = results.filter((one) => !one.expected_trigger).length;
    assert.deepEqual(printed, { cases, prompts: 5000, isNarrow: true });
    assert.equal(await page.locator(".case").count(), 25);
  },
);
