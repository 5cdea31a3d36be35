// The bar of sections.

import { addressOf, watch } from "./address.js";

/** Its links keep the reader's choices, and mark the section that is being read. */
export function keepBar() {
  const bar = document.querySelector("nav");
  const header = bar?.parentElement;
  if (!bar || !header) return;
  const links = [...bar.querySelectorAll("a")].flatMap((link) => {
    const section = document.getElementById(link.hash.slice(1));
    return section ? [{ link, section }] : [];
  });
  const mark = () => {
    const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.body.scrollHeight - 1;
    const line = isAtEnd ? innerHeight : header.offsetHeight + innerHeight / 6;
    const started = links.filter(
      ({ section }) => !section.hidden && section.getBoundingClientRect().top < line,
    );
    const current = started.at(scrollY > 0 ? -1 : 0)?.link;
    if (!current || current.ariaCurrent) return;
    for (const { link } of links) link.ariaCurrent = link === current ? "location" : null;
    bar.scrollLeft = current.offsetLeft - bar.offsetLeft - bar.clientWidth / 3;
  };
  watch(
    () => addressOf(""),
    () => {
      for (const { link, section } of links) {
        link.href = addressOf(section.id);
        link.hidden = section.hidden;
      }
      requestAnimationFrame(mark);
    },
  );
  addEventListener("scroll", mark, { passive: true });
}
