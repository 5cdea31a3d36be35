// The deciding words of a prediction, marked in its prompt.

import { element } from "./dom.js";

/** In the order of `Case.words`. A word that is in two lists is marked as the first. */
export const WORD_KINDS = [
  { mark: "for", label: "In the description" },
  { mark: "against", label: "Ruled out by it" },
  { mark: "theirs", label: "The other skill's" },
  { mark: "missing", label: "Only in the body" },
  { mark: "missing", label: "Not in the description" },
];

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/**
 * @param {string} prompt
 * @param {string[][]} lists
 * @returns {(string | HTMLElement)[]}
 */
export function markWords(prompt, lists) {
  const found = WORD_KINDS.flatMap((kind, index) =>
    (lists[index] ?? []).flatMap((word) =>
      occurrences(prompt, word).map((start) => ({ start, end: start + word.length, kind })),
    ),
  );
  found.sort((a, b) => a.start - b.start);
  const pieces = [];
  let done = 0;
  for (const { start, end, kind } of found) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    const mark = element("mark", { class: kind.mark, title: kind.label }, prompt.slice(from, end));
    pieces.push(prompt.slice(done, from), mark);
    done = end;
  }
  return [...pieces, prompt.slice(done)];
}

/**
 * Where `word` stands whole, in any case. One that never does, as in `camelCase`, is found once.
 * @param {string} text
 * @param {string} word
 */
function occurrences(text, word) {
  if (!word) return [];
  const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const starts = [...text.matchAll(pattern)].map((match) => match.index);
  const isEdge = (/** @type {number} */ at) =>
    [text.charAt(at - 1), text.charAt(at)].some(
      (side) => !WORD_CHARACTER.test(side) || UNSPACED.test(side),
    );
  const whole = starts.filter((at) => isEdge(at) && isEdge(at + word.length));
  return whole.length > 0 ? whole : starts.slice(0, 1);
}
