// Cases counted by the cell that competition.rs gave them. Nothing here touches the page.

/** @import { Case } from "./data.js" */

// As in competition.rs.
export const NOT_MEANT = "(should not fire)";
export const NO_SKILL = "(none)";
export const ANOTHER = "(another skill)";

/** @typedef {{from: string, to: string, cases: Case[]}} Cell */
/** @typedef {{rows: string[], columns: string[], cells: Cell[]}} Block */

/** @param {string} name */
export function isSkill(name) {
  return ![NOT_MEANT, NO_SKILL, ANOTHER].includes(name);
}

/**
 * The class that marks a cell as worth a look. Empty for one that is not.
 * @param {Cell} cell
 */
export function markOf({ from, to, cases }) {
  const isTaken = isSkill(to) && to !== from;
  if (cases[0]?.predicted) return isTaken ? "hint" : "";
  const has = (/** @type {string} */ tone) => cases.some((one) => one.tone === tone);
  return has("fail") ? "fail" : has("inconclusive") || isTaken ? "inconclusive" : "";
}

/** @param {Cell} cell */
export function cellTitle({ from, to, cases }) {
  if (cases[0]?.predicted) {
    const meant = from === NOT_MEANT ? "Should not fire" : `Meant for ${from}`;
    const best = to === ANOTHER ? "another skill" : to;
    return `${meant}; ${to === NO_SKILL ? "no clear fit" : `${best} fits best`}`;
  }
  if (from === NOT_MEANT) {
    if (isSkill(to)) return `${to} fires when it should not`;
    return `Should not fire; ${to === ANOTHER ? "another skill" : "no skill"} fires`;
  }
  if (to === NO_SKILL) return `${from} does not fire`;
  if (to !== from) return `${from} loses to ${to}`;
  return cases.every((one) => one.tone === "pass") ? `${from} fires as it should` : `${from} fires`;
}

/**
 * The cells that have cases, the fullest first. A case with no result is in none.
 * @param {Case[]} cases
 */
export function countCells(cases) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const one of cases.filter(({ from }) => from)) {
    const key = cellKey(one.from, one.to);
    const cell = cells.get(key) ?? { from: one.from, to: one.to, cases: [] };
    cell.cases.push(one);
    cells.set(key, cell);
  }
  return [...cells.values()].sort((a, b) => b.cases.length - a.cases.length);
}

/**
 * @param {string} from
 * @param {string} to
 */
export function cellKey(from, to) {
  return `${from}\0${to}`;
}

/**
 * Each skill's cells: its row, and where it fires when it should not. The most marked come first.
 * @param {Cell[]} cells
 */
export function cellsBySkill(cells) {
  /** @type {Map<string, {cells: Cell[], marked: number}>} */
  const skills = new Map();
  for (const cell of cells) {
    const owner = [cell.from, cell.to].find(isSkill);
    if (owner === undefined) continue;
    const own = skills.get(owner) ?? { cells: [], marked: 0 };
    own.cells.push(cell);
    own.marked += markOf(cell) ? cell.cases.length : 0;
    skills.set(owner, own);
  }
  const ranked = [...skills].sort(([, a], [, b]) => b.marked - a.marked);
  return new Map(ranked.map(([skill, own]) => [skill, own.cells]));
}

/**
 * Cuts the matrix into blocks that are narrow enough to read. Each cell is in exactly one.
 * @param {Cell[]} cells The fullest first.
 * @param {number} mostSkills
 * @param {number} mostColumns Only a single row may need more.
 * @returns {Block[]}
 */
export function blocksOf(cells, mostSkills, mostColumns) {
  const empty = () => ({ skills: 0, names: new Set(), cells: /** @type {Cell[]} */ ([]) });
  let open = empty();
  open.cells = cells.filter(({ from, to }) => !isSkill(from) && !isSkill(to));
  const groups = [open];
  for (const [skill, own] of cellsBySkill(cells)) {
    const names = new Set([skill, ...own.map(({ to }) => to).filter(isSkill)]);
    const width = open.names.size + [...names].filter((name) => !open.names.has(name)).length;
    if (open.skills > 0 && (open.skills === mostSkills || width > mostColumns)) {
      open = empty();
      groups.push(open);
    }
    open.skills += 1;
    for (const name of names) open.names.add(name);
    open.cells.push(...own);
  }
  return groups.filter((group) => group.cells.length > 0).map((group) => blockOf(group.cells));
}

/**
 * The rows' own columns come first, so that what is right runs down the diagonal.
 * @param {Cell[]} cells
 * @returns {Block}
 */
function blockOf(cells) {
  const [froms, tos] = [new Set(cells.map((it) => it.from)), new Set(cells.map((it) => it.to))];
  const order = byConfusion(cells);
  const rows = order.filter((skill) => froms.has(skill));
  const takers = order.filter((skill) => !froms.has(skill));
  return {
    rows: [...rows, ...(froms.has(NOT_MEANT) ? [NOT_MEANT] : [])],
    columns: [...rows, ...takers, ...(tos.has(ANOTHER) ? [ANOTHER] : []), NO_SKILL],
    cells,
  };
}

/**
 * Every skill, the most confused first, and each beside those that it is confused with.
 * That gathers the mix-ups along the diagonal, where a large matrix can still be read.
 * @param {Cell[]} cells
 */
function byConfusion(cells) {
  const skillsOf = (/** @type {Cell} */ { from, to }) => [from, to].filter(isSkill);
  const wrong = cells.filter(markOf).sort((a, b) => b.cases.length - a.cases.length);
  const pairs = wrong.filter((cell) => skillsOf(cell).length === 2 && cell.from !== cell.to);
  /** @type {Map<string, string[]>} */
  const clusters = new Map();
  for (const { from, to } of pairs) {
    const [ours = [from], theirs = [to]] = [clusters.get(from), clusters.get(to)];
    // Without a bound, single stray prompts would chain all skills into one cluster.
    if (ours === theirs || ours.length + theirs.length > 6) continue;
    const joined = [...ours, ...theirs];
    for (const skill of joined) clusters.set(skill, joined);
  }
  const skills = [...pairs, ...wrong, ...cells].flatMap(skillsOf);
  return [...new Set(skills.flatMap((skill) => clusters.get(skill) ?? [skill]))];
}
