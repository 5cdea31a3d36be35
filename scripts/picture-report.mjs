// Remakes docs/report.png: the HTML report of examples/skills, light on the left and dark on the right.
//
// Usage: scripts/install-web-tools && node scripts/picture-report.mjs BINARY

import { join } from "node:path";
import { launch, visit } from "../tests/html/support/browser.mjs";
import { Project, ROOT } from "../tests/html/support/project.mjs";

const viewport = { width: 1040, height: 1100 };

const project = new Project(process.argv[2]).copyExample("skills", "skills");
const report = project.report("report.html", ["test"]);
const browser = await launch();
const { page } = await visit(browser, report, { viewport });
await page.screenshot({
  path: join(ROOT, "docs/report.png"),
  fullPage: true,
  clip: { x: 0, y: 0, width: viewport.width, height: 1500 },
});
await browser.close();
