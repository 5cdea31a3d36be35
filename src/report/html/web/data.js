// The skills and cases, as cases.rs wrote them into the page.

/** @typedef {{file: string, description: string}} Skill */

/**
 * @typedef {object} Case
 * @property {string} key Names it in the address.
 * @property {string} id
 * @property {string} skill
 * @property {string} runtime
 * @property {string} type
 * @property {string} status
 * @property {string} tone The classes that draw the status.
 * @property {boolean} predicted
 * @property {string} prompt
 * @property {boolean} wanted Whether the skill should fire.
 * @property {string} from Its row in the matrix. Empty if it has no result.
 * @property {string} to Its column.
 * @property {string} share Such as `3/3` or `rank 2`.
 * @property {number} errors The attempts that gave no result.
 * @property {string} outcome
 * @property {string} place
 * @property {string} taker The other skill that took the prompt, if any.
 * @property {string} route The other skill that had to take it, if any.
 * @property {Skill | undefined} own
 * @property {Skill | undefined} other The taker.
 * @property {string} help
 * @property {string} basis Why words did not decide a prediction.
 * @property {string[][] | undefined} words One list for each of `WORD_KINDS`.
 * @property {string[] | undefined} steps
 * @property {string} trace
 */

/**
 * A case as it is stored, where a number stands for a shared string.
 * @typedef {Record<"id" | "skill" | "runtime" | "type" | "status" | "tone" | "outcome" | "file", number>
 *   & Partial<Record<"taker" | "route" | "help" | "basis", number>>
 *   & Pick<Case, "prompt" | "wanted" | "share" | "errors">
 *   & {line: number, cell: number[] | null, words?: number[][], steps?: number[], trace?: string}
 * } StoredCase
 */

/**
 * @typedef {object} Stored
 * @property {[name: string, file: string, description: string][]} skills
 * @property {{shortened: boolean, strings: string[], cases: StoredCase[]}} run
 */

/** @typedef {{skills: Map<string, Skill>, cases: Case[], shortened: boolean}} Report */

/** @returns {Report} The worst cases come first. */
export function readReport() {
  /** @type {Stored | null} */
  const stored = JSON.parse(document.getElementById("data")?.textContent ?? "null");
  if (!stored) return { skills: new Map(), cases: [], shortened: false };
  const { strings, shortened } = stored.run;
  const text = (/** @type {number | undefined} */ at) => strings[at ?? -1] ?? "";
  const skills = new Map(
    stored.skills.map(([name, file, description]) => [name, { file, description }]),
  );
  /** @type {Map<string, number>} */
  const uses = new Map();
  const keyOf = (/** @type {StoredCase} */ one) => {
    const key = [one.skill, one.id, one.runtime].map(text).join(".");
    const earlier = uses.get(key) ?? 0;
    uses.set(key, earlier + 1);
    return earlier > 0 ? `${key}.${earlier}` : key;
  };
  const cases = stored.run.cases.map((one) => ({
    key: keyOf(one),
    id: text(one.id),
    skill: text(one.skill),
    runtime: text(one.runtime),
    type: text(one.type),
    status: text(one.status),
    tone: text(one.tone),
    predicted: text(one.tone).includes("predicted"),
    prompt: one.prompt,
    wanted: one.wanted,
    from: text(one.cell?.[0]),
    to: text(one.cell?.[1]),
    share: one.share,
    errors: one.errors,
    outcome: text(one.outcome),
    place: `${text(one.file)}:${one.line}`,
    taker: text(one.taker),
    route: text(one.route),
    own: skills.get(text(one.skill)),
    other: skills.get(text(one.taker)),
    help: text(one.help),
    basis: text(one.basis),
    words: one.words?.map((list) => list.map(text)),
    steps: one.steps?.map(text),
    trace: one.trace ?? "",
  }));
  return { skills, cases, shortened };
}

/**
 * The values that the cases have for a field, in the order of the cases.
 * @param {Case[]} cases
 * @param {"status" | "runtime" | "type"} field
 */
export function valuesOf(cases, field) {
  return [...new Set(cases.map((one) => one[field]))];
}
