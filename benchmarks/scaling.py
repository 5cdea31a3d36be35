"""How the cost of a command grows with its input, on inputs that invite the worst of it.

Usage: python3 benchmarks/scaling.py SKILLCUE [--only NAME ...] [--repeats 3] [--keep FOLDER]

Each input is made up from a seed, at one size and at four times that size. The larger may cost at
most six times the CPU. A few more have one size, and a limit in seconds. The exit code is 1 if any
target is missed. No model is called: `--dry-run` only asks tests/fake_agent for its version.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from measure import ROOT, Cost, measure

MOST_GROWTH = 6
MIB = 1 << 20
DRY_RUN = ("trigger", "--dry-run", "--agent-bin", str(ROOT / "tests/fake_agent"))
CHECK = ("check", "--skip-tests")
TABLE = "hooks/scripts/lib/intent-routes.json"


class Words:
    """Made-up words, of which a few are common and most are rare, as in real text."""

    def __init__(self) -> None:
        self.random = random.Random(7)
        syllables = [start + end for start in "bdfgklmnprstvz" for end in "aeiou"]
        made = ("".join(self.random.choices(syllables, k=3)) + "n" for _ in range(30_000))
        self.all = list(dict.fromkeys(made))
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.all) + 1)))

    def sentence(self, length: int) -> str:
        return " ".join(self.random.choices(self.all, cum_weights=self.weights, k=length))

    def subject(self, number: int) -> str:
        """A word that belongs to one skill."""
        return self.all[-1 - number]


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def skill(root: Path, name: str, description: str, fields: str = "", body: str = "") -> None:
    head = f"---\nname: {name}\ndescription: {description}\n{fields}---\n"
    write(root / "skills" / name / "SKILL.md", f"{head}\nFollow the steps.\n{body}")


def roster(root: Path, size: int, words: Words) -> list[str]:
    names = [f"{words.subject(number)}-helper" for number in range(size)]
    for number, name in enumerate(names):
        subject = words.subject(number)
        skill(root, name, f"Handles {subject} {words.sentence(6)}. Use when {words.sentence(8)}.")
    return names


def pooled_suite(root: Path, size: int) -> None:
    """Five prompts a skill in one file, of which one is for no skill."""
    words = Words()
    cases = [
        {"prompt": words.sentence(10), "expected_skill": name if turn else None}
        for name in roster(root, size, words)
        for turn in range(5)
    ]
    write(root / "evals/triggers.json", json.dumps({"cases": cases}, indent=1))


def one_skills_prompts(root: Path, size: int) -> None:
    words = Words()
    name = roster(root, 1, words)[0]
    cases = [{"query": words.sentence(10), "should_trigger": n % 2 == 0} for n in range(size)]
    write(root / "skills" / name / "evals/triggers.json", json.dumps(cases, indent=1))


def near_identical_skills(root: Path, size: int) -> None:
    words = Words()
    shared = f"Handles {words.sentence(10)}. Use when the user asks for {words.sentence(8)}"
    for number in range(size):
        skill(root, f"helper-{number}", f"{shared} {words.subject(number)}.")


def route_for_each_skill(root: Path, size: int) -> None:
    words = Words()
    names = enumerate(roster(root, size, words))
    routes = {f"{words.subject(n)}/{words.subject(n + size)}-task{n}": name for n, name in names}
    write(root / TABLE, json.dumps({"routes": routes}, indent=1))


def unquoted_values(root: Path, size: int) -> None:
    fields = "".join(f"k{number}: a: b\n" for number in range(size))
    skill(root, "notes", "Keeps notes. Use when asked to.", fields)


def training_files(root: Path, _size: int) -> None:
    words = Words()
    skill(root, "notes", "Keeps notes. Use when asked to.")
    write(root / "skills/notes/evals/triggers.yaml", "should_trigger: [keep a note]\n")
    records = [
        json.dumps(
            {"prompt": f"which skill should {words.sentence(30)}", "completion": words.sentence(40)}
        )
        for _ in range(1000)
    ]
    records *= 55_000_000 // len("\n".join(records))
    for name in ("data/train.jsonl", "data/valid.jsonl", "evals/sft.jsonl"):
        write(root / name, "\n".join(records) + "\n")
    write(root / "data/all.json", "[" + ",".join(records) + "]")


def filled(line: Callable[[int], str]) -> str:
    """As many lines as a SKILL.md has room for."""
    text = "".join(line(number) for number in range(MIB // 2))[: 2 * MIB - 200]
    return text[: text.rindex("\n") + 1]


def many_links(root: Path, _size: int) -> None:
    body = filled(lambda number: f"See [it](references/page-{number}.md).\n")
    skill(root, "notes", "Keeps notes. Use when asked to.", body=body)


def many_globs(root: Path, _size: int) -> None:
    body = filled(lambda number: f"See [it](references/*-{number}.md), and FORMS.md.\n")
    skill(root, "notes", "Keeps notes. Use when asked to.", body=body)
    for name in ["forms.md", *(f"references/{number}.md" for number in range(200))]:
        write(root / "skills/notes" / name, "Text.\n")


def repeated_keys(root: Path, _size: int) -> None:
    skill(root, "notes", "Keeps notes. Use when asked to.", filled(lambda _: "license: MIT\n"))


@dataclass(frozen=True)
class Input:
    title: str
    make: Callable[[Path, int], None]
    command: Sequence[str]
    size: int = 0
    most_seconds: float | None = None
    """Where this is set, there is one size only."""


INPUTS = [
    Input("skills with a pooled suite", pooled_suite, DRY_RUN, 40),
    Input("skills with a pooled suite", pooled_suite, DRY_RUN, 300),
    Input("prompts for one skill", one_skills_prompts, DRY_RUN, 600),
    Input("near-identical skills", near_identical_skills, ("test",), 2000),
    Input("skills with a route each", route_for_each_skill, ("routes", "--full"), 1000),
    Input("lines like `k1: a: b`", unquoted_values, ("check", "--diff"), 50),
    Input("lines like `k1: a: b`", unquoted_values, ("check", "--diff"), 1000),
    Input("four 55 MB training files", training_files, DRY_RUN, most_seconds=0.5),
    Input("a 2 MiB SKILL.md of links", many_links, CHECK, most_seconds=1),
    Input("a 2 MiB SKILL.md of links with wildcards", many_globs, CHECK, most_seconds=1),
    Input("a 2 MiB SKILL.md of one repeated key", repeated_keys, CHECK, most_seconds=1),
]


def cheapest(program: Path, case: Input, size: int, folder: Path, repeats: int) -> Cost:
    """The run with the least CPU time, since other work on the machine only ever adds to it."""
    root = folder / f"{case.make.__name__}-{size}"
    if not root.exists():
        (root / ".git").mkdir(parents=True)
        # In a child, as the peak memory of a program counts that of the process which starts it.
        if (child := os.fork()) == 0:
            case.make(root, size)
            os._exit(0)
        os.waitpid(child, 0)
    env = {"PATH": os.defpath, "HOME": str(folder), "ANTHROPIC_API_KEY": "dummy"}
    costs = (measure([program, *case.command], cwd=root, env=env) for _ in range(repeats))
    cost = min(costs, key=lambda cost: cost.cpu_seconds)
    if cost.exit_code not in (0, 1):
        raise SystemExit(f"{case.title}: exited with {cost.exit_code}: {cost.stderr}")
    return cost


def row(program: Path, case: Input, folder: Path, repeats: int) -> bool:
    """Print the case's row, and return whether it meets its target."""
    sizes = [case.size] if case.most_seconds else [case.size, 4 * case.size]
    costs = [cheapest(program, case, size, folder, repeats) for size in sizes]
    growth = costs[-1].cpu_seconds / costs[0].cpu_seconds
    if case.most_seconds:
        is_met = costs[0].cpu_seconds < case.most_seconds
        title, result, target = case.title, "", f"under {case.most_seconds} s"
    else:
        is_met = growth < MOST_GROWTH
        title = f"{sizes[0]:,} → {sizes[1]:,} {case.title}"
        result, target = f"{growth:.1f}", f"under {MOST_GROWTH}"
    cells = [
        title,
        f"`{' '.join(case.command[:2])}`",
        " → ".join(f"{cost.cpu_seconds:.3f}" for cost in costs),
        result,
        " → ".join(f"{cost.peak_megabytes:.0f}" for cost in costs),
        target if is_met else f"{target}, which is missed",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return is_met


def main() -> int:
    names = sorted({case.make.__name__ for case in INPUTS})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="keep the inputs in this folder, to profile on")
    args = parser.parse_args()
    print("| Input | Command | CPU s | Growth | Peak MB | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        chosen = [case for case in INPUTS if case.make.__name__ in args.only]
        met = [row(args.skillcue.resolve(), case, folder, args.repeats) for case in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
