"""The speed of the workflow harness: in process, and when it drives a child. Linux only.

Usage: flow.py SKILLCUE
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from measure import ROOT, measure

# Asks for step `ask` until an answer says stop. It is a shell script, so that it starts quickly.
SKILL = """#!/bin/sh
case "$5" in
  *stop*) echo '{"kind":"done","done":true,"finalOutput":{}}' ;;
  *) echo '{"kind":"prompt","step":"ask","prompt":"<prompt>More?</prompt>","schema":null}' ;;
esac
"""


def in_process() -> float:
    """Steps for each second of CPU time, on the interview example."""
    # With the trainer's features, so that the two share one build of the library.
    build = ["cargo", "build", "--release", "--features", "internals", "--example", "flow_steps"]
    build += ["--message-format", "json"]
    built = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    messages = [json.loads(line) for line in built.stdout.splitlines()]
    [program] = [message["executable"] for message in messages if message.get("executable")]
    cost = measure([program])
    if cost.exit_code != 0:
        raise SystemExit(cost.stderr)
    return int(cost.stdout) / cost.cpu_seconds


def write_skill(folder: Path, cases: int, steps: int) -> None:
    (folder / "SKILL.md").write_text("---\nname: loop\ndescription: Asks for more.\n---\n")
    (folder / "scripts").mkdir()
    (folder / "scripts/run").write_text(SKILL)
    (folder / "scripts/run").chmod(0o755)
    replies = [{"note": f"answer {number}"} for number in range(1, steps)] + [{"note": "stop"}]
    case = {"model": {"ask": {"replies": replies}}, "expect": {"path": ["ask"] * steps}}
    (folder / "tests").mkdir()
    named = [{"name": f"case {number}", **case} for number in range(cases)]
    (folder / "tests/flows.yaml").write_text(json.dumps({"cases": named}))


def driving_a_child(binary: Path, cases: int, steps: int) -> float:
    """Milliseconds of skillcue's own CPU time for each step, without its children's."""
    with tempfile.TemporaryDirectory() as folder:
        write_skill(Path(folder), cases, steps)
        child = subprocess.Popen([binary, "flow", folder], stdout=subprocess.DEVNULL)
        # Until it is reaped, /proc keeps its own times apart from those of its children.
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
        if child.wait() != 0:
            raise SystemExit("the benchmark's cases did not pass")
    user, system = int(fields[11]), int(fields[12])
    return 1000 * (user + system) / os.sysconf("SC_CLK_TCK") / (cases * steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    print(f"in process: {in_process():,.0f} steps a second")
    for cases, steps in [(200, 10), (4, 500)]:
        cost = driving_a_child(binary, cases, steps)
        print(f"driving a child, {cases} cases of {steps} steps: {cost:.2f} ms of CPU a step")


if __name__ == "__main__":
    main()
