"""Billed input for repeated trials, on the real agents against the scripted model's cache.

    python3 benchmarks/cache.py target/release/skillcue RELEASED_SKILLCUE

The figures are simulated: tests/scripted_model/cache.py applies the providers' published rules to
the requests that the agents really send. No hosted model is asked.
Run scripts/install-agents first.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, TOOLS, measure

AGENTS = TOOLS / "current-agents/node_modules/.bin"
ROSTERS, TRIALS, CONCURRENCY = (7, 67), 3, 4
# As multiples of the price of uncached input, for both agents' default models.
READ, WRITE = 0.05, 1.25
REPLY_SECONDS = 1
SKILL = "pdf-merge"
CASES = {
    "staple these scans together": True,
    "I need the twelve invoices as one attachment, so staple them": True,
    "staple the appendix to the end of my thesis": True,
    "what is the capital of Peru?": False,
    "resolve the merge conflict on my branch": False,
    "explain how a hash map works": False,
}


@dataclass(frozen=True)
class Billed:
    requests: int
    total: int
    read: int
    written: int

    @property
    def cost(self) -> float:
        """In tokens at the uncached price."""
        return self.total - self.read - self.written + self.read * READ + self.written * WRITE


def write_plugin(folder: Path, skills: int) -> None:
    """The example skills and our own, and then made-up ones with descriptions of a usual length."""
    for source in [*(ROOT / "examples/skills").iterdir(), ROOT / "skills/skillcue"]:
        (folder / "skills" / source.name).mkdir(parents=True)
        shutil.copy(source / "SKILL.md", folder / "skills" / source.name)
    words = (ROOT / "benchmarks/route_prompts.txt").read_text().split()
    words = [word for word in words if word.isalpha()]
    for number in range(skills - len(list((folder / "skills").iterdir()))):
        description = " ".join(random.Random(number).choices(words, k=55))
        (folder / f"skills/job-{number}").mkdir()
        (folder / f"skills/job-{number}/SKILL.md").write_text(
            f"---\nname: job-{number}\ndescription: {description}\n---\n\nSteps.\n"
        )
    (folder / ".claude-plugin").mkdir()
    (folder / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "kit"}))
    for number, (prompt, fires) in enumerate(CASES.items()):
        graders = folder / f"evals/case-{number}/graders"
        graders.mkdir(parents=True)
        (graders.parent / "prompt.md").write_text(f"---\nmax_turns: 3\n---\n{prompt}\n")
        never = "" if fires else "min: 0\nmax: 0\n"
        (graders / "skill.md").write_text(
            f"---\ntype: tool_used\ntool: Skill\ninput_match: {SKILL}\n{never}---\n"
        )
    cases = [{"query": prompt, "should_trigger": fires} for prompt, fires in CASES.items()]
    (folder / "suite.json").write_text(json.dumps({"skill": SKILL, "cases": cases}))


@contextmanager
def scripted_model(scratch: Path) -> Iterator[str]:
    """A server with an empty cache."""
    rules = [{"when": "staple", "steps": [{"skill": SKILL}]}, {}]
    script = scratch / "script.json"
    script.write_text(json.dumps([rule | {"delay": REPLY_SECONDS} for rule in rules]))
    command = [sys.executable, str(ROOT / "tests/scripted_model"), str(script), "--cache"]
    command += ["--log", str(scratch / "requests.jsonl")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


def run(skills: int, command_for: Callable[[str], list[str | Path]]) -> Billed:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_plugin(scratch / "kit", skills)
        (scratch / "home").mkdir()
        with scripted_model(scratch) as url:
            variables = {
                "PATH": f"{AGENTS}:/usr/bin:/bin",
                "HOME": str(scratch / "home"),
                "ANTHROPIC_API_KEY": "dummy-key",
                "CODEX_API_KEY": "dummy-key",
                "ANTHROPIC_BASE_URL": url,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "DISABLE_TELEMETRY": "1",
                "SKILLCUE_NO_PREFLIGHT": "1",
            }
            finished = measure(command_for(url), cwd=scratch / "kit", env=variables)
        if finished.exit_code != 0:
            sys.exit(f"a case did not pass:\n{finished.stdout}{finished.stderr}")
        log = (scratch / "requests.jsonl").read_text().splitlines()
    bills = [bill for line in log if (bill := json.loads(line)["bill"])]
    parts = (sum(bill[part] for bill in bills) for part in ("total", "read", "written"))
    return Billed(len(bills), *parts)


def skillcue(program: Path, agent: str) -> Callable[[str], list[str | Path]]:
    flags = ["--suite", "suite.json", "--trials", str(TRIALS), "-j", str(CONCURRENCY), "-r", agent]
    command: list[str | Path] = [program, "trigger", *flags, "--agent-bin", AGENTS / agent]
    return lambda url: [*command, "--base-url", url]


def plugin_eval(_: str) -> list[str | Path]:
    flags = ["--runs", str(TRIALS), "-j", str(CONCURRENCY), "--model", "sonnet"]
    flags += ["--ablation", "none", "--no-publish", "--trust-plugin"]
    return [AGENTS / "claude", "plugin", "eval", ".", *flags]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    ours, released = (Path(argument).resolve() for argument in sys.argv[1:])
    print(f"{len(CASES)} cases, {TRIALS} trials each; simulated, in tokens at the uncached price")
    print("agent   skills  tool          requests  from cache  billed a trial  of released")
    for agent in ("claude", "codex"):
        tools = {"released": skillcue(released, agent), "skillcue": skillcue(ours, agent)}
        if agent == "claude":
            tools["plugin eval"] = plugin_eval
        for skills in ROSTERS:
            bills: dict[str, Billed] = {}
            for tool, command_for in tools.items():
                bill = bills[tool] = run(skills, command_for)
                print(
                    f"{agent:7} {skills:6}  {tool:13} {bill.requests:8} "
                    f"{bill.read / bill.total:11.0%} {bill.cost / len(CASES) / TRIALS:15.0f} "
                    f"{bill.cost / bills['released'].cost:12.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
