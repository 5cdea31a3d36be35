// Every case, behind filters.

import { caseRows } from "./case.js";
import { STATUSES, valuesOf } from "./data.js";
import { button, counted, dropdown, element } from "./dom.js";
import { WORD_KINDS } from "./words.js";

/** @import { Case } from "./data.js" */

const FIRST_PAGE = 25;
const FILTER_FIELDS = /** @type {const} */ (["skill", "type", "runtime"]);

export class CaseList {
  #cases;
  #status = "";
  #count = element("p", { class: "quiet", role: "status" });
  #results = element("div", {});
  #search = element("input", {
    type: "search",
    placeholder: "Search prompts and skills",
    "aria-label": "Search prompts and skills",
    "aria-keyshortcuts": "/",
  });
  #dropdowns;
  #chips;

  /**
   * @param {HTMLElement} section
   * @param {Case[]} cases
   */
  constructor(section, cases) {
    this.#cases = cases.map((one) => ({ one, text: searchText(one) }));
    this.#dropdowns = FILTER_FIELDS.map((field) => ({ field, node: this.#dropdown(field, cases) }));
    const statuses = Object.keys(STATUSES).filter((name) => cases.some((c) => c.status === name));
    this.#chips = ["", ...statuses].map((status) => ({ status, node: this.#chip(status) }));
    this.#search.addEventListener("input", () => this.#draw());

    const chips = this.#chips.map(({ node }) => node);
    const dropdowns = this.#dropdowns.map(({ node }) => node);
    section.append(
      element("div", { class: "controls" }, this.#search, ...dropdowns),
      element(
        "div",
        { class: "controls" },
        element("div", { class: "chips", role: "group", "aria-label": "Verdict" }, ...chips),
        cases.some((one) => one.words) && wordKey(),
      ),
      this.#results,
      this.#count,
    );
    this.#draw();
  }

  /**
   * Clears every other filter.
   * @param {{skill?: string | undefined, status?: string | undefined}} wanted
   */
  show({ skill = "", status = "" }) {
    this.#search.value = "";
    this.#status = status;
    for (const { field, node } of this.#dropdowns) {
      node.value = field === "skill" ? skill : "";
    }
    this.#draw();
  }

  focusSearch() {
    this.#search.focus();
  }

  /**
   * @param {(typeof FILTER_FIELDS)[number]} field
   * @param {Case[]} cases
   */
  #dropdown(field, cases) {
    const values = valuesOf(cases, field);
    /** @type {[string, string][]} */
    const options = values.map((value) => [value, value]);
    const node = dropdown(`Filter by ${field}`, [["", `Every ${field}`], ...options], () =>
      this.#draw(),
    );
    node.hidden = values.length < 2;
    return node;
  }

  /** @param {string} status */
  #chip(status) {
    return button({}, () => {
      this.#status = status;
      this.#draw();
    });
  }

  #draw() {
    const terms = this.#search.value.toLowerCase().split(/\s+/);
    const chosen = this.#dropdowns.map(({ field, node }) => ({ field, value: node.value }));
    const found = this.#cases
      .filter(({ one }) => chosen.every(({ field, value }) => !value || one[field] === value))
      .filter(({ text }) => terms.every((term) => text.includes(term)))
      .map(({ one }) => one);
    const having = (/** @type {string} */ status) =>
      found.filter((one) => !status || one.status === status);
    for (const { status, node } of this.#chips) {
      const number = having(status).length.toLocaleString("en");
      node.replaceChildren(`${status || "all"} `, element("small", {}, number));
      node.ariaPressed = String(status === this.#status);
    }
    const shown = having(this.#status);
    const nameRuntime = this.#dropdowns.some(
      ({ field, node }) => field === "runtime" && !node.hidden,
    );
    this.#results.replaceChildren(caseRows(shown, FIRST_PAGE, nameRuntime));
    this.#count.textContent =
      shown.length === 0
        ? "No case matches these filters."
        : `${shown.length.toLocaleString("en")} of ${counted(this.#cases.length, "case")}`;
  }
}

/** @param {Case} one */
function searchText({ prompt, skill, id, rival, outcome }) {
  return [prompt, skill, id, rival, outcome].join("\n").toLowerCase();
}

function wordKey() {
  const kinds = WORD_KINDS.filter(({ mark }) => mark !== "missing");
  const marks = kinds.map(({ mark, label }) =>
    element("mark", { class: mark }, label.toLowerCase()),
  );
  return element("p", { class: "words" }, element("span", { class: "quiet" }, "Words:"), ...marks);
}
