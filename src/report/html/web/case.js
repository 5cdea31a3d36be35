// One case, as a row that opens.

import { isPrinting } from "./address.js";
import { counted, element, prose } from "./dom.js";
import { fillers, settle } from "./folds.js";
import { markWords, WORD_KINDS } from "./words.js";

/** @import { Case } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** As much of a prompt as a closed row could show. */
const PREVIEW_LENGTH = 400;

/**
 * @param {Case} one
 * @param {boolean} nameRuntime
 */
export function caseRow(one, nameRuntime) {
  const aim = one.wanted ? one.type : "should not fire";
  const prompt = element("span", { class: "prompt", dir: "auto" });
  const showPrompt = (/** @type {string} */ text) =>
    prompt.replaceChildren(...markWords(text, one.words ?? []));
  const isLong = one.prompt.length > PREVIEW_LENGTH && !isPrinting();
  showPrompt(isLong ? `${one.prompt.slice(0, PREVIEW_LENGTH)}…` : one.prompt);
  // Such a lead in words makes no pair.
  const isNarrowLead = one.predicted && one.wanted && one.to !== one.taker;
  const summary = element(
    "summary",
    {},
    element("span", { class: `badge ${one.tone}` }, one.status),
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
      one.taker && element("small", {}, `${isNarrowLead ? "close to" : "→"} ${one.taker}`),
      one.errors > 0 && element("small", {}, counted(one.errors, "failed attempt")),
    ),
  );
  // Print opens only the cases that call for something.
  const isSound = ["pass", "predicted"].includes(one.tone);
  const row = element("details", { class: isSound ? "case sound" : "case", id: one.key }, summary);
  fillers.set(row, () => {
    showPrompt(one.prompt);
    row.append(caseFacts(one));
  });
  settle(row);
  return row;
}

/** @param {Case} one */
function firing({ from, predicted, share }) {
  if (!from) return "no result";
  return predicted ? share : `fired ${share}`;
}

/** @param {Case} one */
function caseFacts(one) {
  const [said = [], ruledOut = [], theirs = []] = one.words ?? [];
  const place = (/** @type {string | undefined} */ text) =>
    text && element("span", { class: "place" }, text);
  const unmeasured = `${counted(one.errors, "attempt")}, which no rate counts`;
  /** @type {[string, Child][]} */
  const facts = [
    [one.predicted ? "By its words" : "Result", prose(one.outcome)],
    ["Gave no result", one.errors > 0 && unmeasured],
    ["Should go to", one.route],
    ["Because", one.basis],
    ...wordFacts(one),
    ["Trial's steps", one.steps && stepList(one.steps)],
    ["Fix", one.help && element("b", {}, prose(one.help))],
    ["Skill", place(one.own?.file)],
    ["Description", description(one.own?.description, [said, ruledOut])],
    [`That of ${one.taker}`, description(one.other?.description, [[], [], theirs])],
    [`Case ${one.id}`, place(one.place)],
    ["Transcript", place(one.trace)],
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
 * @param {string | undefined} text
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
