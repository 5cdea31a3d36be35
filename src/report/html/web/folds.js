// Which items are open. The address names those that the reader opened or shut.

import { addressOf, allChosen, go, isNarrowed, isPrinting, watch } from "./address.js";

/**
 * For the items whose body is made when they first open.
 * @type {WeakMap<Element, () => void>}
 */
export const fillers = new WeakMap();

/** @param {HTMLDetailsElement} item */
function isOpenAtFirst(item) {
  // The reader who narrows the page wants to see what is left.
  return "open" in item.dataset || (isNarrowed() && item.matches(".group, .loss"));
}

/** @param {HTMLDetailsElement} item */
function shouldBeOpen(item) {
  if (isPrinting() && !item.matches(".sound")) return true;
  return isOpenAtFirst(item)
    ? !allChosen("shut").includes(item.id)
    : allChosen("open").includes(item.id);
}

/** @param {HTMLDetailsElement} item */
function fill(item) {
  if (!item.open) return;
  fillers.get(item)?.();
  fillers.delete(item);
}

/** @param {HTMLDetailsElement} item */
export function settle(item) {
  item.open = shouldBeOpen(item);
  fill(item);
}

export function keepFolds() {
  for (const [number, item] of document.querySelectorAll("details").entries()) {
    item.id ||= `item-${number}`;
    if (item.open) item.dataset.open = "";
  }
  watch(
    () => [allChosen("open"), allChosen("shut"), isNarrowed()],
    () => {
      for (const item of document.querySelectorAll("details")) settle(item);
    },
  );
  // `toggle` comes late, and does not bubble. It also tells of what the browser's own search opens.
  document.addEventListener("toggle", ({ target }) => record(target), true);
  document.addEventListener("click", (event) => {
    const item = event.target instanceof Element && event.target.closest("summary")?.parentElement;
    if (!(item instanceof HTMLDetailsElement)) return;
    event.preventDefault();
    item.open = !item.open;
    record(item);
  });
}

/** @param {EventTarget | null} item */
function record(item) {
  if (!(item instanceof HTMLDetailsElement) || item.open === shouldBeOpen(item)) return;
  const key = isOpenAtFirst(item) ? "shut" : "open";
  const others = allChosen(key).filter((id) => id !== item.id);
  const ids = item.open === isOpenAtFirst(item) ? others : [...others, item.id];
  go(addressOf(item.open ? item.id : (item.closest("section")?.id ?? ""), { [key]: ids }));
}
