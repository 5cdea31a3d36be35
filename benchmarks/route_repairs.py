"""What `skillcue routes --fix` mends and what it disturbs, on prompts that it has never seen.

Usage: python3 benchmarks/route_repairs.py SKILLCUE FRAMEWORK [--show]

FRAMEWORK holds `skills`, `agents` and `hooks/scripts/lib/intent-routes.json`. It is only read.
Prompts are routed by the formula below, so that skillcue is not its own judge.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from measure import measure

from routes import TABLE

PROMPTS = Path(__file__).with_name("route_prompts.txt")
THRESHOLD = 6
PASSING = ("PASS", "WEAK")

Routes = dict[str, str]


def score(key: str, prompt: str) -> int:
    """The `mtest` formula, for text in which JavaScript and Python count alike."""
    text, total = prompt.lower(), 0
    for term in key.lower().replace("-", " ").split("/"):
        if set(term.split()) & set(text.split()):
            total += 3 + 2 * len(term)
        elif term in text:
            total += 3 + len(term)
    return total


def destination(routes: Routes, prompt: str) -> str | None:
    key = max(routes, key=lambda key: score(key, prompt))
    return routes[key] if score(key, prompt) >= THRESHOLD else None


class Repair:
    """A table before and after the fix."""

    def __init__(self, before: Routes, after: Routes, *, show: bool) -> None:
        self.before, self.after, self.show = before, after, show

    def both(self, prompt: str) -> tuple[str | None, str | None]:
        return destination(self.before, prompt), destination(self.after, prompt)

    def tell(self, label: str, prompts: list[str]) -> None:
        print(f"  {label}: {len(prompts)}")
        for prompt in prompts if self.show else []:
            print("    {!r}: {} -> {}".format(prompt, *self.both(prompt)))

    def labelled(self, title: str, cases: Iterable[tuple[str, str]]) -> None:
        rows = [(skill, prompt, *self.both(prompt)) for skill, prompt in cases]
        before = sum(old == skill for skill, _, old, _ in rows)
        after = sum(new == skill for skill, _, _, new in rows)
        print(f"{title} ({len(rows)}): {before} reach their skill before, {after} after")
        self.tell("lost", [prompt for skill, prompt, old, new in rows if old == skill != new])

    def everyday(self, prompts: list[str]) -> None:
        rows = [(prompt, *self.both(prompt)) for prompt in prompts]
        before, after = (sum(row[column] is not None for row in rows) for column in (1, 2))
        print(f"everyday prompts ({len(rows)}): a route takes {before} before, {after} after")
        self.tell("newly caught", [prompt for prompt, old, new in rows if new and not old])
        self.tell("moved", [prompt for prompt, old, new in rows if old and new and old != new])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("framework", type=Path)
    parser.add_argument("--show", action="store_true", help="list each prompt that was harmed")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "framework")
        shutil.copytree(args.framework, root, copy_function=shutil.copyfile)
        (root / TABLE).parent.chmod(0o755)
        command = [args.skillcue.resolve(), "routes", "--root", root, "--format", "json"]
        old = json.loads(measure([*command, "--full"]).stdout)
        new = json.loads(measure([*command, "--fix", "--yes"]).stdout)
        tables = [json.loads((at / TABLE).read_text())["routes"] for at in (args.framework, root)]

    protected = {skill["name"] for skill in old["skills"] if skill["protected"]}
    pairs = zip(old["results"], new["results"], strict=True)
    verdicts = [(a["verdict"], b["verdict"]) for a, b in pairs if a["skill"] not in protected]
    before, after = (sum(pair[side] in PASSING for pair in verdicts) for side in (0, 1))
    print(f"prompts of unprotected skills ({len(verdicts)}): {before} pass before, {after} after")
    misroutes = [b in PASSING for a, b in verdicts if a == "MISROUTE"]
    print(f"  misroutes mended: {sum(misroutes)} of {len(misroutes)}")
    unrouted = sum(finding["kind"] == "no-route" for finding in old["findings"])
    started = sum(proposal["old_key"] is None for proposal in new["proposals"])
    print(f"  routes proposed: {started} for {unrouted} targets that have none")

    repair = Repair(tables[0], tables[1], show=args.show)
    keywords = [(skill, part) for key, skill in tables[0].items() for part in key.split("/")]
    repair.labelled("the table's keywords", ((s, k.replace("-", " ")) for s, k in keywords))
    lines = [line for line in PROMPTS.read_text().splitlines() if line and line[0] != "#"]
    cases = [line.partition("\t")[::2] for line in lines if "\t" in line]
    repair.labelled("labelled prompts", cases)
    repair.everyday([line for line in lines if "\t" not in line])


if __name__ == "__main__":
    main()
