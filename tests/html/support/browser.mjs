// Chromium, and a report opened in it from the disk.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./project.mjs";

/** @import { Browser, BrowserContextOptions } from "playwright-core" */

export const requireTool = createRequire(join(ROOT, ".tools/web/"));

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
/** Without these, the browser calls its maker's servers. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error("Chromium is missing: install it, or set CHROMIUM");
  /** @type {typeof import("playwright-core")} */
  const { chromium } = requireTool("playwright-core");
  return chromium.launch({ executablePath, args: QUIET });
}

/**
 * `mishaps` gathers what a report must never cause: errors, dialogs and requests.
 * @param {Browser} browser
 * @param {string} file
 * @param {BrowserContextOptions} options
 */
export async function visit(browser, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  // A busy machine is slow, which says nothing about the page.
  page.setDefaultTimeout(120_000);
  const address = pathToFileURL(file).href;
  /** @type {string[]} */
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(`error: ${error}`));
  page.on("console", (message) => mishaps.push(`console: ${message.text()}`));
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== address) mishaps.push(`request: ${request.url()}`);
  });
  page.on("dialog", (dialog) => {
    mishaps.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await page.goto(address);
  return { page, mishaps };
}
