"""CPU time of `skillcue routes --full`: beside starting Node, and at ten times the size.

Usage: python3 benchmarks/routes.py SKILLCUE FRAMEWORK

FRAMEWORK holds `skills`, `agents` and `hooks/scripts/lib/intent-routes.json`. It is only read.
"""

import argparse
import json
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from measure import measure

TABLE = Path("hooks/scripts/lib/intent-routes.json")
COPIES = 10
RUNS = 15
MOST_NODE_STARTS = 2
MOST_GROWTH = 30
LONG_WORD = re.compile(r"[A-Za-z]{6,}")
TEXT_FIELD = re.compile(r"^(\s*(?:description|triggers|keywords):)(.*)$", re.MULTILINE)
NAME_FIELD = re.compile(r"^name:\s*[\"']?([^\s\"']+).*$", re.MULTILINE)

Reword = Callable[[str, str], str]


def same_words(text: str, _tag: str) -> str:
    """Every copy competes for the same prompts: the most matches that there can be."""
    return text


def own_words(text: str, tag: str) -> str:
    """Each copy has its own long words, as if it covered other subjects: the most fixes."""
    return LONG_WORD.sub(lambda word: word[0][:3] + tag + word[0][3:], text)


def renamed(text: str, tag: str, reword: Reword) -> str:
    text = NAME_FIELD.sub(lambda name: f"name: {reword(name[1], tag)}-{tag}", text, count=1)
    return TEXT_FIELD.sub(lambda field: field[1] + reword(field[2], tag), text)


def enlarge(source: Path, target: Path, reword: Reword) -> None:
    """Write the framework and nine renamed copies of its skills, agents and routes."""
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    original: dict[str, str] = json.loads((source / TABLE).read_text())["routes"]
    routes = dict(original)
    for tag in (f"z{letter}" for letter in "bcdfghjkl"[: COPIES - 1]):
        for folder, pattern in (("skills", "SKILL.md"), ("agents", "*.md")):
            copy = target / folder / tag
            shutil.copytree(source / folder, copy, copy_function=shutil.copyfile)
            for file in copy.rglob(pattern):
                file.write_text(renamed(file.read_text(), tag, reword))
        for key, name in original.items():
            routes[f"{reword(key, tag)}/only{tag}"] = f"{reword(name, tag)}-{tag}"
    (target / TABLE).write_text(json.dumps({"routes": routes}, indent=2))


def describe(command: Sequence[str | Path]) -> str:
    report = json.loads(measure([*command, "--format", "json"]).stdout)
    sizes = len(report["skills"]), report["routes"], report["summary"]["total"]
    return "{} targets, {} routes, {} prompts, {} fixes".format(*sizes, len(report["proposals"]))


def median_cpu(commands: dict[str, Sequence[str | Path]]) -> dict[str, float]:
    """Take turns, so that a change in the machine's load falls on all commands alike."""
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, command in commands.items():
            cost = measure(command)
            if cost.exit_code not in (0, 1):
                sys.exit(f"{name} failed:\n{cost.stderr}")
            seconds[name].append(cost.cpu_seconds)
    return {name: statistics.median(runs) for name, runs in seconds.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("framework", type=Path)
    args = parser.parse_args()
    node = shutil.which("node") or sys.exit("this benchmark needs Node on PATH")

    with tempfile.TemporaryDirectory() as scratch:
        roots = {"as it is": Path(scratch, "plain")}
        shutil.copytree(args.framework, roots["as it is"], copy_function=shutil.copyfile)
        for name, reword in (("10x, same words", same_words), ("10x, own words", own_words)):
            roots[name] = Path(scratch, reword.__name__)
            enlarge(args.framework, roots[name], reword)
        commands: dict[str, Sequence[str | Path]] = {
            name: [args.skillcue.resolve(), "routes", "--full", "--root", root]
            for name, root in roots.items()
        }
        sizes = {name: describe(command) for name, command in commands.items()}
        cpu = median_cpu({"node": [node, "-e", ""], **commands})

    print(f"starting Node {measure([node, '-v']).stdout.strip()}: {cpu['node'] * 1000:.0f} ms")
    all_met = True
    for name, size in sizes.items():
        base, limit = (
            ("node", MOST_NODE_STARTS) if name == "as it is" else ("as it is", MOST_GROWTH)
        )
        ratio = cpu[name] / cpu[base]
        all_met &= ratio < limit
        figures = f"{cpu[name] * 1000:.0f} ms, {ratio:.1f} times '{base}' (limit {limit})"
        print(f"{name} ({size}): {figures}")
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
