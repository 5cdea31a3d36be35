// The matrix of prompts, by the skill that each was meant for and the one that took it.

import { addressOf, chosen, go, isPrinting, reveal, searchTerms, watch } from "./address.js";
import {
  blocksOf,
  cellKey,
  cellsBySkill,
  cellTitle,
  countCells,
  isSkill,
  markOf,
  NO_SKILL,
} from "./confusion.js";
import { valuesOf } from "./data.js";
import { button, counted, dropdown, element } from "./dom.js";
import { tallies } from "./lists.js";

/** @import { Block, Cell } from "./confusion.js" */
/** @import { Case } from "./data.js" */

/** The most skills and columns of a block: with no scrolling, on paper, and with all shown. */
const AT_A_GLANCE = /** @type {const} */ ([14, 30]);
const ON_PAPER = /** @type {const} */ ([20, 20]);
const AT_MOST = /** @type {const} */ ([250, 500]);

export class Matrix {
  #cases;
  #runtimes;
  #menu;
  #basis = element("span", {});
  #reach = element("p", { class: "quiet reach" });
  #toggle = button({}, () => go(addressOf("matrix", { matrix: chosen("matrix") ? "" : "all" })));
  #sign = button({ class: "unseen" }, () => this.#unseen()[0]?.focus());
  #grid = element("div", { class: "grid" });
  /** @type {Map<string, HTMLButtonElement>} */
  #squares = new Map();

  /**
   * @param {HTMLElement} section
   * @param {Case[]} cases Those that were measured come first.
   */
  constructor(section, cases) {
    this.#cases = cases;
    this.#runtimes = valuesOf(cases, "runtime");
    this.#menu = dropdown("Runtime of the matrix", "", this.#runtimes, (runtime) =>
      go(addressOf("matrix", { runtime, from: "", to: "", status: "", rows: "" })),
    );
    this.#grid.addEventListener("keydown", moveInGrid);
    this.#grid.addEventListener("scroll", () => this.#countUnseen(), { passive: true });
    const controls = [this.#basis, this.#menu.node, this.#reach, this.#toggle];
    section.append(element("div", { class: "controls" }, ...controls), this.#sign, this.#grid);
    new ResizeObserver(() => requestAnimationFrame(() => this.#countUnseen())).observe(this.#grid);
    document.getElementById("cases")?.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#current()?.focus();
    });

    const inputs = () => [
      this.#runtime(),
      chosen("skill"),
      chosen("matrix"),
      searchTerms().length > 0,
    ];
    watch(inputs, () => this.#draw());
    watch(
      () => [inputs(), chosen("from"), chosen("to")],
      () => {
        this.#grid.querySelector("[aria-current]")?.removeAttribute("aria-current");
        this.#current()?.setAttribute("aria-current", "true");
      },
    );
  }

  /** Predictions and measurements never share a matrix. */
  #runtime() {
    return this.#runtimes.find((name) => name === chosen("runtime")) ?? this.#runtimes[0] ?? "";
  }

  #current() {
    return this.#squares.get(cellKey(chosen("from"), chosen("to")));
  }

  #draw() {
    const [runtime, skill] = [this.#runtime(), chosen("skill")];
    const cases = this.#cases.filter((one) => one.runtime === runtime);
    const cells = countCells(cases).filter(({ from, to }) => !skill || [from, to].includes(skill));
    const basis = cases[0]?.predicted ? "predicted" : "measured";
    this.#basis.className = `badge ${basis}`;
    this.#basis.textContent = basis === "predicted" ? "by words" : `measured on ${runtime}`;
    this.#menu.show(runtime);

    const [first, ...rest] = blocksOf(cells, ...AT_A_GLANCE);
    const isWhole = isPrinting() || chosen("matrix") !== "";
    const [skills, columns] = isPrinting() ? ON_PAPER : AT_MOST;
    const blocks = isWhole ? blocksOf(cells, skills, columns) : first ? [first] : [];
    const total = cellsBySkill(cells).size;
    const marked = rest.flatMap((block) => block.cells).filter(markOf).length;
    const unmeasured = cases.filter((one) => !one.from && (!skill || one.skill === skill)).length;
    const remarks = [
      !isWhole &&
        first &&
        rest.length > 0 &&
        `These are the worst ${cellsBySkill(first.cells).size} of ${total} skills. The others have ${marked > 0 ? counted(marked, "marked cell") : "no marked cell"}.`,
      unmeasured > 0 && `It leaves out ${counted(unmeasured, "case")} with no result.`,
    ];
    this.#reach.textContent = remarks.filter(Boolean).join(" ");
    this.#toggle.hidden = rest.length === 0;
    this.#toggle.textContent = isWhole ? "Show only the worst" : `Show all ${total} skills`;

    this.#squares.clear();
    this.#grid.replaceChildren(...blocks.map((block) => this.#table(block, basis)));
    this.#grid.querySelector("button")?.setAttribute("tabindex", "0");
    this.#grid.dataset.basis = basis;
    this.#grid.dataset.size = (blocks[0]?.columns.length ?? 0) <= 10 ? "small" : "";
    // A search finds cases, of which a cell would count more.
    tallies.set(this.#grid, searchTerms().length > 0 ? 0 : cells.length);
    requestAnimationFrame(() => this.#countUnseen());
  }

  /**
   * @param {Block} block
   * @param {string} basis
   */
  #table({ rows, columns, cells }, basis) {
    const byKey = new Map(cells.map((cell) => [cellKey(cell.from, cell.to), cell]));
    const body = rows.map((row) => {
      const found = columns.map((column) => byKey.get(cellKey(row, column)));
      const total = found.reduce((sum, cell) => sum + (cell?.cases.length ?? 0), 0);
      const squares = found.map((cell) => cell && this.#square(cell, total));
      return element("tr", {}, axisLabel("row", row, isSkill(row)), ...tableCells(squares));
    });
    const across = basis === "predicted" ? "best fit →" : "taken by →";
    const corner = element("td", {}, across, element("br", {}), "meant for ↓");
    const titles = columns.map((name) =>
      name === NO_SKILL && basis === "predicted" ? "(no clear fit)" : name,
    );
    const head = element(
      "tr",
      {},
      corner,
      ...titles.map((name, at) => axisLabel("col", name, isSkill(columns[at] ?? ""))),
    );
    const label =
      "A row for each skill that prompts were meant for. Arrow keys move between cells.";
    const parts = [element("thead", {}, head), element("tbody", {}, ...body)];
    return element("table", { "aria-label": label }, ...parts);
  }

  /**
   * @param {Cell} cell
   * @param {number} rowTotal
   */
  #square(cell, rowTotal) {
    const { from, to, cases } = cell;
    const label = `${cellTitle(cell)}: ${counted(cases.length, "prompt")}`;
    const tone = markOf(cell) ? `marked ${markOf(cell)}` : "";
    const choose = () => {
      const runtime = this.#runtimes.length > 1 ? this.#runtime() : "";
      go(addressOf("cases", { from, to, runtime, status: "", type: "", rows: "" }));
      reveal();
    };
    const attributes = { class: tone, tabindex: "-1", title: label, "aria-label": label };
    const node = button(attributes, choose, String(cases.length));
    node.style.setProperty("--share", (cases.length / rowTotal).toFixed(2));
    this.#squares.set(cellKey(from, to), node);
    return node;
  }

  /** The marked cells that are scrolled out of the frame, or under the labels that stay in it. */
  #unseen() {
    const frame = this.#grid.getBoundingClientRect();
    const marked = [...this.#squares.values()].filter((node) => node.matches(".marked"));
    return marked.filter((node) => {
      const [row, table] = [node.closest("tr"), node.closest("table")];
      const edges = [row?.firstElementChild, row?.lastElementChild, table?.querySelector("td")];
      const [label = frame, last = frame, corner = frame] = edges.map((it) =>
        it?.getBoundingClientRect(),
      );
      const { x, y, width, height } = node.getBoundingClientRect();
      const [across, down] = [x + width / 2, y + height / 2];
      const right = node.parentElement === edges[1] ? frame.right : last.left;
      const top = Math.max(frame.top, corner.bottom);
      return across < label.right || across > right || down < top || down > frame.bottom;
    });
  }

  #countUnseen() {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = this.#grid;
    // It stays while the matrix can scroll, so that nothing jumps under the reader's finger.
    this.#sign.hidden = scrollWidth <= clientWidth && scrollHeight <= clientHeight;
    if (this.#sign.hidden) return;
    const unseen = this.#unseen().length;
    this.#sign.disabled = unseen === 0;
    this.#sign.textContent =
      unseen === 0
        ? "No marked cell is out of view"
        : `${counted(unseen, "marked cell")} out of view →`;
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
 * @param {boolean} isName
 */
function axisLabel(scope, name, isName) {
  return element("th", { scope, title: name }, element(isName ? "span" : "i", {}, name));
}

/**
 * The grid is one stop for Tab. Left and right go through its filled cells in reading order, and
 * up and down to the nearest one in the next row.
 * @param {KeyboardEvent} event
 */
function moveInGrid(event) {
  const from = event.target;
  if (!(from instanceof HTMLButtonElement)) return;
  const all = [...(from.closest(".grid")?.querySelectorAll("button") ?? [])];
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
