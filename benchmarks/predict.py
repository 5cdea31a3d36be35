#!/usr/bin/env python3
"""Measure the offline predictor: real rosters, growth with prompts, and a very large roster.

REPOSITORIES has one skill repository with trigger suites in each subfolder. The large rosters are
made of its descriptions and prompts, repeated under distinct names. The peer is one start of the
pinned Claude Code, up to its first request to a stub model.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import TOOLS, Cost, measure

REPEATS = 3
CLAUDE = TOOLS / "agents/node_modules/.bin/claude"


@dataclass(frozen=True)
class Sample:
    """A real skill and its labelled prompts."""

    name: str
    description: str
    cases: list[tuple[str, bool]]


def run(command: list[str | Path]) -> Cost:
    cost = measure(command)
    if cost.exit_code != 0:
        sys.exit(f"{command[1]} {command[2]} exited {cost.exit_code}: {cost.stderr[-500:]}")
    return cost


def predict(binary: Path, roster: Path, repeats: int = REPEATS) -> Cost:
    """The cheapest of a few runs, as other load only ever adds time."""
    command: list[str | Path] = [binary, "trigger", roster, "--runtime", "offline", "-f", "json"]
    return min((run(command) for _ in range(repeats)), key=lambda cost: cost.cpu_seconds)


def claude_start(binary: Path, scratch: Path) -> Cost:
    write_roster(scratch, [Sample("pdf", "Merge PDF files.", [("merge these", True)])], 1, 1)
    capture: list[str | Path] = ["--agent", "claude", "--capture", "--agent-bin", CLAUDE]
    costs = (run([binary, "listing", scratch, *capture]) for _ in range(REPEATS))
    return min(costs, key=lambda cost: cost.cpu_seconds)


def samples_of(binary: Path, roster: Path, results: list[dict[str, Any]]) -> list[Sample]:
    listing = run([binary, "listing", roster, "--agent", "gemini", "-f", "json"])
    samples = {
        skill["name"]: Sample(skill["name"].split(":")[-1], skill["description"], [])
        for skill in json.loads(listing.stdout)["skills"]
    }
    for result in results:
        samples[result["skill"]].cases.append((result["prompt"], result["expected_trigger"]))
    return list(samples.values())


def write_roster(folder: Path, samples: list[Sample], skills: int, prompts: int) -> None:
    """A skill that has no prompts of its own borrows another's."""
    labelled = [sample for sample in samples if sample.cases]
    for number in range(skills):
        sample = samples[number % len(samples)]
        cases = sample.cases or labelled[number % len(labelled)].cases
        name = f"{sample.name}-{number}"
        evals = folder / name / "evals"
        evals.mkdir(parents=True)
        description = json.dumps(sample.description, ensure_ascii=False)
        skill = f"---\nname: {name}\ndescription: {description}\n---\n\n{sample.description}\n"
        (evals.parent / "SKILL.md").write_text(skill, encoding="utf-8")
        suite = []
        for at in range(prompts // skills):
            prompt, label = cases[at % len(cases)]
            suite.append({"query": f"{prompt} (case {number}.{at})", "should_trigger": label})
        (evals / "triggers.json").write_text(json.dumps(suite), encoding="utf-8")


def report(title: str, cost: Cost) -> None:
    print(f"{title}: {cost.cpu_seconds:.2f} CPU s, {cost.peak_megabytes:.0f} MB", flush=True)


def generated(binary: Path, samples: list[Sample], skills: int, prompts: int, repeats: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        write_roster(Path(scratch), samples, skills, prompts)
        cost = predict(binary, Path(scratch), repeats)
    report(f"{skills:,} skills, {prompts:,} prompts", cost)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("repositories", type=Path)
    args = parser.parse_args()
    binary = args.binary.resolve()

    rosters = sorted(path for path in args.repositories.iterdir() if path.is_dir())
    seconds, prompts, samples = 0.0, 0, []
    for roster in rosters:
        cost = predict(binary, roster)
        results = json.loads(cost.stdout)["results"]
        seconds += cost.cpu_seconds
        prompts += len(results)
        samples += samples_of(binary, roster, results)
    print(f"{len(rosters)} real rosters, {prompts:,} prompts: {seconds:.2f} CPU s", flush=True)
    if CLAUDE.exists():
        with tempfile.TemporaryDirectory() as scratch:
            report("one start of Claude Code", claude_start(binary, Path(scratch)))
    else:
        print(f"one start of Claude Code: not measured, as {CLAUDE} is missing")

    few = generated(binary, samples, 1_000, 2_000, REPEATS)
    many = generated(binary, samples, 1_000, 20_000, REPEATS)
    print(f"ten times the prompts: {many.cpu_seconds / few.cpu_seconds:.1f} times the time")
    large = generated(binary, samples, 10_000, 20_000, 1)
    print(f"look-alike pairs among them: {len(json.loads(large.stdout)['look_alikes']):,}")


if __name__ == "__main__":
    main()
