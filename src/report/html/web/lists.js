// Filtering, folding and sorting for the lists that come with the page. Each is whole, so every
// count here is true.

import {
  addressOf,
  allChosen,
  chosen,
  currentPlace,
  go,
  isNarrowed,
  isPrinting,
  searchTerms,
  watch,
} from "./address.js";
import { button, counted, figure } from "./dom.js";

const FOLDED_ROWS = 12;
/** A button that hides fewer rows saves no room. */
const WORTH_FOLDING = FOLDED_ROWS + 4;

/**
 * How many rows each list holds under the page's filters.
 * @type {Map<Element, number>}
 */
export const tallies = new Map();

export function keepLists() {
  for (const table of document.querySelectorAll("table")) {
    if (table.classList.contains("sortable")) makeSortable(table);
  }
  for (const [number, list] of document.querySelectorAll("[data-list]").entries()) {
    if (list instanceof HTMLElement) keepList(list, `list-${number}`);
  }
}

/**
 * @param {HTMLElement} list
 * @param {string} fallbackName
 */
function keepList(list, fallbackName) {
  const [holder, section] = [list.closest("details"), list.closest("section")];
  const name = holder?.id || (section?.id === "skills" ? section.id : fallbackName);
  const noun = list.dataset.list ?? "row";
  const frame = holder ?? list.closest("table") ?? list;
  const count = holder?.querySelector(".count");
  const heading = [...(count?.parentNode?.childNodes ?? [])].filter((node) => node !== count);
  const context = heading.map((node) => node.textContent).join(" ");

  const isWhole = () => allChosen("all").includes(name);
  const toggle = button({ class: "more" }, () => {
    const others = allChosen("all").filter((other) => other !== name);
    const all = isWhole() ? others : [...others, name];
    go(addressOf(holder?.id || (section?.id ?? ""), { all }));
    if (!isWhole()) toggle.scrollIntoView({ block: "nearest" });
  });
  (list.closest("table") ?? list).after(toggle);

  // A link to an item must not end behind the button.
  const linked = () => document.getElementById(currentPlace())?.closest("[data-list] > *");
  watch(
    () => [chosen("skill"), searchTerms(), chosen("sort"), isWhole()],
    () => {
      const rows = /** @type {HTMLElement[]} */ ([...list.children]);
      const found = rows.filter(rowFilter(context));
      const isLong = found.length >= WORTH_FOLDING;
      const isFolded = isLong && !isWhole() && !isPrinting();
      const shown = new Set(isFolded ? found.slice(0, FOLDED_ROWS) : found);
      const target = linked();
      for (const row of found.filter((one) => one === target)) shown.add(row);
      for (const row of rows) row.toggleAttribute("hidden", !shown.has(row));
      frame.hidden = found.length === 0;
      toggle.hidden = !isLong;
      toggle.textContent = isFolded ? `Show all ${counted(found.length, noun)}` : "Show fewer";
      toggle.ariaExpanded = String(!isFolded);
      const share = isNarrowed() ? `${figure(found.length)} of ` : "";
      if (count) count.textContent = share + figure(rows.length);
      tallies.set(list, found.length);
    },
  );
}

/** @type {WeakMap<Element, string>} */
const rowTexts = new WeakMap();

/**
 * @param {string} context The heading above the rows, which counts as a part of each.
 * @returns {(row: HTMLElement) => boolean}
 */
function rowFilter(context) {
  const [skill, terms] = [chosen("skill"), searchTerms()];
  const textOf = (/** @type {HTMLElement} */ row) => {
    const parts = () => [...row.childNodes].map((part) => part.textContent);
    const text =
      rowTexts.get(row) ?? [context, row.dataset.skill, ...parts()].join("\n").toLowerCase();
    rowTexts.set(row, text);
    return text;
  };
  return (row) =>
    (!skill || row.dataset.skill === skill || row.dataset.other === skill) &&
    terms.every((term) => textOf(row).includes(term));
}

/**
 * The address has the column's title, after a minus sign if the order falls.
 * @param {HTMLTableElement} table
 */
function makeSortable(table) {
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  const titles = headers.map((header) => header.textContent ?? "");
  const body = table.tBodies[0];
  const asWritten = [...(body?.rows ?? [])];
  for (const [column, title] of titles.entries()) {
    const sort = () => {
      const next = chosen("sort") === title ? `-${title}` : title;
      go(addressOf(table.closest("section")?.id ?? "", { sort: next }));
    };
    headers[column]?.replaceChildren(button({}, sort, title));
  }
  let isSorted = false;
  watch(
    () => chosen("sort"),
    () => {
      const sign = chosen("sort").startsWith("-") ? -1 : 1;
      const column = titles.indexOf(chosen("sort").replace(/^-/, ""));
      for (const [at, header] of headers.entries()) {
        header.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending";
      }
      if (column < 0 && !isSorted) return;
      isSorted = column >= 0;
      for (const row of isSorted ? sortedRows(asWritten, column, sign) : asWritten)
        body?.append(row);
    },
  );
}

/**
 * Names sort as text. Among figures, a cell with none comes last.
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {1 | -1} sign
 */
function sortedRows(rows, column, sign) {
  const keyed = rows.map((row) => {
    const cell = [...row.cells].flatMap((one) => Array(one.colSpan).fill(one))[column];
    return { row, name: String(cell?.textContent), value: cell?.dataset.sort };
  });
  const isText = keyed.every(({ value }) => value === undefined);
  const last = sign * 1e9;
  keyed.sort((a, b) =>
    isText ? sign * a.name.localeCompare(b.name) : sign * ((a.value ?? last) - (b.value ?? last)),
  );
  return keyed.map(({ row }) => row);
}
