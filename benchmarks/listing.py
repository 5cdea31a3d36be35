"""How often `skillcue listing` agrees with the listing that each real agent sends.

Usage: python3 benchmarks/listing.py SKILLCUE ROSTER...

Each ROSTER is a folder of skills, and is only read. Run scripts/install-agents first.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import TOOLS, measure

CURRENT = TOOLS / "current-agents/node_modules/.bin"
FIRST = TOOLS / "agents/node_modules/.bin"
# Where the newest pinned version of each agent is.
AGENTS = {
    "claude": CURRENT,
    "codex": CURRENT,
    "gemini": FIRST,
    "opencode": FIRST,
    "pi": CURRENT,
    "copilot": CURRENT,
}


def compare(skillcue: Path, roster: Path, agent: str) -> Counter[str]:
    """Count the skills that the agent was given, and those on which the account was wrong."""
    command: list[str | Path] = [skillcue, "listing", roster, "--agent", agent, "--format", "json"]
    command += ["--capture", "--agent-bin", AGENTS[agent] / agent]
    with tempfile.TemporaryDirectory() as home:
        # pi needs the Node.js that is installed beside it.
        run = measure(command, env={"HOME": home, "PATH": f"{CURRENT}:/usr/bin:/bin"})
    if run.exit_code != 0:
        sys.exit(f"{agent} on {roster}: {run.stderr}")
    listing = json.loads(run.stdout)
    names = [difference["name"] for difference in listing["capture"]["differences"]]
    return Counter(
        skills=len(listing["skills"]),
        not_whole=sum(skill["state"] != "whole" for skill in listing["skills"]),
        differences=len(names),
        # Only skills that share a name have a prefix in their id.
        among_namesakes=sum(":" in name for name in names),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcue", type=Path)
    parser.add_argument("rosters", type=Path, nargs="+")
    args = parser.parse_args()
    print("agent     skills  not whole  differences  among namesakes")
    for agent in AGENTS:
        total: Counter[str] = Counter()
        for roster in args.rosters:
            total += compare(args.skillcue.resolve(), roster, agent)
        print(
            f"{agent:<8}  {total['skills']:>6}  {total['not_whole']:>9}"
            f"  {total['differences']:>11}  {total['among_namesakes']:>15}"
        )


if __name__ == "__main__":
    main()
