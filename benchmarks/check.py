"""Times `skillcue check --skip-tests` beside agnix, on rosters made of real skills.

Usage: check.py SKILLCUE SKILLS_FOLDER [--sizes 1000 10000] [--repeats 3]

The SKILL.md files under SKILLS_FOLDER are copied in turn until a roster is full. Each copy gets a
name of its own, and a word of its own in the description, so that no work can be shared.
"""

import argparse
import os
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path

from measure import Cost, install_peer, measure

AGNIX = "agnix==0.59.3"
NAME = re.compile(r"^name:.*$", re.MULTILINE)
DESCRIPTION_START = re.compile(r"""^description:\s*([>|][-+]?\s+|["'])?""", re.MULTILINE)


def build_roster(sources: list[Path], size: int, root: Path) -> None:
    for number, source in enumerate(islice(cycle(sources), size)):
        name = f"{source.parent.name.lower()[:50]}-{number}"
        text = NAME.sub(f"name: {name}", source.read_text(encoding="utf-8"), count=1)
        text = DESCRIPTION_START.sub(rf"\g<0>Copy{number} ", text, count=1)
        folder = root / "skills" / name
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(text, encoding="utf-8")


def cheapest(command: list[str | Path], root: Path, repeats: int) -> Cost:
    """The run with the least CPU time, since other work on the machine only ever adds to it."""
    env = {"PATH": os.defpath, "HOME": str(root), "DO_NOT_TRACK": "1", "AGNIX_TELEMETRY": "0"}
    costs = (measure(command, cwd=root, env=env) for _ in range(repeats))
    cost = min(costs, key=lambda cost: cost.cpu_seconds)
    if cost.exit_code not in (0, 1):
        raise SystemExit(f"{command[0]} exited with {cost.exit_code}: {cost.stderr}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("skills", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    sources = sorted(args.skills.rglob("SKILL.md"))
    if not sources:
        raise SystemExit(f"there is no SKILL.md under {args.skills}")
    ours: list[str | Path] = [args.skillcue.resolve(), "check", "--skip-tests"]
    agnix = install_peer("agnix", AGNIX) / "agnix"

    print(f"{len(sources)} real skills, {os.cpu_count()} cores\n")
    print("| Skills | Command | CPU s | Wall s | Peak MB | Share of agnix's CPU |")
    print("|---|---|---|---|---|---|")
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            build_roster(sources, size, root)
            # A child's peak memory starts at this process's, so reports go to a file unread.
            to_json: list[str | Path] = [*ours, "--output", root / "report.json"]
            costs = {
                "agnix": cheapest([agnix, "--max-files", "0", "."], root, args.repeats),
                "skillcue check": cheapest(ours, root, args.repeats),
                "skillcue check, JSON": cheapest(to_json, root, args.repeats),
            }
            if f"Checked {size} skills" not in costs["skillcue check"].stdout:
                raise SystemExit(f"skillcue did not check all {size} skills")
        for label, cost in costs.items():
            share = cost.cpu_seconds / costs["agnix"].cpu_seconds
            figures = (
                f"{cost.cpu_seconds:.2f} | {cost.wall_seconds:.2f} | {cost.peak_megabytes:.0f}"
            )
            print(f"| {size:,} | {label} | {figures} | {share:.0%} |", flush=True)


if __name__ == "__main__":
    main()
