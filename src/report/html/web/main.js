// Brings the page to life, and joins its sections to each other.

import { CaseList } from "./case-list.js";
import { readRun } from "./data.js";
import { element } from "./dom.js";
import { offerFindingSearch } from "./findings.js";
import { Matrix } from "./matrix.js";
import { followReader, openLinkedFindings } from "./navigation.js";
import { enhanceTables } from "./tables.js";
import { offerTheme } from "./theme.js";

function showCases() {
  const run = readRun();
  const [confusion, section] = ["confusion", "cases"].map((id) => document.getElementById(id));
  if (!run || !confusion || !section) return;
  if (run.shortened) {
    const notice =
      "Long prompts and steps were cut to keep this file small. The JSON has them whole.";
    section.append(element("p", { class: "notice" }, notice));
  }
  new Matrix(confusion, run.cases);
  const list = new CaseList(section, run.cases);

  for (const link of document.querySelectorAll("a")) {
    const { skill, status } = link.dataset;
    if (skill || status) link.addEventListener("click", () => list.show({ skill, status }));
  }
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      list.focusSearch();
    }
  });
}

offerTheme();
enhanceTables();
openLinkedFindings();
offerFindingSearch();
showCases();
followReader();
