// Links within the page.

/** Marks the link of the section that is being read, and keeps it in view on a narrow screen. */
export function followReader() {
  const bar = document.querySelector("nav");
  if (!bar) return;
  const links = [...bar.querySelectorAll("a")];
  const mark = () => {
    const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.body.scrollHeight - 1;
    const line = isAtEnd ? innerHeight : innerHeight / 4;
    const started = links.filter((a) => (targetOf(a)?.getBoundingClientRect().top ?? 0) < line);
    const current = started.at(-1);
    if (!current || current.ariaCurrent) return;
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    bar.scrollLeft = current.offsetLeft - bar.offsetLeft - bar.clientWidth / 3;
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

/** A link to a folded group of findings unfolds it. */
export function openLinkedFindings() {
  for (const link of document.querySelectorAll("a")) {
    const target = targetOf(link);
    if (target instanceof HTMLDetailsElement) {
      link.addEventListener("click", () => target.setAttribute("open", ""));
    }
  }
}

/** @param {HTMLAnchorElement} link */
function targetOf(link) {
  return document.getElementById(link.hash.slice(1));
}
