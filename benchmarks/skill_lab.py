"""`skillcue trigger` beside `sklab trigger`, on the same Claude Code and scripted model.

python3 benchmarks/skill_lab.py target/release/skillcue
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, TOOLS, install_peer, measure

CLAUDE = TOOLS / "agents/node_modules/.bin/claude"
POSITIVES, NEGATIVES = 9, 4
LOOK_AROUND = [{"tool": "Glob", "input": {"pattern": f"*.{kind}"}} for kind in ("a", "b", "c")]
# Left to run, every case takes four replies: three tool calls and a last word.
SCRIPT = [
    {"when": "invoice", "delay": 2, "steps": [{"skill": "pdf"}, *LOOK_AROUND[:2]]},
    {"delay": 2, "steps": LOOK_AROUND},
]


@dataclass(frozen=True)
class Figures:
    seconds: float
    requests: int
    bytes_sent: int


def write_skill(folder: Path) -> None:
    cases = [
        {"id": f"p{n}", "type": "implicit", "prompt": f"read invoice {n}", "expected": "trigger"}
        for n in range(POSITIVES)
    ] + [
        {"id": f"n{n}", "type": "negative", "prompt": f"tell joke {n}", "expected": "no_trigger"}
        for n in range(NEGATIVES)
    ]
    (folder / ".sklab/tests").mkdir(parents=True)
    suite = json.dumps({"skill": "pdf", "test_cases": cases})
    (folder / ".sklab/tests/triggers.yaml").write_text(suite)
    (folder / "SKILL.md").write_text("---\nname: pdf\ndescription: Read PDFs.\n---\n\nRead it.\n")


def run(program: list[str | Path], first: list[str] | None = None) -> Figures:
    """`first` has the flags of an untimed run that comes before."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_skill(scratch / "pdf")
        for folder in ("home", "bin"):
            (scratch / folder).mkdir()
        (scratch / "bin/claude").symlink_to(CLAUDE)
        (scratch / "script.json").write_text(json.dumps(SCRIPT))
        server = [sys.executable, str(ROOT / "tests/scripted_model"), "script.json", "--log", "log"]
        pipe = subprocess.PIPE
        with subprocess.Popen(server, cwd=scratch, stdin=pipe, stdout=pipe, text=True) as model:
            assert model.stdout
            environment = {
                "PATH": f"{scratch / 'bin'}:/usr/bin:/bin",
                "HOME": str(scratch / "home"),
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.stdout.readline().strip()}",
                "ANTHROPIC_API_KEY": "dummy",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "DISABLE_AUTOUPDATER": "1",
                "DISABLE_TELEMETRY": "1",
                "DO_NOT_TRACK": "1",
                "SKLAB_NO_ANALYTICS": "1",
            }
            if first:
                measure([*program, "pdf", *first], cwd=scratch, env=environment)
            cost = measure([*program, "pdf", "-f", "json"], cwd=scratch, env=environment)
        if cost.exit_code != 0:
            sys.exit(f"{program[0]} did not pass every case:\n{cost.stdout}\n{cost.stderr}")
        logged = [json.loads(line) for line in (scratch / "log").read_text().splitlines()]
        sizes = [request["bytes"] for request in logged if request["prompt"] is not None]
        return Figures(cost.wall_seconds, len(sizes), sum(sizes))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sklab = install_peer("skill-lab", "skill-lab==0.7.0", "click", "typer==0.21") / "sklab"
    if "--installed" not in sys.argv:
        subprocess.run([ROOT / "scripts/install-agents"], check=True)
        no_network = ROOT / "scripts/no-network"
        os.execv(no_network, [str(no_network), sys.executable, *sys.argv, "--installed"])
    # The dry run stores the preflight, which a user makes once for each version of the agent.
    ours = run([Path(sys.argv[1]).resolve(), "trigger", "--agent-bin", CLAUDE], ["--dry-run"])
    theirs = run([sklab, "trigger"])
    for name, figures in (("skillcue", ours), ("sklab", theirs)):
        sent = f"{figures.bytes_sent / 1e6:.2f} MB in {figures.requests} requests"
        print(f"{name:9} {figures.seconds:5.1f} s  {sent}")
    print(f"time {ours.seconds / theirs.seconds:.0%} (target: at most 33%)")
    print(f"bytes {ours.bytes_sent / theirs.bytes_sent:.0%} (target: at most 40%)")


if __name__ == "__main__":
    main()
