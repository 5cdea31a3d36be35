// Folding and sorting for the tables that come with the page.

import { button, counted } from "./dom.js";

/** As many as `.folded` in sections.css leaves visible. */
const FOLDED_ROWS = 12;

export function enhanceTables() {
  for (const table of document.querySelectorAll("table")) {
    if (table.classList.contains("sortable")) makeSortable(table);
    if ((table.tBodies[0]?.rows.length ?? 0) > FOLDED_ROWS + 3) makeFoldable(table);
  }
}

/** @param {HTMLTableElement} table */
function makeFoldable(table) {
  const all = `Show all ${counted(table.tBodies[0]?.rows.length ?? 0, "row")}`;
  const flip = () => {
    const folded = table.classList.toggle("folded");
    toggle.textContent = folded ? all : "Show fewer";
    toggle.ariaExpanded = String(!folded);
  };
  const toggle = button({ class: "more" }, () => {
    flip();
    if (table.classList.contains("folded")) toggle.scrollIntoView({ block: "nearest" });
  });
  table.after(toggle);
  flip();
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  for (const [column, header] of headers.entries()) {
    const sort = () => {
      const ascending = header.ariaSort !== "ascending";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = ascending ? "ascending" : "descending";
      sortRows(table, column, ascending ? 1 : -1);
    };
    header.replaceChildren(button({}, sort, header.textContent));
  }
}

/**
 * Names sort as text. Among figures, a cell with none comes last.
 * @param {HTMLTableElement} table
 * @param {number} column
 * @param {1 | -1} sign
 */
function sortRows(table, column, sign) {
  const body = table.tBodies[0];
  if (!body) return;
  const name = (/** @type {HTMLTableRowElement} */ row) => row.cells[column]?.textContent ?? "";
  const figure = (/** @type {HTMLTableRowElement} */ row) =>
    Number(row.cells[column]?.dataset.sort ?? sign * 1e9);
  const isText = [...body.rows].every((row) => !row.cells[column]?.dataset.sort);
  const rows = [...body.rows].sort(
    (a, b) => sign * (isText ? name(a).localeCompare(name(b)) : figure(a) - figure(b)),
  );
  body.append(...rows);
}
