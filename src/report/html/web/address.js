// All that the reader chose is kept in the address, as `#place?filter=value&open=id`, and the page
// is drawn from that alone. So reload, Back and a shared link need no code of their own.

/** Those that narrow the whole page. */
export const PAGE_FILTERS = ["skill", "q"];
/** Those that narrow only the cases. `from` and `to` name a cell of the matrix. */
export const CASE_FILTERS = ["status", "type", "runtime", "from", "to"];

/** @typedef {Record<string, string | string[]>} Changes An empty value removes its key. */

let address = parseAddress(location.hash);
let printing = false;
/** @type {(() => void)[]} */
const watchers = [];

/** @param {string} hash */
function parseAddress(hash) {
  const [, place = "", query = ""] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  // Unlike decodeURIComponent, this takes a link that was cut in the middle of an escape.
  const decoded = new URLSearchParams(`place=${place}`).get("place") ?? "";
  return { place: decoded, choices: new URLSearchParams(query) };
}

/** @param {string} key */
export function chosen(key) {
  return address.choices.get(key) ?? "";
}

/** @param {string} key */
export function allChosen(key) {
  return address.choices.getAll(key);
}

export function currentPlace() {
  return address.place;
}

/** On paper nothing can be unfolded, so all is. */
export function isPrinting() {
  return printing;
}

export function isNarrowed() {
  return chosen("skill") !== "" || searchTerms().length > 0;
}

export function searchTerms() {
  return chosen("q").toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * The present address with these changes.
 * @param {string} place
 * @param {Changes} changes
 */
export function addressOf(place, changes = {}) {
  const choices = new URLSearchParams(address.choices);
  for (const [key, values] of Object.entries(changes)) {
    choices.delete(key);
    for (const value of [values].flat().filter(Boolean)) choices.append(key, value);
  }
  const query = String(choices);
  return `#${encodeURIComponent(place)}${query && `?${query}`}`;
}

/**
 * Makes a step that Back undoes, unless it only amends the last one.
 * @param {string} hash
 */
export function go(hash, amend = false) {
  address = parseAddress(hash);
  try {
    history[amend || hash === location.hash ? "replaceState" : "pushState"]({}, "", hash);
  } catch {
    // A viewer's sandboxed frame has no address to change. The page works all the same.
  }
  redraw();
}

/**
 * Calls `draw` now, and whenever `inputs` gives something else. Watchers run in the order in which
 * they were added.
 * @param {() => unknown} inputs
 * @param {() => void} draw
 */
export function watch(inputs, draw) {
  let drawn = "";
  const watcher = () => {
    const now = JSON.stringify([inputs(), printing]);
    if (now === drawn) return;
    drawn = now;
    draw();
  };
  watchers.push(watcher);
  watcher();
}

function redraw() {
  for (const watcher of watchers) watcher();
}

/** Scrolls to the address's place, and moves the keyboard there. */
export function reveal() {
  const target = document.getElementById(address.place);
  if (!target) return;
  target.scrollIntoView();
  const handle = target.querySelector(":scope > summary") ?? target;
  if (handle === target) target.tabIndex = -1;
  if (handle instanceof HTMLElement) handle.focus({ preventScroll: true });
}

export function followAddress() {
  // The browser puts the reader back where they were in a step of ours, which has a state.
  const arrive = () => {
    if (history.state) return;
    go(location.hash || "#", true);
    reveal();
  };
  addEventListener("popstate", () => {
    address = parseAddress(location.hash);
    redraw();
    arrive();
  });
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.hash);
    reveal();
  });
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      printing = name === "beforeprint";
      redraw();
    });
  }
  if (location.hash) arrive();
}
