// Every case, behind filters, a page at a time.

import {
  addressOf,
  CASE_FILTERS,
  chosen,
  currentPlace,
  go,
  isPrinting,
  PAGE_FILTERS,
  searchTerms,
  watch,
} from "./address.js";
import { caseRow } from "./case.js";
import { cellTitle } from "./confusion.js";
import { valuesOf } from "./data.js";
import { button, counted, dropdown, element, figure } from "./dom.js";
import { tallies } from "./lists.js";
import { WORD_KINDS } from "./words.js";

/** @import { Case, Report } from "./data.js" */

const FIRST_PAGE = 25;
const NEXT_PAGE = 100;
const SHORTENED =
  "Long prompts and steps were cut to keep this file small. The JSON has them in full.";

/**
 * @param {HTMLElement} section
 * @param {Report} report
 */
export function keepCaseList(section, { cases, shortened }) {
  const filter = (/** @type {Record<string, string>} */ changes) =>
    go(addressOf(section.id, { ...changes, rows: "" }));
  const menus = /** @type {const} */ (["type", "runtime"]).map((field) => {
    const values = valuesOf(cases, field).sort();
    const onChange = (/** @type {string} */ value) => filter({ [field]: value });
    return { field, ...dropdown(`Filter by ${field}`, `Every ${field}`, values, onChange) };
  });
  const chips = ["", ...valuesOf(cases, "status")].map((status) => ({
    status,
    node: button({}, () => filter({ status })),
  }));
  const nodes = chips.map(({ node }) => node);
  const cell = element("h3", {});
  const rows = element("div", { class: "rows" });
  const count = element("p", { class: "quiet", role: "status" });
  const more = button({ class: "more" }, () => {
    const shown = rows.childElementCount;
    go(addressOf(section.id, { rows: String(shown + NEXT_PAGE) }));
    rows.children[shown]?.querySelector("summary")?.focus();
  });
  section.append(
    element(
      "div",
      {},
      shortened && element("p", { class: "notice" }, SHORTENED),
      element(
        "div",
        { class: "controls" },
        element("div", { class: "chips", role: "group", "aria-label": "Status" }, ...nodes),
        ...menus.map(({ node }) => node),
      ),
      cell,
      element("div", { class: "above" }, count, cases.some((one) => one.words) && wordKey()),
      rows,
      more,
    ),
  );

  const nameRuntime = valuesOf(cases, "runtime").length > 1;
  const filters = () => [...PAGE_FILTERS, ...CASE_FILTERS].map(chosen);
  let found = cases;
  watch(filters, () => {
    const onPage = cases.filter(pageFilter());
    const wanted = /** @type {const} */ (["type", "runtime", "from", "to"]).filter(chosen);
    const ofAnyStatus = onPage.filter((one) => wanted.every((key) => one[key] === chosen(key)));
    const having = (/** @type {string} */ status) =>
      ofAnyStatus.filter((one) => !status || one.status === status);
    for (const { status, node } of chips) {
      const number = element("small", {}, figure(having(status).length));
      node.replaceChildren(`${status || "all"} `, number);
      node.ariaPressed = String(status === chosen("status"));
    }
    for (const { field, show } of menus) show(chosen(field));
    found = having(chosen("status"));
    const [from, to] = [chosen("from"), chosen("to")];
    cell.hidden = !from || !to;
    cell.textContent = cellTitle({ from, to, cases: found });
    count.textContent = countLine(found.length, cases.length);
    tallies.set(rows, onPage.length);
    rows.replaceChildren();
  });
  watch(
    () => [filters(), chosen("rows")],
    () => {
      const linked = found.findIndex((one) => one.key === currentPlace()) + 1;
      const asked = Math.max(FIRST_PAGE, Number(chosen("rows")) || 0, linked);
      const size = Math.min(found.length, isPrinting() ? Infinity : Math.floor(asked));
      while (rows.childElementCount > size) rows.lastChild?.remove();
      for (const one of found.slice(rows.childElementCount, size)) {
        rows.append(caseRow(one, nameRuntime));
      }
      const left = found.length - size;
      more.hidden = left === 0;
      more.textContent =
        left > NEXT_PAGE ? `Show ${NEXT_PAGE} more of ${figure(left)}` : `Show the other ${left}`;
    },
  );
}

/** @returns {(one: Case) => boolean} */
function pageFilter() {
  const [skill, terms] = [chosen("skill"), searchTerms()];
  return (one) => {
    // As in the matrix, a skill has the prompts that are meant for it or that it took.
    if (skill && ![one.skill, one.from, one.to].includes(skill)) return false;
    if (terms.length === 0) return true;
    const { prompt, id, taker, outcome, place } = one;
    const text = [prompt, one.skill, id, taker, outcome, place].join("\n").toLowerCase();
    return terms.every((term) => text.includes(term));
  };
}

/**
 * It names the filters, since paper shows no controls.
 * @param {number} found
 * @param {number} total
 */
function countLine(found, total) {
  if (found === 0) return "No case matches these filters.";
  const filters = ["skill", "status", "type", "runtime"].map(chosen).filter(Boolean).join(", ");
  const share = found < total ? `${figure(found)} of ` : "";
  return `${share}${counted(total, "case")}${filters && ` (${filters})`}`;
}

function wordKey() {
  const kinds = WORD_KINDS.filter(({ mark }) => mark !== "missing");
  const marks = kinds.map(({ mark, label }) =>
    element("mark", { class: mark }, label.toLowerCase()),
  );
  return element("p", { class: "words" }, element("span", { class: "quiet" }, "Words:"), ...marks);
}
