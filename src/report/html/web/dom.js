// Building elements. Text only ever becomes text nodes, so no user's text can turn into markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  for (const child of children) {
    if (child) node.append(child);
  }
  return node;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * A menu, which hides when there is nothing to choose. `show` takes a value that it lacks too, as
 * an old link may have.
 * @param {string} label
 * @param {string} every The text for choosing none of the values, if that is allowed.
 * @param {string[]} values
 * @param {(value: string) => void} onChange
 */
export function dropdown(label, every, values, onChange) {
  const node = element("select", { "aria-label": label }, every && new Option(every, ""));
  for (const value of values) node.append(new Option(value, value));
  node.addEventListener("change", () => onChange(node.value));
  node.hidden = values.length < 2;
  const show = (/** @type {string} */ value) => {
    node.value = value;
    if (node.value !== value) node.append(new Option(value, value, false, true));
  };
  return { node, show };
}

const FIGURES = new Intl.NumberFormat("en");

/** @param {number} number */
export function figure(number) {
  return FIGURES.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A message of ours, whose `quoted` parts become code.
 * @param {string} message
 */
export function prose(message) {
  const parts = message.split("`");
  const nodes = parts.map((part, at) => (at % 2 === 1 ? element("code", {}, part) : part));
  return element("span", {}, ...(parts.length % 2 === 1 ? nodes : [message]));
}
