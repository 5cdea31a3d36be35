// Remakes docs/report.png from examples/skills: the first screen, and beside it all on one skill.
//
// Usage: scripts/install-web-tools && node scripts/picture-report.mjs BINARY
// Needs pngquant. The page is set in Inter, where that is installed.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch, visit } from "../tests/html/support/browser.mjs";
import { Project, ROOT } from "../tests/html/support/project.mjs";

const viewport = { width: 1000, height: 1000 };

const project = new Project(process.argv[2], "office-skills").copy("examples/skills", "skills");
// The examples are sound, so the picture gives them common mistakes.
const skill = (/** @type {string[]} */ [name, description, body]) =>
  project.write(
    `skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`,
  );
skill([
  "pdf-merge",
  "Merge documents with qpdf. Use when the user asks for a merge.",
  "Follow the steps in [the checklist](references/checklist.md).",
]);
skill([
  "pdf-tools",
  "Combine, join or append PDF files and scans into one. Use for any work on PDFs.",
  "Start from a clean tree with `git reset --hard`, and write the result to out.pdf.",
]);
const report = project.report("report.html", ["test"]);
const browser = await launch();

const light = (await visit(browser, report, { viewport })).page;
const dark = (await visit(browser, report, { viewport, colorScheme: "dark" })).page;
await light.locator(".thing summary").first().click();
await dark.locator("#competition .name a").first().click();
await dark.mouse.move(0, 0);
const halves = [await light.screenshot(), await dark.screenshot()];

const both = await browser.newPage({ viewport: { ...viewport, width: 2 * viewport.width } });
const images = halves.map((png) => `<img src="data:image/png;base64,${png.toString("base64")}">`);
await both.setContent(`<body style="margin: 0; display: flex">${images.join("")}`);
const small = execFileSync("pngquant", ["--nofs", "128"], {
  input: new Uint8Array(await both.screenshot()),
});
writeFileSync(join(ROOT, "docs/report.png"), new Uint8Array(small));
await browser.close();
