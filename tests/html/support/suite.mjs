// What every file of tests needs: one browser, and pages that are checked when a test ends.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, requireTool, visit } from "./browser.mjs";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const browser = await launch();
after(() => browser.close());

/**
 * A test of a report, opened offline. It also fails if the page logs, throws or asks for anything.
 * @param {string} name
 * @param {string} file
 * @param {(page: Page) => Promise<void>} body
 * @param {BrowserContextOptions} options
 */
export function pageTest(name, file, body, options = {}) {
  test(name, async () => {
    const { page, mishaps } = await visit(browser, file, { offline: true, ...options });
    try {
      await body(page);
      assert.deepEqual(mishaps, []);
    } finally {
      await page.close();
    }
  });
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string} property
 */
export function style(page, selector, property) {
  const first = page.locator(selector).first();
  return first.evaluate((node, name) => getComputedStyle(node).getPropertyValue(name), property);
}

/**
 * The first value of each term in an opened item.
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<Record<string, string>>}
 */
export function facts(page, selector) {
  return page.locator(`${selector} dt:visible`).evaluateAll((terms) => {
    const pairs = terms.map((term) => [term.textContent, term.nextElementSibling?.textContent]);
    return Object.fromEntries(pairs.reverse());
  });
}

/**
 * Goes back or forward by a number of steps, or to an address from `#`, and waits until the page
 * has heard of it. Playwright waits only for the address to change.
 * @param {Page} page
 * @param {number | string} where
 */
export function travel(page, where) {
  return page.evaluate(
    (to) =>
      new Promise((resolve) => {
        if (to === location.hash) return resolve(null);
        addEventListener("popstate", () => resolve(null), { once: true });
        if (typeof to === "number") history.go(to);
        else location.hash = to;
      }),
    where,
  );
}

/** @param {Page} page */
export function unfoldAll(page, items = "details") {
  return page.evaluate((selector) => {
    for (const node of document.querySelectorAll(`${selector}:not([open]) > summary`)) {
      if (node instanceof HTMLElement) node.click();
    }
  }, items);
}

/** @param {Page} page */
export async function assertAccessible(page) {
  await page.evaluate(requireTool("axe-core").source);
  /** @type {import("axe-core").AxeResults} */
  const { violations, passes } = await page.evaluate("axe.run({ preload: false })");
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
  assert.deepEqual(faults, []);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
}

/** @param {Page} page */
export async function assertFitsPhone(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, PHONE.viewport.width);
}
