// A search among the findings, for the reader who has one skill to mend.

import { counted, element } from "./dom.js";

/** Fewer can be read through. */
const WORTH_A_SEARCH = 15;

export function offerFindingSearch() {
  const groups = [...document.querySelectorAll("details")]
    .filter((node) => node.classList.contains("group"))
    .map((node) => ({ node, items: [...node.querySelectorAll("li")], wasOpen: node.open }));
  if (groups.flatMap(({ items }) => items).length < WORTH_A_SEARCH) return;

  const label = "Search findings by skill, file or rule";
  const search = element("input", { type: "search", placeholder: label, "aria-label": label });
  const status = element("span", { class: "quiet", "aria-live": "polite" });
  search.addEventListener("input", () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let found = 0;
    for (const { node, items, wasOpen } of groups) {
      const rule = node.querySelector("summary > code")?.textContent;
      for (const item of items) {
        const text = `${rule} ${item.textContent}`.toLowerCase();
        item.hidden = !terms.every((term) => text.includes(term));
      }
      const matches = items.filter((item) => !item.hidden).length;
      node.hidden = terms.length > 0 && matches === 0;
      node.open = terms.length > 0 || wasOpen;
      node.classList.toggle("searched", terms.length > 0);
      found += matches;
    }
    status.textContent = terms.length > 0 ? counted(found, "finding") : "";
  });
  groups[0]?.node.before(element("div", { class: "controls" }, search, status));
}
