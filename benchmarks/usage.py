"""Times `skillcue usage` beside `rg -c`, on a history made from tests/fixtures/history.

Usage: usage.py SKILLCUE [--megabytes 2000] [--repeats 3]

Each copy of the samples gets ids of its own, so that no turn is dropped as a repeat. The one
compressed file is copied as it is, and only skillcue unpacks it. There are two layouts: the
samples' own small files, and sessions of a usual size, which each hold 25 copies of a sample.
"""

import argparse
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from measure import ROOT, Cost, measure

SAMPLES = ROOT / "tests/fixtures/history"
UUID = re.compile(rb"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
COPIES_IN_A_FILE = {"small files": 1, "usual files": 25}


def renumbered(uuid: bytes, number: int) -> bytes:
    return b"%08x" % number + uuid[8:]


def build_history(home: Path, megabytes: int, copies_in_a_file: int) -> int:
    """Return the number of prompts that it holds."""
    files = [file for file in SAMPLES.glob("*/**/*") if file.is_file()]
    copies = max(1, megabytes * 10**6 // sum(file.stat().st_size for file in files))
    sessions = {uuid for file in files for uuid in UUID.findall(bytes(file))}
    for file in files:
        # Every second piece is an id.
        pieces = [file.read_bytes()] if file.suffix == ".zst" else UUID.split(file.read_bytes())
        uuids = pieces[1::2]
        name = UUID.split(bytes(file.relative_to(SAMPLES)))
        for copy in range(copies):
            group = copy // copies_in_a_file
            pieces[1::2] = [renumbered(uuid, group if uuid in sessions else copy) for uuid in uuids]
            name[1::2] = [renumbered(uuid, group) for uuid in name[1::2]]
            target = home / b"".join(name).decode()
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("ab") as out:
                out.write(b"".join(pieces))
    rows = (SAMPLES / "expected.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return sum(min(copies, copies_in_a_file) if "compressed" in row else copies for row in rows)


def cheapest(command: list[str | Path], home: Path, repeats: int) -> Cost:
    env = {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / "claude"),
        "CODEX_HOME": str(home / "codex"),
    }
    costs = (measure(command, cwd=home, env=env) for _ in range(repeats))
    cost = min(costs, key=lambda cost: cost.cpu_seconds)
    if cost.exit_code != 0:
        raise SystemExit(f"{command[0]} exited with {cost.exit_code}: {cost.stderr}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    ripgrep = shutil.which("rg")
    if ripgrep is None:
        raise SystemExit("install ripgrep, which is the peer")
    peer: list[str | Path] = [ripgrep, "-c", "--no-ignore", "-F", "SKILL.md", "."]
    ours: list[str | Path] = [args.skillcue.resolve(), "usage", "--format", "json"]

    print(f"{args.megabytes:,} MB, {os.cpu_count()} cores\n")
    print("| Layout | Command | CPU s | Wall s | Peak MB | Times rg's CPU |")
    print("|---|---|---|---|---|---|")
    for layout, copies_in_a_file in COPIES_IN_A_FILE.items():
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch)
            prompts = build_history(home, args.megabytes, copies_in_a_file)
            costs = {
                "rg -c": cheapest(peer, home, args.repeats),
                "skillcue usage": cheapest(ours, home, args.repeats),
            }
        counted = json.loads(costs["skillcue usage"].stdout)["prompts"]
        if counted != prompts:
            raise SystemExit(f"skillcue counted {counted} prompts of {prompts}")
        for label, cost in costs.items():
            times = cost.cpu_seconds / costs["rg -c"].cpu_seconds
            figures = (
                f"{cost.cpu_seconds:.2f} | {cost.wall_seconds:.2f} | {cost.peak_megabytes:.0f}"
            )
            print(f"| {layout} | {label} | {figures} | {times:.1f} |", flush=True)


if __name__ == "__main__":
    main()
