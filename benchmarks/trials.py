"""2,000 trials of a fake agent at -j 32, a tenth of them faulty, with a `kill -9` half way.

python3 benchmarks/trials.py target/release/skillcue      (Linux only)
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT

SKILLS, TRIALS, CONCURRENCY = 20, 2000, 32
FAULTS = ("hang", "crash", "rubbish")


@dataclass(frozen=True)
class OwnCost:
    """Of skillcue alone, without the agents that it started."""

    cpu_seconds: float
    peak_megabytes: float


def write_roster(folder: Path) -> None:
    for index in range(SKILLS):
        name = f"skill-{index}"
        cases = []
        for number in range(index, TRIALS, SKILLS):
            fault = f" first:{FAULTS[number % 3]}" if number // SKILLS % 10 == 3 else ""
            fires = number // SKILLS % 2 == 0
            prompt = f"case-{number}{fault}" + (f" load:{name}" if fires else "")
            cases.append({"query": prompt, "should_trigger": fires})
        (folder / name / "evals").mkdir(parents=True)
        (folder / name / "evals/trigger-evals.json").write_text(json.dumps(cases))
        description = f"Does job number {index}. " * 12
        (folder / name / "SKILL.md").write_text(
            f"---\nname: {name}\ndescription: {description}\n---\n\nSteps.\n"
        )


def lines(file: Path) -> list[str]:
    return file.read_text().splitlines() if file.exists() else []


def run(binary: Path, scratch: Path, kill_after: int | None) -> OwnCost:
    flags = ["-j", str(CONCURRENCY), "--timeout", "5", "--yes", "-o", "report.json"]
    flags += ["--state-dir", "state", "--no-preflight"]
    child = subprocess.Popen(
        [binary, "trigger", "skills", "--agent-bin", ROOT / "tests/fake_agent", *flags],
        cwd=scratch,
        env={"PATH": "/usr/bin:/bin", "FAKE_DIR": str(scratch), "TMPDIR": str(scratch / "tmp")},
        stderr=subprocess.DEVNULL,
    )
    peak = 0.0
    # Not reaping it keeps its own times in /proc, apart from its children's.
    while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        for line in lines(Path(f"/proc/{child.pid}/status")):
            if line.startswith("VmHWM"):
                peak = max(peak, int(line.split()[1]) / 1024)
        if kill_after and len(lines(scratch / "started")) >= kill_after:
            os.kill(child.pid, signal.SIGKILL)
        time.sleep(0.05)
    ticks = Path(f"/proc/{child.pid}/stat").read_text().rsplit(")")[-1].split()[11:13]
    child.wait()
    return OwnCost(sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak)


def agents_alive(scratch: Path) -> list[int]:
    """The processes that were started with this run's own variable."""
    alive = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if f"FAKE_DIR={scratch}\0".encode() in environment.read_bytes():
                alive.append(int(environment.parent.name))
    return alive


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "tmp").mkdir()
        write_roster(scratch / "skills")

        killed = run(binary, scratch, kill_after=TRIALS // 2)
        # Nothing can clean up after `kill -9`, so the agents that were hanging are ended here.
        for pid in agents_alive(scratch):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        abandoned = set((scratch / "tmp").iterdir())
        before = Counter(lines(scratch / "started"))
        stored = len(list(scratch.glob("state/trials/*/*.json")))

        resumed = run(binary, scratch, kill_after=None)
        survivors = len(agents_alive(scratch))
        folders = len(set((scratch / "tmp").iterdir()) - abandoned)
        starts = Counter(lines(scratch / "started"))
        report = json.loads((scratch / "report.json").read_text())

    reused = {result["prompt"] for result in report["results"] if result["trials_cached"]}
    paid_twice = sum(starts[prompt] > before[prompt] for prompt in reused)
    sound = {prompt for prompt, runs in before.items() if runs > ("first:" in prompt)}
    cpu = (killed.cpu_seconds + resumed.cpu_seconds) / starts.total()
    print(f"{report['tests_passed']} of {TRIALS} cases passed, in {starts.total()} starts")
    print(f"stored at the kill {stored}, reused {len(reused)}, paid for twice {paid_twice}")
    print(f"still running at the kill, so run again: {len(sound - reused)} (at most {CONCURRENCY})")
    print(f"after the normal exit: {survivors} children, {folders} temporary folders")
    print(f"own memory {max(killed.peak_megabytes, resumed.peak_megabytes):.0f} MB (target: 100)")
    print(f"own CPU {cpu * 1000:.1f} ms a trial (target: 10)")


if __name__ == "__main__":
    main()
