// The search and the choice of a skill, which narrow every section at once.

import {
  addressOf,
  CASE_FILTERS,
  chosen,
  go,
  isNarrowed,
  PAGE_FILTERS,
  searchTerms,
  watch,
} from "./address.js";
import { button, dropdown, element, figure } from "./dom.js";
import { tallies } from "./lists.js";

/** @import { Report } from "./data.js" */

const ALL_FILTERS = [...PAGE_FILTERS, ...CASE_FILTERS];

/**
 * Call it after the sections are set up, since it sums up what they show.
 * @param {Report} report
 */
export function offerFilters(report) {
  const label = "Search the report";
  const attributes = { placeholder: label, "aria-label": label, "aria-keyshortcuts": "/" };
  const search = element("input", { type: "search", ...attributes });
  let isTyping = false;
  search.addEventListener("input", () => {
    // A whole search is one step for Back.
    narrow({ q: search.value }, isTyping && chosen("q") !== "");
    isTyping = true;
  });
  search.addEventListener("blur", () => {
    isTyping = false;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });

  const skills = dropdown("Show one skill", "Every skill", skillNames(report), (skill) =>
    narrow({ skill }),
  );
  const clear = button({ class: "clear" }, () => {
    const none = Object.fromEntries(ALL_FILTERS.map((key) => [key, ""]));
    if (isNarrowed()) narrow(none);
    else go(addressOf("cases", { ...none, rows: "" }));
    // The button is about to go, and a field would bring up a phone's keyboard.
    document.getElementById("theme")?.focus();
  });
  clear.textContent = "Clear filters";
  const controls = element("div", { class: "filters", role: "search" }, search, skills.node, clear);
  document.getElementById("theme")?.before(controls);

  const heading = element("div", { class: "narrowed", role: "status" });
  document.getElementById("summary")?.append(heading);
  watch(
    () => ALL_FILTERS.map(chosen),
    () => {
      if (search.value !== chosen("q")) search.value = chosen("q");
      skills.show(chosen("skill"));
      clear.hidden = !ALL_FILTERS.some(chosen);
      document.body.classList.toggle("narrow", isNarrowed());
      const links = hideEmptySections();
      heading.replaceChildren(...(isNarrowed() ? narrowedHeading(report, links) : []));
    },
  );
}

/**
 * It drops the filters of the cases, which are out of sight and would hide what was found.
 * @param {Record<string, string>} changes
 */
function narrow(changes, amend = false) {
  const none = Object.fromEntries(CASE_FILTERS.map((key) => [key, ""]));
  go(addressOf("summary", { ...none, ...changes, rows: "", shut: "" }), amend);
  scrollTo(0, 0);
}

/** @param {Report} report */
function skillNames(report) {
  const rows = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-skill]"));
  const named = [...rows].flatMap(({ dataset }) => [dataset.skill ?? "", dataset.other ?? ""]);
  return [...new Set([...named, ...report.cases.map((one) => one.skill)])].filter(Boolean).sort();
}

/** Returns a link to each of the others, with how much it holds. */
function hideEmptySections() {
  const links = [];
  for (const section of document.querySelectorAll("section")) {
    const own = [...tallies].filter(([list]) => section.contains(list));
    const number = own.reduce((sum, [, rows]) => sum + rows, 0);
    section.hidden = isNarrowed() && section.id !== "summary" && number === 0;
    if (number === 0 || section.id === "matrix") continue;
    const link = element("a", { href: addressOf(section.id) }, section.ariaLabel);
    links.push(element("li", {}, link, " ", element("small", {}, figure(number))));
  }
  return links;
}

/**
 * @param {Report} report
 * @param {HTMLElement[]} links
 */
function narrowedHeading(report, links) {
  const skill = chosen("skill");
  const { file = "", description = "" } = report.skills.get(skill) ?? {};
  const search = searchTerms().length > 0 ? `“${chosen("q").trim()}”` : "";
  const caveat = "Long prompts were cut, and the search sees only what is left of them.";
  const parts = [
    element("h1", {}, [skill, search].filter(Boolean).join(": ")),
    file && element("p", {}, element("span", { class: "place" }, file)),
    description && element("blockquote", { dir: "auto" }, description),
    ...(skill ? listingLosses() : []),
    links.length > 0 ? element("ul", {}, ...links) : element("p", {}, "Nothing matches."),
    search && report.shortened && element("p", { class: "notice" }, caveat),
  ];
  return parts.filter((part) => part instanceof HTMLElement);
}

/** A description that the model never gets explains all below it, so it is told at the top. */
function listingLosses() {
  return [...document.querySelectorAll(".loss:not([hidden]) .title")].map((cause) => {
    const agent = cause.closest(".budget")?.querySelector("h3")?.firstChild?.textContent?.trim();
    return element("p", { class: "notice" }, `In the listing of ${agent}: `, cause.cloneNode(true));
  });
}
