// One case as a row that opens, and a list of them that grows a page at a time.

import { STATUSES } from "./data.js";
import { button, element } from "./dom.js";
import { markWords, WORD_KINDS } from "./words.js";

/** @import { Case } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** As much of a prompt as a closed row could show. */
const PREVIEW_LENGTH = 400;
const NEXT_PAGE = 100;

/**
 * @param {Case[]} cases
 * @param {number} firstPage
 * @param {boolean} nameRuntime
 */
export function caseRows(cases, firstPage, nameRuntime) {
  const rows = element("div", { class: "rows" });
  const grow = (/** @type {number} */ size) => {
    const shown = rows.childElementCount;
    const page = cases.slice(shown, shown + size).map((one) => caseRow(one, nameRuntime));
    rows.append(...page);
    const left = cases.length - rows.childElementCount;
    more.hidden = left === 0;
    more.textContent =
      left > NEXT_PAGE
        ? `Show ${NEXT_PAGE} more of ${left.toLocaleString("en")}`
        : `Show the other ${left}`;
    return page[0];
  };
  const more = button({ class: "more" }, () => grow(NEXT_PAGE)?.querySelector("summary")?.focus());
  grow(firstPage);
  return element("div", {}, rows, more);
}

/**
 * @param {Case} one
 * @param {boolean} nameRuntime
 */
function caseRow(one, nameRuntime) {
  const aim = one.wanted ? one.type : "should not fire";
  const prompt = element("span", { class: "prompt", dir: "auto" });
  const showPrompt = (/** @type {string} */ text) =>
    prompt.replaceChildren(...markWords(text, one.words ?? []));
  showPrompt(one.prompt.slice(0, PREVIEW_LENGTH));
  const summary = element(
    "summary",
    {},
    element("span", { class: `badge ${STATUSES[one.status]}` }, one.status),
    element(
      "span",
      { class: "who" },
      element("span", { class: "name" }, one.skill),
      element("small", {}, nameRuntime ? `${aim} · ${one.runtime}` : aim),
    ),
    prompt,
    element(
      "span",
      { class: "went" },
      element("span", {}, firing(one)),
      one.rival && element("small", {}, `→ ${one.rival}`),
    ),
  );
  const row = element("details", { class: "case" }, summary);
  const open = () => {
    showPrompt(one.prompt);
    row.append(caseFacts(one));
  };
  summary.addEventListener("click", open, { once: true });
  return row;
}

/** @param {Case} one */
function firing({ status, predicted, share }) {
  if (status === "error") return "no result";
  return predicted ? share : `fired ${share}`;
}

/** @param {Case} one */
function caseFacts(one) {
  const [said = [], ruledOut = [], rivals = []] = one.words ?? [];
  /** @type {[string, Child][]} */
  const facts = [
    [one.predicted ? "By its words" : "Result", one.outcome],
    ["Should go to", one.route],
    ["Because", one.basis],
    ...wordFacts(one),
    ["Trial's steps", one.steps && stepList(one.steps)],
    ["What to do", one.help && element("b", {}, one.help)],
    ["Description", description(one.description, [said, ruledOut])],
    [`That of ${one.rival}`, description(one.rivalDescription, [[], [], rivals])],
    ["Case", element("span", { class: "place" }, `${one.id} at ${one.place}`)],
    ["Transcript", one.trace && element("span", { class: "place" }, one.trace)],
  ];
  const terms = facts
    .filter(([, value]) => value)
    .flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);
  return element("dl", {}, ...terms);
}

/**
 * @param {Case} one
 * @returns {[string, Child][]}
 */
function wordFacts(one) {
  return WORD_KINDS.map(({ mark, label }, index) => {
    const marks = (one.words?.[index] ?? []).map((word) => element("mark", { class: mark }, word));
    return [label, marks.length > 0 && element("span", { class: "words" }, ...marks)];
  });
}

/**
 * @param {string} text
 * @param {string[][]} words
 */
function description(text, words) {
  return text && element("blockquote", { dir: "auto" }, ...markWords(text, words));
}

/** @param {string[]} steps */
function stepList(steps) {
  if (steps.length === 0) return "the agent called no tool";
  return element("ol", { class: "steps" }, ...steps.map((step) => element("li", {}, step)));
}
