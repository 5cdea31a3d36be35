"""`skillcue eval` beside `claude plugin eval`: the same cases, agent and scripted model.

python3 benchmarks/plugin_eval.py target/release/skillcue [SECONDS_FOR_EACH_REPLY [ROUNDS]]

Needs scripts/install-agents, bubblewrap and socat.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, TOOLS, measure

CLAUDE = TOOLS / "current-agents/node_modules/.bin/claude"
EXAMPLE = ROOT / "examples/outcomes/payee-totals"
# The statement of each case, and a line that only the skill's rules lead to.
CASES = {"march": "Globex,20", "april": "Hooli,150", "may": "Initech,80"}
CRITERIA = {"first": "Refunds are netted", "edited": "Refunds count"}
RUNS, CONCURRENCY = "2", "2"

# Seconds, CPU seconds, requests of the agent, and requests to the judge.
Row = tuple[float, float, int, int]


def write_plugin(plugin: Path, criterion: str) -> None:
    skill = plugin / "skills/payee-totals"
    shutil.copytree(EXAMPLE, skill, ignore=shutil.ignore_patterns("evals"), dirs_exist_ok=True)
    (plugin / ".claude-plugin").mkdir(exist_ok=True)
    (plugin / ".claude-plugin/plugin.json").write_text('{"name": "books", "version": "1.0.0"}')
    totals = {"source": "file", "path": "totals.csv"}
    for month, line in CASES.items():
        statement = (EXAMPLE / f"evals/files/{month}.csv").read_text()
        case = {
            "schema_version": "1.1",
            "name": month,
            "context": {"scaffold_script": "setup.sh"},
            "execution": {
                "prompt": f"Total {month}.csv by payee, into totals.csv",
                "allowed_tools": ["Bash", "Skill", "Write"],
            },
            "graders": [
                {"name": "made", "type": "file_exists", "path": "totals.csv"},
                {"name": "line", "type": "regex", "pattern": line, "target": totals},
                {"name": "refunds", "type": "llm", "criteria": criterion, "focus": totals},
            ],
        }
        folder = plugin / "evals" / month
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "case.yaml").write_text(json.dumps(case))
        (folder / "setup.sh").write_text(f"cat > {month}.csv <<'END'\n{statement}END\n")


def script(delay: float) -> list[dict[str, object]]:
    """Each tool's judge gets the reply that it asks for, and the agent does the same in both."""
    # Commands may find the peer's folder read-only, so the file comes from a tool.
    write = {"tool": "Write", "input": {"file_path": "totals.csv", "content": "Globex,20\n"}}
    verdict = {"id": 1, "evidence": "The totals are in totals.csv.", "verdict": "pass"}
    rules: list[dict[str, object]] = [
        {"when": "Statements to grade", "steps": [{"say": {"verdicts": [verdict]}}]},
        {"when": "Refunds", "steps": [{"say": "PASS"}]},
        {"steps": [{"shell": "cat *.csv"}, write, {"say": verdict["evidence"]}]},
    ]
    return [rule | {"delay": delay} for rule in rules]


def run_twice(command: list[str | Path], url: str, log: Path, folder: Path) -> list[Row]:
    """Run a tool with nothing stored, and again after an assertion is edited."""
    plugin, home = folder / "books", folder / "home"
    home.mkdir(parents=True)
    env = {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "ANTHROPIC_API_KEY": "dummy-key-for-a-scripted-model",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
    }
    rows: list[Row] = []
    for criterion in CRITERIA.values():
        write_plugin(plugin, criterion)
        before = len(log.read_text().splitlines())
        cost = measure([*command, "-j", CONCURRENCY], cwd=plugin, env=env)
        requests = [json.loads(line) for line in log.read_text().splitlines()[before:]]
        prompts = [request["prompt"] for request in requests if request["prompt"]]
        judged = sum("Refunds" in prompt for prompt in prompts)
        # On a first run, each case is to be worked through in three replies and then judged.
        is_whole = bool(rows) or len(prompts) - judged == 3 * 2 * int(RUNS) * len(CASES)
        if cost.exit_code != 0 or not judged or not is_whole:
            sys.exit(f"{command[0]} did not do all of the work:\n{cost.stdout}{cost.stderr}")
        rows.append((cost.wall_seconds, cost.cpu_seconds, len(prompts) - judged, judged))
    return rows


def compare(binary: Path, delay: float, rounds: int, scratch: Path) -> None:
    log = scratch / "requests.jsonl"
    (scratch / "script.json").write_text(json.dumps(script(delay)))
    server_words = [ROOT / "tests/scripted_model", scratch / "script.json", "--log", log]
    with subprocess.Popen(
        [sys.executable, *map(str, server_words)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        url = f"http://127.0.0.1:{int(server.stdout.readline())}"
        ours: list[str | Path] = [binary, "eval", "--agent-bin", CLAUDE, "--base-url", url]
        ours += ["--trials", RUNS, "--judge", "anthropic:claude-haiku-4-5", "--judge-url", url]
        peer: list[str | Path] = [CLAUDE, "plugin", "eval", ".", "--runs", RUNS, "--scaffold"]
        peer += ["--trust-plugin", "--no-publish", "--threshold", "0"]
        peer += ["--allow-tools", "Bash", "Write"]
        tools = {"skillcue eval": ours, "claude plugin eval": peer}
        # Whichever tool came first would otherwise pay for reading the agent from disk.
        CLAUDE.read_bytes()
        measured: dict[str, list[list[Row]]] = {name: [] for name in tools}
        for number in range(rounds):
            for name in sorted(tools, reverse=number % 2 == 0):
                folder = scratch / f"{name.split()[0]}-{number}"
                measured[name].append(run_twice(tools[name], url, log, folder))
    print(f"Medians of {rounds}; each reply of the model takes {delay:g} s")
    print("tool                run       seconds  CPU seconds  agent requests  judge requests")
    for name, pairs in measured.items():
        for run, rows in zip(CRITERIA, zip(*pairs, strict=True), strict=True):
            wall, cpu, agent, judge = map(statistics.median, zip(*rows, strict=True))
            print(f"{name:19} {run:8} {wall:8.1f} {cpu:12.1f} {agent:15.0f} {judge:15.0f}")


def main() -> None:
    if len(sys.argv) not in (2, 3, 4):
        sys.exit(__doc__)
    delay = float(sys.argv[2]) if len(sys.argv) > 2 else 0.0
    rounds = int(sys.argv[3]) if len(sys.argv) > 3 else 3
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(sys.argv[1]).resolve(), delay, rounds, Path(scratch))


if __name__ == "__main__":
    main()
