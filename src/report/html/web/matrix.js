// The confusion matrix, a ranking of its worst cells, and the prompts of the chosen cell.

import { caseRows } from "./case.js";
import {
  byConfusion,
  byMistakes,
  cellKey,
  countCells,
  isRight,
  NEGATIVES,
  NOBODY,
  neighboursOf,
  OTHERS,
  ownerOf,
} from "./confusion.js";
import { valuesOf } from "./data.js";
import { button, counted, dropdown, element } from "./dom.js";

/** @import { Cell } from "./confusion.js" */
/** @import { Case } from "./data.js" */

/** As many skills as can be read without scrolling. */
const AT_A_GLANCE = 14;
/** Further columns at a glance, for the rivals that take the most of their prompts. */
const TAKERS = 6;
/** The grid grows with the square of this. */
const MOST_SKILLS = 250;
const RANKED_CELLS = 8;
const FIRST_PROMPTS = 8;

const AXIS_LABELS = new Map([
  [NEGATIVES, "should not fire"],
  [NOBODY, "none"],
  [OTHERS, "another skill"],
]);

export class Matrix {
  #cases;
  #runtime;
  #scope = dropdown("Skills in the matrix", [], () => this.#drawGrid());
  #basis = element("span", {});
  #grid = element("div", { class: "grid" });
  #ranking = element("div", { class: "ranking" });
  #chosen = element("div", { class: "chosen", tabindex: "-1" });
  /** Those of the chosen runtime: predictions and measurements never share a matrix. */
  #shown = /** @type {Case[]} */ ([]);
  #cells = /** @type {Cell[]} */ ([]);
  #order = /** @type {string[]} */ ([]);
  #worstFirst = /** @type {string[]} */ ([]);

  /**
   * @param {HTMLElement} section
   * @param {Case[]} cases
   */
  constructor(section, cases) {
    this.#cases = cases;
    const measured = valuesOf(
      cases.filter((one) => !one.predicted),
      "runtime",
    );
    const runtimes = [...new Set([...measured, ...valuesOf(cases, "runtime")])];
    /** @type {[string, string][]} */
    const options = runtimes.map((name) => [name, name]);
    this.#runtime = dropdown("Runtime of the matrix", options, () => this.#draw());
    this.#runtime.hidden = runtimes.length < 2;
    this.#grid.addEventListener("keydown", moveInGrid);
    section.append(
      element("div", { class: "controls" }, this.#basis, this.#runtime, this.#scope),
      element("div", { class: "confusion" }, this.#grid, this.#ranking),
      this.#chosen,
    );
    this.#draw();
  }

  #draw() {
    this.#shown = this.#cases.filter((one) => one.runtime === this.#runtime.value);
    this.#cells = countCells(this.#shown, () => true);
    this.#order = byConfusion(this.#cells);
    this.#worstFirst = byMistakes(this.#cells);
    const basis = this.#shown[0]?.predicted ? "predicted" : "measured";
    this.#basis.className = `badge ${basis}`;
    this.#basis.textContent = this.#cells.length > 0 ? basis : "no result";
    this.#grid.dataset.basis = basis;

    const total = this.#worstFirst.length;
    const focused = [...this.#order].sort().map((skill) => new Option(`Around ${skill}`, skill));
    const all = total > MOST_SKILLS ? `The ${MOST_SKILLS} most confused` : `All ${total} skills`;
    this.#scope.replaceChildren(
      new Option(`The ${AT_A_GLANCE} most confused of ${total} skills`),
      new Option(all),
      ...focused,
    );
    this.#scope.hidden = total <= AT_A_GLANCE;
    this.#scope.selectedIndex = this.#scope.hidden ? 1 : 0;
    this.#drawRanking();
    this.#drawGrid();
  }

  /** The skills whose cases are counted, and how many others may have a column. */
  #inScope() {
    const { selectedIndex, value } = this.#scope;
    if (selectedIndex > 1) {
      return { skills: neighboursOf(this.#cells, value).slice(0, MOST_SKILLS), takers: TAKERS };
    }
    const [most, takers] = selectedIndex === 0 ? [AT_A_GLANCE, TAKERS] : [MOST_SKILLS, MOST_SKILLS];
    const worst = new Set(this.#worstFirst.slice(0, most));
    return { skills: this.#order.filter((skill) => worst.has(skill)), takers };
  }

  #drawGrid() {
    const scope = this.#inScope();
    const skills = new Set(scope.skills);
    const inView = this.#shown.filter((one) => skills.has(ownerOf(one)));
    const loaded = new Set(countCells(inView, () => true).map((cell) => cell.loaded));
    const takers = [...loaded].filter((name) => name !== NOBODY && !skills.has(name));
    const named = new Set([...skills, ...takers.slice(0, scope.takers)]);
    const cells = countCells(inView, (skill) => named.has(skill));
    const byKey = new Map(cells.map((cell) => [cellKey(cell.expected, cell.loaded), cell]));
    const rows = [...skills, NEGATIVES].filter((row) =>
      cells.some((cell) => cell.expected === row),
    );
    const hasOthers = cells.some((cell) => cell.loaded === OTHERS);
    const columns = [...named, ...(hasOthers ? [OTHERS] : []), NOBODY];

    const body = rows.map((row) => {
      const found = columns.map((column) => byKey.get(cellKey(row, column)));
      const total = found.reduce((sum, cell) => sum + (cell?.cases.length ?? 0), 0);
      const squares = found.map((cell) => cell && this.#square(cell, total));
      return element("tr", {}, axisLabel("row", row), ...tableCells(squares));
    });
    const across = this.#shown[0]?.predicted ? "best fit →" : "loaded →";
    const corner = element("td", {}, across, element("br", {}), "expected ↓");
    const head = element("tr", {}, corner, ...columns.map((name) => axisLabel("col", name)));
    const label = "A row for each expected skill. Arrow keys move between cells.";
    const table = element("table", { "aria-label": label }, element("thead", {}, head));
    table.append(element("tbody", {}, ...body));
    table.querySelector("button")?.setAttribute("tabindex", "0");
    this.#grid.replaceChildren(table);
    this.#grid.dataset.size = columns.length <= 10 ? "small" : columns.length <= 40 ? "" : "large";
    this.#grid.hidden = cells.length === 0;
    this.#chosen.replaceChildren();
  }

  /**
   * @param {Cell} cell
   * @param {number} rowTotal
   */
  #square(cell, rowTotal) {
    const label = `${cellTitle(cell)}: ${counted(cell.cases.length, "prompt")}`;
    const tone = isRight(cell) ? "right" : "wrong";
    const attributes = { class: tone, tabindex: "-1", title: label, "aria-label": label };
    const node = button(attributes, () => this.#choose(cell, node), String(cell.cases.length));
    node.style.setProperty("--share", (cell.cases.length / rowTotal).toFixed(2));
    return node;
  }

  #drawRanking() {
    const wrong = this.#cells.filter((cell) => !isRight(cell));
    const most = wrong[0]?.cases.length ?? 1;
    const items = wrong.slice(0, RANKED_CELLS).map((cell) => {
      const count = element("span", { class: "count" }, String(cell.cases.length));
      const title = element("span", {}, cellTitle(cell));
      const node = button({}, () => this.#choose(cell, node), title, count);
      node.style.setProperty("--share", (cell.cases.length / most).toFixed(2));
      return element("li", {}, node);
    });
    this.#ranking.replaceChildren(
      element("h3", {}, this.#shown[0]?.predicted ? "Commonest contests" : "Commonest mix-ups"),
      items.length > 0 ? element("ol", {}, ...items) : element("p", { class: "quiet" }, "None."),
    );
  }

  /**
   * Moves the focus to the cell's prompts. Escape brings it back.
   * @param {Cell} cell
   * @param {HTMLButtonElement} source
   */
  #choose(cell, source) {
    this.#grid.parentElement?.querySelector("[aria-current]")?.removeAttribute("aria-current");
    source.ariaCurrent = "true";
    const count = element("span", {}, counted(cell.cases.length, "prompt"));
    const title = element("h3", {}, `${cellTitle(cell)} `, count);
    this.#chosen.replaceChildren(title, caseRows(cell.cases, FIRST_PROMPTS, false));
    this.#chosen.onkeydown = (event) => {
      if (event.key === "Escape") source.focus();
    };
    this.#chosen.focus({ preventScroll: true });
    this.#chosen.scrollIntoView({ block: "nearest" });
  }
}

/**
 * A run of empty squares is one wide cell, as a large matrix is nearly all empty. The last column
 * stays in view, so it always has a cell of its own.
 * @param {(HTMLElement | undefined)[]} squares
 */
function tableCells(squares) {
  /** @type {HTMLTableCellElement[]} */
  const cells = [];
  for (const [column, square] of squares.entries()) {
    const last = cells.at(-1);
    if (!square && last && !last.firstChild && column < squares.length - 1) last.colSpan += 1;
    else cells.push(element("td", {}, square));
  }
  return cells;
}

/**
 * @param {"row" | "col"} scope
 * @param {string} name
 */
function axisLabel(scope, name) {
  const label = AXIS_LABELS.get(name) ?? name;
  const text = element(label === name ? "span" : "i", {}, label);
  return element("th", { scope, title: label }, text);
}

/** @param {Cell} cell */
function cellTitle({ expected, loaded, cases }) {
  const taker = AXIS_LABELS.get(loaded) ?? loaded;
  if (cases[0]?.predicted) {
    const meant = expected === NEGATIVES ? "Should not fire" : `Meant for ${expected}`;
    return `${meant}; ${loaded === NOBODY ? "no clear fit" : `${taker} fits best`}`;
  }
  if (expected === NEGATIVES) {
    return loaded === NOBODY ? "Rightly left alone" : `${taker} fires when it should not`;
  }
  if (loaded === NOBODY) return `${expected} does not fire`;
  return loaded === expected ? `${expected} fires as it should` : `${expected} loses to ${taker}`;
}

/**
 * The grid is one stop for Tab. Left and right go through its filled cells in reading order, and
 * up and down to the nearest one in the next row.
 * @param {KeyboardEvent} event
 */
function moveInGrid(event) {
  const from = event.target;
  if (!(from instanceof HTMLButtonElement)) return;
  const all = [...(from.closest("table")?.querySelectorAll("button") ?? [])];
  const column = (/** @type {Element} */ node) => node.getBoundingClientRect().x;
  const distance = (/** @type {Element} */ node) => Math.abs(column(node) - column(from));
  const nearestIn = (/** @type {Element | null | undefined} */ row) =>
    [...(row?.querySelectorAll("button") ?? [])].sort((a, b) => distance(a) - distance(b))[0];
  /** @type {Record<string, HTMLButtonElement | undefined>} */
  const targets = {
    ArrowLeft: all[all.indexOf(from) - 1],
    ArrowRight: all[all.indexOf(from) + 1],
    ArrowUp: nearestIn(from.closest("tr")?.previousElementSibling),
    ArrowDown: nearestIn(from.closest("tr")?.nextElementSibling),
    Home: all[0],
    End: all.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  const to = targets[event.key] ?? from;
  for (const node of all) node.tabIndex = node === to ? 0 : -1;
  to.focus();
}
