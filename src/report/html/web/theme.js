// Light or dark: as the system has it, until the reader chooses the other.

export function offerTheme() {
  const toggle = document.getElementById("theme");
  if (!toggle) return;
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () => {
    const current = root.dataset.theme ?? (system.matches ? "dark" : "light");
    return current === "dark" ? "light" : "dark";
  };
  const relabel = () => {
    toggle.textContent = other();
    toggle.ariaLabel = `Switch to the ${other()} theme`;
  };
  toggle.addEventListener("click", () => {
    root.dataset.theme = other();
    relabel();
  });
  system.addEventListener("change", relabel);
  relabel();
  toggle.hidden = false;
}
