#!/usr/bin/env python3
"""Compare the CPU time of two builds, taking turns on the inputs of the other benchmarks."""

import argparse
import json
import tempfile
from pathlib import Path

from measure import measure

from check import build_roster
from predict import predict, samples_of, write_roster

Arguments = list[str | Path]


def cpu_seconds(binary: Path, runs: list[Arguments], output: Path) -> float:
    costs = [measure([binary, *arguments, "--output", output]) for arguments in runs]
    if failed := next((cost for cost in costs if cost.exit_code not in (0, 1)), None):
        raise SystemExit(f"{binary} exited with {failed.exit_code}: {failed.stderr[-500:]}")
    return sum(cost.cpu_seconds for cost in costs)


def workloads(args: argparse.Namespace, scratch: Path) -> dict[str, list[Arguments]]:
    rosters = sorted(path for path in args.repositories.iterdir() if path.is_dir())
    samples = []
    for roster in rosters:
        results = json.loads(predict(args.old, roster, 1).stdout)["results"]
        samples += samples_of(args.old, roster, results)
    write_roster(scratch / "prompts", samples, 1_000, 20_000)
    build_roster(sorted(args.collections.rglob("SKILL.md")), 10_000, scratch / "skills")
    offline: Arguments = ["trigger", "--runtime", "offline", "--format", "json"]
    return {
        "offline, the real rosters": [[*offline, roster] for roster in rosters],
        "offline, 20,000 prompts": [[*offline, scratch / "prompts"]],
        "check, 10,000 skills": [["check", "--skip-tests", scratch / "skills"]],
        "routes --full, ten times": [["routes", "--full", "--root", args.framework]] * 10,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["old", "new", "repositories", "collections", "framework"]:
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "report"
        for title, runs in workloads(args, Path(scratch)).items():
            turns = [
                [cpu_seconds(binary, runs, output) for binary in (args.old, args.new)]
                for _ in range(args.repeats)
            ]
            # Other load only ever adds time.
            old, new = map(min, zip(*turns, strict=True))
            print(f"{title}: {old:.2f} s, then {new:.2f} s ({new / old - 1:+.0%})", flush=True)


if __name__ == "__main__":
    main()
