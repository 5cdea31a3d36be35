// The cases, as cases.rs wrote them into the page.

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string} skill
 * @property {string} runtime
 * @property {string} type
 * @property {string} status One of `STATUSES`.
 * @property {boolean} predicted
 * @property {string} prompt
 * @property {boolean} wanted Whether the skill should fire.
 * @property {boolean} fired
 * @property {string} share Such as `3/3` or `rank 2`.
 * @property {string} outcome
 * @property {string} place
 * @property {string} rival The other skill that took the prompt, if any.
 * @property {string} route The other skill that had to take it, if any.
 * @property {string} description The skill's.
 * @property {string} rivalDescription
 * @property {string} help
 * @property {string} basis Why words did not decide a prediction.
 * @property {string[][] | undefined} words One list for each of `WORD_KINDS`.
 * @property {string[] | undefined} steps
 * @property {string} trace
 */

/**
 * A case as it is stored, where a number stands for a shared string.
 * @typedef {Record<"id" | "skill" | "runtime" | "type" | "status" | "outcome" | "file", number>
 *   & Partial<Record<"rival" | "route" | "help" | "basis", number>>
 *   & Pick<Case, "prompt" | "wanted" | "fired" | "share">
 *   & {line: number, words?: number[][], steps?: number[], trace?: string}} StoredCase
 */

/**
 * @typedef {object} StoredRun
 * @property {boolean} shortened
 * @property {Record<string, string>} descriptions
 * @property {string[]} strings
 * @property {StoredCase[]} cases
 */

/**
 * The classes that draw each status, the worst first.
 * @type {Record<string, string>}
 */
export const STATUSES = {
  fail: "fail",
  error: "error",
  inconclusive: "inconclusive",
  pass: "pass",
  "another fits": "inconclusive predicted",
  "not seen whole": "inconclusive predicted",
  overlaps: "predicted",
  "few words": "predicted",
  unclear: "predicted",
  "needs a run": "predicted",
  "as labelled": "predicted",
};

/** @returns {{cases: Case[], shortened: boolean} | null} */
export function readRun() {
  /** @type {StoredRun | null} */
  const stored = JSON.parse(document.getElementById("data")?.textContent ?? "null");
  if (!stored) return null;
  const text = (/** @type {number | undefined} */ at) => stored.strings[at ?? -1] ?? "";
  const descriptions = new Map(Object.entries(stored.descriptions));
  const cases = stored.cases.map((one) => ({
    ...one,
    id: text(one.id),
    skill: text(one.skill),
    runtime: text(one.runtime),
    type: text(one.type),
    status: text(one.status),
    predicted: STATUSES[text(one.status)]?.includes("predicted") ?? false,
    outcome: text(one.outcome),
    place: `${text(one.file)}:${one.line}`,
    rival: text(one.rival),
    route: text(one.route),
    description: descriptions.get(text(one.skill)) ?? "",
    rivalDescription: descriptions.get(text(one.rival)) ?? "",
    help: text(one.help),
    basis: text(one.basis),
    words: one.words?.map((list) => list.map(text)),
    steps: one.steps?.map(text),
    trace: one.trace ?? "",
  }));
  return { cases, shortened: stored.shortened };
}

/**
 * The values that the cases have for a field, sorted.
 * @param {Case[]} cases
 * @param {"skill" | "runtime" | "type"} field
 */
export function valuesOf(cases, field) {
  return [...new Set(cases.map((one) => one[field]))].sort();
}
