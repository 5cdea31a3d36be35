// Cases counted by the skill expected and the skill loaded. Nothing here touches the page.

/** @import { Case } from "./data.js" */

// No skill has these names: control characters in names are spelled out.
/** The row of negative cases that name no skill to go to. */
export const NEGATIVES = "\0negatives";
/** The column for a prompt that no skill took, or that the skill rightly left alone. */
export const NOBODY = "\0nobody";
/** The column for skills that have none of their own in this view. */
export const OTHERS = "\0others";

/** @typedef {{expected: string, loaded: string, cases: Case[]}} Cell */

/** @param {Cell} cell */
export function isRight({ expected, loaded }) {
  return loaded === (expected === NEGATIVES ? NOBODY : expected);
}

/**
 * The cells that have cases, the fullest first. A case with no result is in none.
 * @param {Case[]} cases
 * @param {(skill: string) => boolean} hasColumn
 */
export function countCells(cases, hasColumn) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const one of cases.filter(({ status }) => status !== "error")) {
    const expected = one.wanted ? one.skill : one.route || NEGATIVES;
    const taker = one.fired ? one.skill : expected === NEGATIVES ? "" : one.rival;
    const loaded = !taker ? NOBODY : hasColumn(taker) ? taker : OTHERS;
    const key = cellKey(expected, loaded);
    const cell = cells.get(key) ?? { expected, loaded, cases: [] };
    cell.cases.push(one);
    cells.set(key, cell);
  }
  return [...cells.values()].sort((a, b) => b.cases.length - a.cases.length);
}

/**
 * @param {string} expected
 * @param {string} loaded
 */
export function cellKey(expected, loaded) {
  return JSON.stringify([expected, loaded]);
}

/**
 * Every skill, the most confused first, and each beside those that it is confused with.
 * That gathers the mix-ups along the diagonal, where a large matrix can still be read.
 * @param {Cell[]} cells The fullest first.
 */
export function byConfusion(cells) {
  const wrong = cells.filter((cell) => !isRight(cell));
  const pairs = wrong.filter((cell) => skillsOf(cell).length === 2);
  /** @type {Map<string, string[]>} */
  const clusters = new Map();
  for (const { expected, loaded } of pairs) {
    const [ours = [expected], theirs = [loaded]] = [clusters.get(expected), clusters.get(loaded)];
    // Without a bound, single stray prompts would chain the whole roster into one cluster.
    if (ours === theirs || ours.length + theirs.length > 6) continue;
    const joined = [...ours, ...theirs];
    for (const skill of joined) clusters.set(skill, joined);
  }
  const skills = [...pairs, ...wrong, ...cells].flatMap(skillsOf);
  return [...new Set(skills.flatMap((skill) => clusters.get(skill) ?? [skill]))];
}

/**
 * The tested skills, by how many of their cases went wrong, the most first.
 * @param {Cell[]} cells
 */
export function byMistakes(cells) {
  /** @type {Map<string, number>} */
  const mistakes = new Map();
  for (const cell of cells) {
    for (const skill of cell.cases.map(ownerOf)) {
      mistakes.set(skill, (mistakes.get(skill) ?? 0) + (isRight(cell) ? 0 : 1));
    }
  }
  return [...mistakes].sort(([, a], [, b]) => b - a).map(([skill]) => skill);
}

/**
 * The skill that must be in view for a case to be counted.
 * @param {Case} one
 */
export function ownerOf(one) {
  return one.wanted ? one.skill : one.route || one.skill;
}

/**
 * A skill, and then those that take its prompts or lose theirs to it.
 * @param {Cell[]} cells
 * @param {string} skill
 */
export function neighboursOf(cells, skill) {
  const touching = cells.map(skillsOf).filter((skills) => skills.includes(skill));
  return [...new Set([skill, ...touching.flat()])];
}

/** @param {Cell} cell */
function skillsOf({ expected, loaded }) {
  return [expected, loaded].filter((name) => name !== NEGATIVES && name !== NOBODY);
}
