// The repositories that the tests and the benchmark report on.

import { FAKE_AGENT, Project } from "./project.mjs";

/**
 * A run on the stand-in agent and offline, with every verdict, a missed gate and a regression.
 * Measured, `pdf-merge` fires on 2 of its 5 prompts, and loses 2 to `pdf-split`.
 */
export function mixedRun() {
  const project = new Project()
    .skill("pdf-merge", "Combine several PDF files into one document. Not for spreadsheets.", [
      { id: "both", prompt: "combine these PDF files load:pdf-merge" },
      { id: "late", prompt: "staple my scans load:helper load:pdf-merge" },
      { id: "lost-1", prompt: "append the terms load:pdf-split" },
      { id: "lost-2", prompt: "add a cover load:pdf-split" },
      { id: "missed", prompt: "make it whole again", type: "contextual" },
      { id: "quiet", prompt: "combine two spreadsheets", type: "negative" },
    ])
    .skill("pdf-split", "Split a PDF into separate pages or chapters.", [
      { id: "torn", prompt: "split out the pages cycle:pdf-split,-" },
      { id: "broken", prompt: "separate the chapters crash" },
      { id: "eager", prompt: "split the dinner bill load:pdf-split", type: "negative" },
    ]);
  const args = [
    "trigger",
    "-r",
    "claude,offline",
    ...FAKE_AGENT,
    "--trials",
    "2",
    "--retries",
    "0",
  ];
  project.report("base.json", [...args, "--no-cache"], { FAKE_WORDS: "load:pdf-merge" });
  const judging = ["--baseline", "base.json", "--min-recall", "0.9"];
  project.report("new.json", [...args, "--no-cache"]);
  return project.report("mixed.html", ["report", "new.json", ...judging]);
}

/**
 * 150 skills with 5,000 cases. Each skill has words of its own, and some of its prompts use those
 * of another, which then takes them.
 * @param {Project} project
 */
export function largeRoster(project) {
  const [skills, cases] = [150, 5000];
  const syllables = ["ba", "ko", "mi", "du", "re", "fa", "zo", "li", "pu", "ga", "ne", "vo", "ti"];
  const spell = (/** @type {number} */ number) =>
    [...(number + 13 ** 3).toString(13)].map((digit) => syllables[parseInt(digit, 13)]).join("");
  const word = (/** @type {number} */ skill, /** @type {number} */ at) =>
    spell((((skill % skills) * 8 + (at % 8)) * 7919) % 13 ** 4);
  for (let skill = 0; skill < skills; skill++) {
    const own = [];
    for (let at = 0; at * skills + skill < cases; at++) {
      const [isNegative, isStray] = [at % 3 === 0, at % 3 === 1 && at < skill % 13];
      const source = isNegative ? skill + 40 + at : isStray ? skill + 1 + (skill % 7) * 11 : skill;
      const words = [0, 1, 3].map((step) => word(source, at + step)).join(" ");
      const prompt = `Before Friday I need the ${words} sorted out for ticket ${skill}-${at}, please.`;
      own.push({ prompt, type: isNegative ? "negative" : "implicit" });
    }
    const words = Array.from({ length: 8 }, (_, at) => word(skill, at));
    project.skill(`${spell(skill)}-helper`, `Handles ${words.join(", ")}.`, own);
  }
  return project;
}
